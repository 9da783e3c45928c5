#!/usr/bin/env python3
"""The benchmark of planted faults: `make faults`."""

import sys

import interpreter

if __name__ == "__main__":
    interpreter.require(*interpreter.HARNESS)
    from faultbench.cli import main

    sys.exit(main())
