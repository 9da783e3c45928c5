"""Takes snapshots of a ported game in the quickest way that it offers: its own, or its saves."""

from pathlib import Path

from ..model.game import Game
from ..model.observation import Checkpoint, state_of
from .connection import Refused
from .session import Session

MOST_SLOTS = 256  # docs/explorer.md promises this limit, and the next.
MOST_SAVED_BYTES = 64 << 20


class Snapshots:
    """This base class has no slots. Both methods may raise Refused or Stopped."""

    slots = 0
    are_shared = True  # One lane can restore what another took.
    outlast_process = False
    cost = 0  # A restore takes about as long as this many steps of a script.

    def take(self, session: Session, slot: int) -> None:
        raise NotImplementedError

    def restore(self, session: Session, slot: int) -> None:
        raise NotImplementedError


class _Own(Snapshots):
    cost = 30

    def __init__(self, game: Game) -> None:
        self.are_shared = game.lanes == 1 or game.shares_snapshots
        self.slots = min(game.snapshots, MOST_SLOTS)

    def take(self, session: Session, slot: int) -> None:
        session.snapshot(slot)

    def restore(self, session: Session, slot: int) -> None:
        session.restore(slot)


class _Saves(Snapshots):
    """Saves may be just what is wrong with the game, so each load is held to its checkpoint."""

    outlast_process = True
    cost = 200

    def __init__(self, folder: Path) -> None:
        self.slots, self._folder = MOST_SLOTS, folder
        self._checkpoints: dict[int, Checkpoint] = {}
        self._sizes: dict[int, int] = {}

    def take(self, session: Session, slot: int) -> None:
        self._checkpoints[slot] = state_of(session.checkpoint())
        session.save(path := self._folder / str(slot))
        self._sizes[slot] = sum(f.stat().st_size for f in (path, *path.rglob("*")) if f.is_file())
        if sum(self._sizes.values()) > MOST_SAVED_BYTES:
            self.slots = len(self._sizes)

    def restore(self, session: Session, slot: int) -> None:
        session.load(self._folder / str(slot))
        session.screen = None
        if state_of(session.checkpoint()) != self._checkpoints[slot]:
            raise Refused("the game's save did not bring back its state")


def snapshots_of(game: Game, folder: Path) -> Snapshots:
    """`folder` is empty, and the game may write there."""
    if game.snapshots:
        return _Own(game)
    if game.can("save", "load", "checkpoint") and not game.facts.saves_by_keys:
        return _Saves(folder)
    return Snapshots()
