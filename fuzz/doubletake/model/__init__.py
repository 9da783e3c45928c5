"""The values that all other parts pass around. Nothing here does any I/O."""
