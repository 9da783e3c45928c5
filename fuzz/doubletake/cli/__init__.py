"""One module for each command: `configure` declares its flags, and `main` runs it."""

TARGET_HELP = "the game's target file (default: doubletake.toml if it is here, else comedown's)"
FOLDERS_HELP = "a failure's folder, a folder of them, or a campaign's --out"
