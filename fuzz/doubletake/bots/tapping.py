"""Taps keys in a game that draws in real time, but whose state waits for its player.

Holding a key there only wastes frames. So keys are tapped, and most taps repeat the last one.
"""

from collections import deque
from random import Random
from typing import Callable, Sequence

from ..model.observation import Observation, digest_of
from ..model.step import Change, Hold

# The game is taken to wait if, of the last so many steps that pressed nothing, few changed its
# state. Those are the work of a key that it read late.
CALM_STEPS, LATE_SHARE = 12, 0.25
REST_SHARE = 0.04  # A state that stood still during an intro may have begun to run.
AGAIN_SHARE = 0.7
TICKS = (1, 1, 1, 2, 2, 3, 8)  # After a tap. Some let an animation finish.
IN_VAIN = 4  # Taps of different keys that changed nothing, after which the game may be over.
UNHEARD = 24  # Steps that changed nothing. A game that polls the keyboard sees no tap.


class Tapper:
    def __init__(self, restart: Sequence[str], rng: Random) -> None:
        self._restart, self._rng = restart, rng
        self._digest: str | None = None
        self._changed_alone: deque[bool] = deque(maxlen=CALM_STEPS)
        self._unheard = 0
        self._keys: Sequence[str] = ()  # Of the last tap.
        self._in_vain: set[Sequence[str]] = set()
        # The step whose outcome comes next, and its keys.
        self._unseen: tuple[Hold, Sequence[str]] = Hold((), 0), ()

    @property
    def waits(self) -> bool:
        calm = self._changed_alone
        return len(calm) == CALM_STEPS and sum(calm) <= LATE_SHARE * CALM_STEPS

    def note(self, last: Hold, seen: Observation) -> None:
        """Learns from a checkpoint. Each is taken ahead of a step, so it shows the one before."""
        (step, keys), self._unseen = self._unseen, (last, self._keys)
        if not seen.checkpoints:
            return
        before, self._digest = self._digest, digest_of(seen.checkpoints[-1])
        changed = before not in (None, self._digest)
        if not any(change.value for change in step.changes):
            self._changed_alone.append(changed)
        self._in_vain = set() if changed else self._in_vain | {keys}
        self._unheard = self._unheard + 1 if self.waits and not changed else 0
        if self._unheard == UNHEARD:
            self._changed_alone.clear()

    def tap(self, pick: Callable[[], Sequence[str]]) -> Hold:
        """`pick` gives some keys to press one after another."""
        if self._changed_alone[-1] or self._rng.random() < REST_SHARE:
            return Hold((), max(TICKS))
        if self._restart and len(self._in_vain) >= IN_VAIN:
            self._keys, self._in_vain = (self._rng.choice(self._restart),), set()
        elif self._in_vain or not self._keys or self._rng.random() > AGAIN_SHARE:
            self._keys = pick()
        changes = (
            Change(key, value)
            for chord in self._keys
            for value in (1, 0)
            for key in chord.split("+")
        )
        return Hold(tuple(changes), self._rng.choice(TICKS))
