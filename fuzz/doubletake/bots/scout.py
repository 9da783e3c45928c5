"""The scout finds its way through a game of which it knows nothing, and returns to rare scenes.

It plays ahead of a case, in a process of its own, and keeps a small corpus of positions to return
to. The case then plays the scout's best route from the start, so no verdict rests on a snapshot.
"""

import contextlib
import math
from collections import Counter
from dataclasses import dataclass, replace
from random import Random
from typing import Callable, Sequence

from ..drivers.connection import Refused, Stopped
from ..drivers.session import Session
from ..model.game import Game
from ..model.observation import Checkpoint, Observation
from ..model.outcome import Stop
from ..model.step import LOOK, Look, Step, Steps, press
from .action_values import ActionValues, Prompt
from .repertoire import FORMS, Typist, barred
from .signs import SignsOfPlay

LONGEST_BURST = 24  # Moves in one request.
STALL = 3  # Moves in a row that change nothing.
PATIENCE = 60  # Steps with nothing new, before it goes back.
ENTRY_SPACING = 50  # Steps between corpus entries. A snapshot takes about as long as twenty.
RESTART_COST = 100  # A new process takes about as long as this many steps.
MAX_ENTRIES = 32
# A move gains 1 for a new scene, less for one that has been seen, and else these.
SMALL_GAIN = 0.05  # The screen differs only in its digits or messages.
NO_EFFECT = -0.2

Move = tuple[str, Steps]  # A key or a form of line, and the steps that it came to.


@dataclass(slots=True)
class Position:
    """Where some steps have led."""

    steps: list[Step]
    prompt: Prompt = Prompt("", False, False)
    digest: object = None
    scene: object = None
    news: int = 0  # How many of the steps showed something new.
    idle: int = 0  # Moves since the screen last changed.

    def copy(self) -> "Position":
        return replace(self, steps=[*self.steps])


@dataclass
class Entry:
    """An entry of the scout's corpus: a position that it can return to."""

    position: Position
    has_snapshot: bool  # If this process has none, the position's steps are played again.
    returns: int = 0


