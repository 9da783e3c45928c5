"""Scripts that run inside gdb or inside a Python game, and so import nothing of the harness.

Each writes a stack as a JSON list, innermost first, of objects with `function`, `file`, `line` and
`function_line`. Those named blame_* obey the orders of blame/probe.py.
"""
