"""Notes how a corpus's game was named, so that a later command can find it again.

A corpus may come from anyone, so a command in it is run only if this user has typed it before. The
user's cache holds a hash of each such command.
"""

import hashlib
import shlex
from dataclasses import dataclass
from pathlib import Path

from ..model.target import Target
from ..support import cache
from ..targets import own_saves

_TYPED = "typed"  # A folder of the cache.


@dataclass(frozen=True)
class GameSource:
    path: str  # Of the target file. For a program, its parent is where the command was typed.
    program: tuple[str, ...] = ()
    unconfined: bool = False
    saves: str = ""  # The hash of the user's own saves, if its routes began from any.

    def arguments(self) -> str:
        """Spells it for a command line."""
        return shlex.join(["--", *self.program] if self.program else ["--target", self.path])

    def _mark(self) -> Path:
        text = repr((self.path, self.program, self.unconfined))
        return cache.folder() / _TYPED / hashlib.sha256(text.encode()).hexdigest()

    @property
    def was_typed_here(self) -> bool:
        return self._mark().exists()


def note(target: Target) -> GameSource:
    """Call it only with a target that the user has named."""
    saves = own_saves.hash_of(target)
    source = GameSource(str(target.path), target.program, target.unconfined, saves)
    source._mark().parent.mkdir(exist_ok=True)
    source._mark().touch()
    return source
