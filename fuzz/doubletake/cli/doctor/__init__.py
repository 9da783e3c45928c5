"""Builds and starts a game, tests it against the protocol, and lists the checks it has earned.

exit status: 0 ready for `run`, 1 a test failed, 2 a bad target file or a failed build

examples:
  doctor -- nethack
  doctor --target doubletake.toml
"""

from .command import configure, main

__all__ = ["configure", "main"]