class Scout:
    """`start` gives a session that is ready for its first step, the same game each time."""

    def __init__(
        self, game: Game, start: Callable[[], Session], rng: Random, signs: SignsOfPlay
    ) -> None:
        self.signs = signs
        self.action_values = ActionValues(game.target.keys)
        self.scenes: Counter[object] = Counter()
        self.taken = 0  # Steps, on all routes.
        self.stops: list[tuple[Steps, Stop]] = []  # Each crash or hang, with its route.
        self._game, self._start, self._rng = game, start, rng
        self._typist = Typist(barred(game.target.keys))
        self._marks: dict[str, int] = {}
        self._corpus: list[Entry] = []
        self._here = self._best = Position([])
        self._budget = self._last_news = self._last_entry = 0
        self._has_moved = True  # It was put where it is, and did not play its way there.

    def explore(self, budget: int, depth: int) -> Steps:
        """Takes `budget` steps. Returns the route, of `depth` at most, that found the most."""
        self._budget = budget
        try:
            self._session = self._start()
        except Stopped:  # The case will meet that by itself.
            return ()
        with contextlib.suppress(Stopped):
            try:
                self._arrive(self._session.checkpoint())
                self._add_entry()
                while self.taken < self._budget:
                    self._advance(depth)
            finally:
                self._session.close()
        return tuple(self._best.steps)

    def _advance(self, depth: int) -> None:
        here, before, was_line = self._here, len(self._here.steps), self._here.prompt.lines
        is_watched = not self.signs.are_certain
        if is_watched and self._has_moved and (screen := self._session.look()):
            self.signs.start_from(screen.rows(), before)
        self._has_moved = False
        alive = self._play(self._plan(depth - before, 1 if is_watched else LONGEST_BURST))
        if is_watched and alive and (screen := self._session.look()):
            is_line = was_line or here.prompt.lines  # At the start, nothing has told of lines yet.
            self.signs.note(screen.rows(), tuple(here.steps[before:]), len(here.steps), is_line)
        if (here.news, len(here.steps)) > (self._best.news, len(self._best.steps)):
            self._best = here
        if not alive or len(here.steps) >= depth or self.taken - self._last_news > PATIENCE:
            self._go_back()
        elif self._last_news == self.taken and len(here.steps) + ENTRY_SPACING <= depth:
            if self.taken - self._last_entry >= ENTRY_SPACING:
                self._add_entry()

    # Playing.

    def _plan(self, room: int, most: int) -> list[Move]:
        """Picks moves for as long as the prompt that each will meet can be foreseen."""
        moves: list[Move] = []
        prompt: Prompt | None = self._here.prompt
        while prompt and room > 0 and len(moves) < most:
            bandit = self.action_values[prompt]
            steps: Steps
            move = bandit.pick(self._rng)
            if move in FORMS:
                if not moves and not prompt.lines:
                    self._read()
                steps = self._typist.type(move, self._rng)[:room]
            else:
                steps = (press(move),)
            moves.append((move, steps))
            room -= len(steps)
            prompt = None if prompt.lines else bandit.effects[move].sure_to_lead_to
        return moves

    def _send(self, moves: Sequence[Move]) -> Observation:
        """Returns what the game showed for as long as it lasted. Raises Stopped if it hung."""
        script: list[Step | Look] = [part for _, steps in moves for part in (*steps, LOOK)]
        seen = Observation()
        try:
            seen = self._session.apply(script, marks=bool(self._game.marks))
            if seen.marks and self._named(seen.marks[-1][1]).get("ending"):
                self._session.checkpoint()  # A game may answer its last key, and then crash.
        except Stopped as stopped:
            if stopped.stop:
                route = *self._here.steps, *(step for _, steps in moves for step in steps)
                self.stops.append((route, stopped.stop))
                if stopped.stop.kind == "hang":  # Waiting out more hangs would take too long.
                    raise
            return stopped.seen[0] if stopped.seen else seen
        return seen

    def _named(self, values: Sequence[int]) -> dict[str, int]:
        return {mark.name: value for mark, value in zip(self._game.marks, values)}

    def _play(self, moves: Sequence[Move]) -> bool:
        """Says whether the game goes on. A move that ends it is no part of the route."""
        seen, here, count = self._send(moves), self._here, 0
        changes = list(seen.marks)
        for index, (move, steps) in enumerate(moves):
            prompt, count = here.prompt, count + len(steps)
            self.taken += len(steps)
            while changes and changes[0][0] <= count:
                self._marks = self._named(changes.pop(0)[1])
            if index >= len(seen.checkpoints) or self._marks.get("ending"):
                self.action_values.learn(prompt, move, None, 0, True)
                return False
            here.steps += steps
            gain = self._arrive(seen.checkpoints[index])
            self.action_values.learn(
                prompt,
                move,
                here.prompt,
                gain if prompt.lines else gain / len(steps),
                not here.idle,
            )
        return not self._session.connection.gone

    def _arrive(self, checkpoint: Checkpoint) -> float:
        """Updates the position from its checkpoint, and returns the reward for getting there."""
        here, digest = self._here, checkpoint["digest"]
        here.idle = here.idle + 1 if digest == here.digest else 0
        before, here.digest = here.scene, digest
        here.scene = checkpoint.get("scene", str(digest))
        cue = digest.get("prompt", "") if isinstance(digest, dict) else ""
        here.prompt = Prompt(cue, bool(self._marks.get("input")), here.idle >= STALL)
        self.scenes[here.scene] += 1
        # Where lines scroll by, every screen is different, so only new words count as new.
        if self._read() if here.prompt.lines else self.scenes[here.scene] == 1:
            here.news += 1
            self._last_news = self.taken
            return 1
        if here.scene == before or here.prompt.lines:
            return NO_EFFECT if here.idle else SMALL_GAIN
        return max(SMALL_GAIN, 0.7 / math.sqrt(self.scenes[here.scene]))

    def _read(self) -> int:
        """Counts the words on the screen that are new."""
        screen = None if self._session.connection.gone else self._session.look()
        return self._typist.read(" ".join(screen.rows())) if screen else 0

    # Going back.

    def _weight(self, entry: Entry) -> float:
        """Favours a rare scene, with much found on the way there and few returns since."""
        return (1 + entry.position.news) / (
            self.scenes[entry.position.scene] * (1 + entry.returns) ** 2
        )

    def _add_entry(self) -> None:
        corpus, self._last_entry = self._corpus, self.taken
        slot = len(corpus)
        if slot == MAX_ENTRIES:
            slot = min(range(1, slot), key=lambda n: self._weight(corpus[n]))
        corpus[slot : slot + 1] = [Entry(self._here.copy(), self._snapshot(slot))]

    def _snapshot(self, slot: int) -> bool:
        with contextlib.suppress(Refused):
            if self._game.can("snapshot"):
                self._session.snapshot(slot)
                return True
        return False

    def _go_back(self) -> None:
        (slot,) = self._rng.choices(range(len(self._corpus)), [*map(self._weight, self._corpus)])
        entry = self._corpus[slot]
        entry.returns += 1
        self._has_moved = True
        self._here = entry.position.copy()
        self._last_news = self._last_entry = self.taken
        if entry.has_snapshot and not self._session.connection.gone:
            self._session.restore(slot)
            return
        self._budget -= RESTART_COST + len(entry.position.steps) // 2
        self._session.close()
        self._session = self._start()
        self._session.apply(entry.position.steps)
        for other in self._corpus:
            other.has_snapshot = False
        entry.has_snapshot = self._snapshot(slot)
