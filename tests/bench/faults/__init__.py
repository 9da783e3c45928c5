"""How well the harness finds and explains faults that were planted for it: `make faults`."""
