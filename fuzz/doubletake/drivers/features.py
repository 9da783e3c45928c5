"""Plays the search's moves, and returns the features that each one led to.

The host works features out itself, in C. For any other game they are made here, from its
checkpoints and marks.
"""

import zlib
from typing import Any, Iterable, Sequence

from ..model.code_map import Variable
from ..model.observation import (
    CHANGED,
    ENDED,
    PLAYER_AXES,
    Checkpoint,
    Features,
    Observation,
    digest_of,
)
from ..model.script import spell
from ..model.step import LOOK, Look, Step, Steps
from ..model.ticks import count_ticks
from .connection import Stopped
from .session import Session
from .stepping import SECONDS_PER_TICK


class Feed:
    """The features of one process. If the game stops, `Stopped.seen` has those until then."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.wants_screens = False  # The text that comes with a reply costs far less than a look.

    def play(self, moves: Sequence[Steps]) -> Sequence[Features]:
        """An empty move only looks. The moves after a change of prompt may be left unplayed."""
        raise NotImplementedError

    def mute(self, indexes: Sequence[int]) -> None:
        """Says that the changes of these numbers are of no more interest."""


class _FromHost(Feed):
    def __init__(self, session: Session, variables: Iterable[Variable] | None) -> None:
        super().__init__(session)
        target = session.target
        request: dict[str, Any] = {"ends": target.search.end, "objects": True}
        if variables is not None:
            words = (f"{v.offset:x}:{'f' if v.is_real else 'i'}{v.size}" for v in variables)
            state = target.state
            request.update(variables=" ".join(words), fields=state.fields, arrays=state.arrays)
        session.connection.ask({"op": "features", **request}, target.limits.start_seconds)
        self._reply_seconds = target.limits.reply_seconds if session.game.real_time else 0.0

    def play(self, moves: Sequence[Steps]) -> Sequence[Features]:
        ticks = sum(map(count_ticks, moves)) if self._reply_seconds else 0
        request: dict[str, Any] = {"op": "play", "keys": [" ! ".join(map(spell, moves)) + " !"]}
        if self.wants_screens and self.session.game.can("watch"):
            request["screens"] = True
        (seen,) = self.session.play(request, ticks * SECONDS_PER_TICK * self._reply_seconds)
        return seen.features

    def mute(self, indexes: Sequence[int]) -> None:
        self.session.ask("features", mute=indexes)


class _FromCheckpoints(Feed):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._digest = ""
        self._indexes: dict[str, int] = {}
        self._values: dict[str, int] = {}
        self._marks: Sequence[int] = ()

    def play(self, moves: Sequence[Steps]) -> Sequence[Features]:
        script: list[Step | Look] = [part for steps in moves for part in (*steps, LOOK)]
        has_marks = bool(self.session.game.marks)
        if has_marks and not moves[0]:
            self._marks = self.session.ask("marks")["marks"]
        try:
            return self._features(moves, self.session.apply(script, marks=has_marks))
        except Stopped as stopped:
            for seen in stopped.seen:
                seen.features = self._features(moves, seen)
            raise

    def _features(self, moves: Sequence[Steps], seen: Observation) -> list[Features]:
        changes, taken, features = [*seen.marks], 0, []
        for steps, checkpoint in zip(moves, seen.checkpoints):
            taken += len(steps)
            while changes and changes[0][0] <= taken:
                self._marks = changes.pop(0)[1]
            features.append(self._of(checkpoint))
        return features

    def _of(self, checkpoint: Checkpoint) -> Features:
        numbers = {mark.name: value for mark, value in zip(self.session.game.marks, self._marks)}
        numbers.update(zip(PLAYER_AXES, checkpoint.get("player", ())))
        before, self._digest = self._digest, digest_of(checkpoint)
        flags = ENDED * bool(numbers.pop("ending", 0)) | CHANGED * (before != self._digest)
        features = [flags, 0, checkpoint.get("scene", zlib.crc32(self._digest.encode())), 0]
        for name, value in numbers.items():
            if value != self._values.get(name):
                features += self._indexes.get(name, name), value
                self._indexes.setdefault(name, len(self._indexes))
                self._values[name] = value
        return features


def open_feed(session: Session, variables: Iterable[Variable] | None) -> Feed:
    """`variables` are the program's globals. With None, its memory is not read at all."""
    if session.game.can("features"):
        return _FromHost(session, variables)
    return _FromCheckpoints(session)
