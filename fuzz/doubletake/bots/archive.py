"""The explorer's corpus: the shortest route to each place, and which tactics have worked."""

from dataclasses import replace
from random import Random
from typing import Any

from ..model.case import Case
from ..model.game import Game
from ..model.step import presses
from . import archive_json
from .experience import Experience
from .frontier import Frontier, by_worth
from .places import ANY_GOAL, Assignment, Memory, Place, Route, ending_of
from .tactics import Advice

MAX_PLACES = 4000
MAX_STEPS = 500_000  # In all routes together.
KEPT_WHEN_FULL = 0.75
FRESH_SHARE = 0.1  # Of cases that begin a new game.
ONWARD_SHARE = 0.85  # Of cases that keep roughly to the heading that found the place.
VEERS = (0, 0, 0, 1, -1)
LONGEST_CLIMB = 2000  # Steps.
# A case stops up to this many steps short of its place, since death may be certain by then.
REWINDS = (0, 0, 4, 12, 30)


class Archive:
    def __init__(self, game: Game, stored: Any = None) -> None:
        """Raises ValueError if `stored` is not what `to_json` gives."""
        self._game = game
        self._memory = Memory() if stored is None else archive_json.read(game, stored)
        self._steps_at_most = self._count_steps()
        # These follow from the memory, and hold until the next merge.
        self._frontiers: dict[tuple[bool, int | None], Frontier | None] = {}
        self._advice: dict[tuple[bool, int], Advice] = {}
        self._forget_if_full()

    def __len__(self) -> int:
        return len(self._memory.places)

    def to_json(self) -> Any:
        return archive_json.write(self._game, self._memory)

    def direct(self, case: Case, steps: int | None) -> Case:
        """Gives `case` a place to return to and a goal. The archive does not change."""
        frontier = self._frontier(case.cheat, steps)
        if not frontier or case.is_walk:
            return case
        rng = case.rng("start")
        place, goal = frontier.choose(rng)
        advice = self._advise(case.cheat, goal)
        if rng.random() < FRESH_SHARE:
            return replace(case, assignment=Assignment(goal, advice))
        depth = max(0, place.depth - self._rewind(place, rng))
        heading = (place.heading + rng.choice(VEERS)) % 8 if rng.random() < ONWARD_SHARE else None
        # Views are not seen on the way back, so a place known by one cannot be confirmed.
        exact = depth == place.depth and bool(self._game.marks or not self._game.by_views)
        own_steps = case.length if goal == ANY_GOAL else max(case.length, LONGEST_CLIMB)
        return replace(
            case,
            seed=place.route.seed,
            prefix=presses(self._memory.alphabet.keys(place.route.keys[:depth])),
            length=steps or depth + own_steps,
            assignment=Assignment(
                goal, advice, place.name, exact, heading, None if steps else case.length
            ),
        )

    def _frontier(self, cheat: bool, steps: int | None) -> Frontier | None:
        if (cheat, steps) not in self._frontiers:
            places = [
                place
                for place in self._memory.places.values()
                if place.route.cheat == cheat and (not steps or place.depth < steps)
            ]
            self._frontiers[cheat, steps] = Frontier(self._game, places) if places else None
        return self._frontiers[cheat, steps]

    def _advise(self, cheat: bool, goal: int) -> Advice:
        if (cheat, goal) not in self._advice:
            own, general = (
                self._memory.experience.get((cheat, g), Experience()) for g in (goal, ANY_GOAL)
            )
            self._advice[cheat, goal] = own.advice(general)
        return self._advice[cheat, goal]

    def _rewind(self, place: Place, rng: Random) -> int:
        most = rng.choice(REWINDS)
        return rng.randint(most // 2, most) + bool(ending_of(self._game, place.marks))

    def merge(self, found: Any) -> None:
        """Takes in what `Explorer.discoveries` gave for one case."""
        self._frontiers.clear()
        self._advice.clear()
        memory, places, cheat = self._memory, self._memory.places, found["cheat"]
        for goal, score, credit in found["scores"]:
            memory.experience.setdefault((cheat, goal), Experience()).learn(
                found["choices"], score, credit
            )
        if origin := places.get((cheat, found["from"])):
            origin.tries += found["tries"]
            if found["astray"]:
                del places[cheat, origin.name]
        news = [
            (name, depth, heading)
            for name, depth, heading in found["places"]
            if (cheat, name) not in places or depth < places[cheat, name].depth
        ]
        if news:
            keys = found["keys"].split()[: max(depth for _, depth, _ in news)]
            route = Route(int(found["seed"]), cheat, memory.alphabet.letters(keys))
            for name, depth, heading in news:
                memory.add(Place(name, route, depth, heading))
            self._steps_at_most += len(keys)
            self._forget_if_full()

    def _count_steps(self) -> int:
        return sum(len(route.keys) for route in self._memory.routes())

    def _forget_if_full(self) -> None:
        if self._steps_at_most > MAX_STEPS:
            self._steps_at_most = self._count_steps()
        if len(self) <= MAX_PLACES and self._steps_at_most <= MAX_STEPS:
            return
        ranked = by_worth(self._game, self._memory.places.values())
        self._memory.places, self._steps_at_most = {}, 0
        routes: set[Route] = set()
        for place in ranked:
            keys = self._steps_at_most + (0 if place.route in routes else len(place.route.keys))
            if keys <= MAX_STEPS * KEPT_WHEN_FULL and len(self) < MAX_PLACES * KEPT_WHEN_FULL:
                self._steps_at_most = keys
                routes.add(place.route)
                self._memory.add(place)
