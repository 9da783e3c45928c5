"""Returns to a place that the archive knows, and goes on from there with its own tactics."""

from random import Random
from typing import Any, Sequence

from ..cases import Case
from ..game import Game
from ..screen import Screen
from . import sights
from .base import Bot, Timeline
from .pilot import Pilot
from .places import MAX_DEPTH, Orders, ending_of, name_of
from .square import RADIUS
from .tactics import Tactics

PLAYS_ON_SHARE = 0.05


class Explorer(Bot):
    radius = RADIUS
    whimsical = False

    def __init__(self, game: Game, rng: Random, case: Case) -> None:
        super().__init__(game, rng)
        self.plays_on = rng.random() < PLAYS_ON_SHARE
        self._case = case
        self._orders: Orders = case.orders or Orders()
        self._tactics = tactics = Tactics(self._orders.genes, rng)
        heading = self._orders.heading
        self._pilot = Pilot(
            game.target, tactics, rng, rng.randrange(8) if heading is None else heading
        )
        self._extra = game.target.keys.extra
        # How often, for each key pressed, it presses each extra key or takes a new heading ("").
        periods = {**{key: tactics.period(key) for key in self._extra}, "": tactics.leg()}
        self._urges = {key: 1 / period for key, period in periods.items() if period}
        self._restlessness = sum(self._urges.values())
        self._chosen = 0
        self._reflex = ""
        self._marks: Sequence[int] = ()
        self._headings: list[int] = []  # One for each entry of the timeline.
        self._sights: dict[str, tuple[int, int]] = {}  # After how many keys, and its heading.
        self._reads_views = not game.marks and game.scripted

    def choose(self, view: str) -> str:
        if self._reads_views:
            self._sight(sights.in_view(view), len(self._case.prefix) + self._chosen)
        self._chosen += 1
        if key := self._reflex:
            self._reflex = ""
            return key
        if self.rng.random() < self._restlessness:
            if key := self.rng.choices(list(self._urges), list(self._urges.values()))[0]:
                return key
            self._turn(1, 2)
        return self._pilot.steer(view)

    def _turn(self, *eighths: int) -> None:
        turn = self.rng.choice(eighths) * self.rng.choice((1, -1))
        self._pilot.heading = (self._pilot.heading + turn) % 8

    def note(self, marks: Sequence[int]) -> None:
        before, self._marks = self._marks, marks
        self._headings.append(self._pilot.heading)
        if not self._chosen:  # It is still on its way back.
            return
        for index, (mark, old, new) in enumerate(zip(self.game.marks, before, marks)):
            if new < old and index == self._orders.goal:
                self._turn(2, 3, 4)
            elif new != old and not mark.climbs:
                cue = f"{mark.name}={new}"
                self._reflex = self._tactics.reflex(cue, self._extra) or self._reflex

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
        depth = max((count for count, _ in places.values()), default=0)
        return {
            "from": orders.place,
            "astray": astray,
            "seed": str(case.seed),
            "cheat": case.cheat,
            "keys": " ".join(keys[:depth]),
            "genes": self._tactics.genes,
            "places": [[name, *at] for name, at in places.items()],
        }
