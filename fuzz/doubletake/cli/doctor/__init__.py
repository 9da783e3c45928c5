"""Builds and starts a game, tests it against the protocol, and lists the checks it has earned.

exit status: 0 ready for `run`, 1 a test failed, 2 a bad target file or a failed build

examples:
  doctor -- nethack
  doctor --target doubletake.toml
"""

# The text above is the command's help. suite.py lists the tests, and says to which games each
# applies. basics.py tests the screen and the keys, capabilities.py each capability that a game
# claims, and repeats.py whether two runs can be compared. command.py prints the results.

from .command import configure, main

__all__ = ["configure", "main"]
