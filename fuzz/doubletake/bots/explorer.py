"""Returns to a place that the archive knows, and goes on from there with its own tactics."""

from collections import deque
from random import Random
from typing import Any, Sequence

from ..cases import Case
from ..errors import UserError
from ..game import Game
from ..screen import Screen
from . import sights
from .base import Bot, Timeline
from .pilot import Pilot
from .places import ANY_GOAL, ENDING, MAX_DEPTH, Orders, ending_of, fits, name_of
from .scorecard import Scorecard
from .slope import Slope
from .square import RADIUS
from .tactics import Tactics

PLAYS_ON_SHARE = 0.03  # Of cases. Nothing after an ending counts as a discovery.
REMEDY_EVERY = 8  # Steps.
SETBACK_STEPS = 8  # A mark that has fallen for this long is no detour, but a wrong heading.
KEYS_FOR_A_RECORD = 200  # A new height on its goal earns it this many more.
SHORT_LIFE = 25  # Steps. A place that is left no further than this is probably doomed...
DOOMED_TRIES = 4  # ...so such a visit counts as several.


class Explorer(Bot):
    radius = RADIUS
    whimsical = False

    def __init__(self, game: Game, rng: Random, case: Case) -> None:
        super().__init__(game, rng)
        self.plays_on = rng.random() < PLAYS_ON_SHARE
        self._case = case
        self._orders: Orders = case.orders or Orders()
        self._tactics = Tactics(self._orders.advice, game.target.glyphs, rng)
        self._pilot = Pilot(game.target, self._tactics, rng, self._orders.heading)
        self._extra = game.target.keys.extra
        self._fidgeting = self._tactics.fidgeting() if self._extra else 0.0
        self._turning = self._tactics.turning()
        follows = self._orders.goal != ANY_GOAL and self._tactics.follows_slope()
        self._slope = Slope(game.target.keys.directions) if follows else None
        self._keys = list(case.prefix)
        self._remedies: deque[str] | None = None  # A cycle of keys, in which "" is a step.

        self._marks: Sequence[int] = ()
        self._changes = {  # How often each mark changed that could be its mood.
            index: 0
            for index, mark in enumerate(game.marks)
            if not mark.climbs and mark.name != ENDING
        }
        self._card: Scorecard | None = None  # None on the way back.
        self._chosen = self._steps = 0  # Keys; and those of them that were steps, until an ending.
        self._ended = False
        self._quit_at = self._orders.keys
        self._turn_at: int | None = None
        self._headings: list[int] = []  # One for each entry of the timeline.
        self._sights: dict[str, tuple[int, int]] = {}  # After how many keys, and its heading.
        self._reads_views = game.scripted and not game.marks

    def choose(self, view: str) -> str:
        self._keys.append(key := self._choose(view))
        return key

    def _follow_slope(self) -> None:
        if self._slope and (way := self._slope.way_up(self._keys)) is not None:
            self._pilot.heading, self._turn_at = way, None

    def _choose(self, view: str) -> str:
        if not self._card:
            self._card = Scorecard(self.game, self._marks)
            self._follow_slope()
        if self._reads_views:
            self._sight(sights.in_view(view), len(self._keys))
        if self._chosen == self._quit_at:
            return ""
        self._chosen += 1
        if self._remedies is None:
            keys = self._tactics.remedies(self._extra)
            self._remedies = deque([*keys, *[""] * REMEDY_EVERY] if keys else ())
        if self._remedies:
            self._remedies.rotate(-1)
            if key := self._remedies[-1]:
                return key
        if (chance := self.rng.random()) < self._fidgeting:
            return self.rng.choice(self._extra)
        if 1 - chance < self._turning:
            self._pilot.turn(1, 2)
        if self._steps == self._turn_at:
            self._turn_at = None
            self._pilot.turn(2, 3, 4)
        self._steps += not self._ended
        return self._pilot.steer(view)

    def note(self, marks: Sequence[int], pressed: int) -> None:
        if not fits(self.game, marks):
            raise UserError(f"the game's marks {marks!r:.80} are not those that its hello lists.")
        before, self._marks, goal = self._marks or marks, marks, self._orders.goal
        if self._card and not self._ended:
            if goal in self._card.note(marks, self._pilot.suspects) and self._quit_at:
                self._quit_at = max(self._quit_at, self._chosen + KEYS_FOR_A_RECORD)
            self._ended = bool(ending_of(self.game, marks))
            if goal != ANY_GOAL and marks[goal] > before[goal]:
                self._turn_at = None
            elif goal != ANY_GOAL and marks[goal] < before[goal] and self._turn_at is None:
                self._turn_at = self._steps + SETBACK_STEPS
        if self._slope and marks[goal] != before[goal]:
            self._slope.note(pressed, before[goal], marks[goal])
            if self._card:
                self._follow_slope()
        self._headings.append(self._pilot.heading)
        if self._changes:
            self._note_mood(before, marks)

    def _note_mood(self, before: Sequence[int], marks: Sequence[int]) -> None:
        """Its mood is the value of the liveliest mark that does not climb."""
        for index in self._changes:
            self._changes[index] += marks[index] != before[index]
        index = max(self._changes, key=self._changes.__getitem__)
        if (mood := f"{self.game.marks[index].name}={marks[index]}") != self._tactics.mood:
            self._tactics.change_mood(mood)
            self._remedies = None

    def see(self, screen: Screen, pressed: int) -> None:
        if not self.game.marks:
            for name in sights.on_screen(screen, self.game.target):
                self._sight(name, pressed)

    def _sight(self, name: str, pressed: int) -> None:
        self._sights.setdefault(name, (pressed, self._pilot.heading))

    def _places(self, timeline: Timeline) -> dict[str, tuple[int, int]]:
        places = dict(self._sights)
        for (count, values), heading in zip(timeline, self._headings):
            places.setdefault(name_of(values), (count, heading))
            if ending_of(self.game, values):
                break
        return places

    def discoveries(self, keys: Sequence[str], timeline: Timeline) -> Any:
        case, orders, places = self._case, self._orders, self._places(timeline)
        # Keys from an older build may lead elsewhere, and then the whole way is news.
        astray = orders.exact and orders.place not in places
        known = len(case.prefix) if case.prefix and not astray else -1
        places = {name: at for name, at in places.items() if known < at[0] <= MAX_DEPTH}
        return {
            "from": orders.place,
            "astray": astray,
            "tries": DOOMED_TRIES if self._steps < SHORT_LIFE else 1,
            "seed": str(case.seed),
            "cheat": case.cheat,
            "keys": " ".join(keys[: max((count for count, _ in places.values()), default=0)]),
            "places": [[name, *at] for name, at in places.items()],
            "choices": self._tactics.choices,
            "scores": self._card.scores(self._steps, len(places)) if self._card else [],
        }
