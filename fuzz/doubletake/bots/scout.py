"""Finds its way through a game of which it knows nothing, and goes back to rare scenes.

It plays ahead of a case, in a process of its own. The case then takes the best route that it found
from the start, so no verdict rests on a snapshot.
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
from .lore import Lore, Prompt
from .repertoire import FORMS, Typist, barred
from .signs import SignsOfPlay

LONGEST_BURST = 24  # Moves in one request.
STALL = 3  # Moves in a row that change nothing.
PATIENCE = 60  # Steps with nothing new, before it goes back.
CAMP_SPACING = 50  # Steps. A snapshot takes as long as twenty...
RESTART_COST = 100  # ...and a new process as this many.
MAX_CAMPS = 32
# A move gains 1 for a new scene, less for one that has been seen, and else these.
SMALL_GAIN = 0.05  # The screen differs only in its digits or messages.
NO_EFFECT = -0.2

Move = tuple[str, Steps]  # A key or a form of line, and the steps that it came to.


@dataclass(slots=True)
class Place:
    """Where some steps have led."""

    steps: list[Step]
    prompt: Prompt = Prompt("", False, False)
    digest: object = None
    scene: object = None
    news: int = 0  # How many of the steps showed something new.
    idle: int = 0  # Moves since the screen last changed.

    def copy(self) -> "Place":
        return replace(self, steps=[*self.steps])


@dataclass
class Camp:
    place: Place
    kept: bool  # This process has a snapshot of it. If not, its steps are taken again.
    returns: int = 0


class Scout:
    """`start` gives a session that is ready for its first step, the same game each time."""

    def __init__(
        self, game: Game, start: Callable[[], Session], rng: Random, signs: SignsOfPlay
    ) -> None:
        self.signs = signs
        self.lore = Lore(game.target.keys)
        self.scenes: Counter[object] = Counter()
        self.taken = 0  # Steps, on all routes.
        self.stops: list[tuple[Steps, Stop]] = []  # Each crash or hang, with its route.
        self._game, self._start, self._rng = game, start, rng
        self._typist = Typist(barred(game.target.keys))
        self._marks: dict[str, int] = {}
        self._camps: list[Camp] = []
        self._here = self._best = Place([])
        self._budget = self._last_news = self._last_camp = 0
        self._has_moved = True  # It was put where it is, and did not play its way there.

    def explore(self, budget: int, depth: int) -> Steps:
        """Takes `budget` steps. Returns the route with the most news, of `depth` steps at most."""
        self._budget = budget
        try:
            self._session = self._start()
        except Stopped:  # The case will meet that by itself.
            return ()
        with contextlib.suppress(Stopped):
            try:
                self._arrive(self._session.checkpoint())
                self._pitch_camp()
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
        elif self._last_news == self.taken and len(here.steps) + CAMP_SPACING <= depth:
            if self.taken - self._last_camp >= CAMP_SPACING:
                self._pitch_camp()

    # Playing.

    def _plan(self, room: int, most: int) -> list[Move]:
        """Moves for as long as the prompt that each will meet can be foreseen."""
        moves: list[Move] = []
        prompt: Prompt | None = self._here.prompt
        while prompt and room > 0 and len(moves) < most:
            habits = self.lore[prompt]
            steps: Steps
            if (move := habits.pick(self._rng)) in FORMS:
                if not moves and not prompt.lines:
                    self._read()
                steps = self._typist.type(move, self._rng)[:room]
            else:
                steps = (press(move),)
            moves.append((move, steps))
            room -= len(steps)
            prompt = None if prompt.lines else habits.effects[move].sure_to_lead_to
        return moves

    def _send(self, moves: Sequence[Move]) -> Observation:
        """What the game showed, for as long as it lasted. Raises Stopped if it hung."""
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
                if stopped.stop.kind == "hang":  # Each would cost more than all the rest.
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
                self.lore.learn(prompt, move, None, 0, True)
                return False
            here.steps += steps
            gain = self._arrive(seen.checkpoints[index])
            self.lore.learn(
                prompt,
                move,
                here.prompt,
                gain if prompt.lines else gain / len(steps),
                not here.idle,
            )
        return not self._session.connection.gone

    def _arrive(self, checkpoint: Checkpoint) -> float:
        """Returns the gain."""
        here, digest = self._here, checkpoint["digest"]
        here.idle = here.idle + 1 if digest == here.digest else 0
        before, here.digest = here.scene, digest
        here.scene = checkpoint.get("scene", str(digest))
        cue = digest.get("prompt", "") if isinstance(digest, dict) else ""
        here.prompt = Prompt(cue, bool(self._marks.get("input")), here.idle >= STALL)
        self.scenes[here.scene] += 1
        # Where lines scroll by, every screen is another, and only new words are news.
        if self._read() if here.prompt.lines else self.scenes[here.scene] == 1:
            here.news += 1
            self._last_news = self.taken
            return 1
        if here.scene == before or here.prompt.lines:
            return NO_EFFECT if here.idle else SMALL_GAIN
        return max(SMALL_GAIN, 0.7 / math.sqrt(self.scenes[here.scene]))

    def _read(self) -> int:
        """How many words on the screen are new."""
        screen = None if self._session.connection.gone else self._session.look()
        return self._typist.read(" ".join(screen.rows())) if screen else 0

    # Going back.

    def _appeal(self, camp: Camp) -> float:
        """That of a rare scene, with much found on the way there and few tries since."""
        return (1 + camp.place.news) / (self.scenes[camp.place.scene] * (1 + camp.returns) ** 2)

    def _pitch_camp(self) -> None:
        camps, self._last_camp = self._camps, self.taken
        slot = len(camps)
        if slot == MAX_CAMPS:
            slot = min(range(1, slot), key=lambda n: self._appeal(camps[n]))
        camps[slot : slot + 1] = [Camp(self._here.copy(), self._keep(slot))]

    def _keep(self, slot: int) -> bool:
        with contextlib.suppress(Refused):
            if self._game.can("snapshot"):
                self._session.snapshot(slot)
                return True
        return False

    def _go_back(self) -> None:
        (slot,) = self._rng.choices(range(len(self._camps)), [*map(self._appeal, self._camps)])
        camp = self._camps[slot]
        camp.returns += 1
        self._has_moved = True
        self._here = camp.place.copy()
        self._last_news = self._last_camp = self.taken
        if camp.kept and not self._session.connection.gone:
            self._session.restore(slot)
            return
        self._budget -= RESTART_COST + len(camp.place.steps) // 2
        self._session.close()
        self._session = self._start()
        self._session.apply(camp.place.steps)
        for other in self._camps:
            other.kept = False
        camp.kept = self._keep(slot)
