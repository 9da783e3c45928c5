"""The commands, with one module for each.

`main.py` picks the module by the first word of the command line, and imports only that one. The
module's docstring is its `--help`, its `configure` declares its flags, and its `main` runs it and
returns the exit status. A command reports bad input by raising `UserError`.

`naming` finds the game that a command names, and `viewers/` shows a game to a person.
"""

TARGET_HELP = "the game's target file (default: doubletake.toml if it is here, else comedown's)"
FOLDERS_HELP = "a failure's folder, a folder of them, or a campaign's --out"
