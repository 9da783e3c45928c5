"""One module for each command: `configure` declares its flags, and `main` runs it."""
