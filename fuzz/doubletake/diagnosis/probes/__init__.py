"""Probes are scripts that watch a game from inside gdb, or from inside the game's own interpreter.

They import nothing of the harness. `diagnosis/probing.py` loads one for each process that it
starts, and gives it one of three jobs:

    job      in gdb            in Python            what the probe tells
    crash    stack_in_gdb      (not needed)         the stack at a fatal signal
    hang     stack_in_gdb      stack_in_python      the loop that never ends
    blame    blame_in_gdb      blame_in_python      values, and who writes or reads them

Lua has only a probe for blame, `blame_in_lua.lua`. `python_values` and `lua_values.lua` name a
game's values.

`in_gdb` and `in_python` hold what the probes of one column have in common. `shared` holds what all
have, and describes the files through which a probe talks to the harness.
"""
