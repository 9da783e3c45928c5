"""The explorer's corpus: the shortest route to each place, and which tactics have worked."""

from dataclasses import replace
from random import Random
from typing import Any, Iterable

from ..model.case import Case
from ..model.game import Game
from ..model.observation import Timeline
from ..model.script import spell
from ..model.step import Steps
from ..model.trial import Trial
from . import archive_json
from .experience import Experience
from .frontier import Frontier, by_worth
from .places import ANY_GOAL, MAX_DEPTH, Assignment, Focus, Memory, Place, Route, ending_of, name_of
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
LESSONS_FOR_ADVICE = 16  # While a search runs, the advice is worked out after so many bursts.


def _suits(place: Place, cheat: bool, steps: int | None) -> bool:
    return place.route.cheat == cheat and (not steps or place.depth < steps)


class Archive:
    def __init__(self, game: Game, stored: Any = None) -> None:
        """Raises ValueError if `stored` is not what `to_json` gives."""
        self._game = game
        self._memory = Memory() if stored is None else archive_json.read(game, stored)
        self._steps_at_most = self._count_steps()
        # These follow from the memory. They are known by the cheat, and by the cap or the goal.
        self._frontiers: dict[tuple[bool, int | None], Frontier] = {}
        self._advice: dict[tuple[bool, int], Advice] = {}
        self._lessons = 0  # How many cases it has learnt from.
        self._touched: set[tuple[bool, str]] = set()  # Those of its places that have changed.
        self._dropped: list[tuple[bool, str]] = []
        self._forget_if_full()

    def __len__(self) -> int:
        return len(self._memory.places)

    def to_json(self) -> Any:
        return archive_json.write(self._game, self._memory)

    def direct(self, case: Case, rng: Random, focus: Focus | None = None) -> Case:
        """Gives `case` a place to return to and a goal. The archive does not change."""
        cap = case.length if case.is_capped else None
        frontier = self._frontier(case.cheat, focus.depth if focus else cap)
        if not frontier.places or case.is_walk:
            return case
        place, goal = frontier.choose(rng, focus.goal if focus else ANY_GOAL)
        advice = self._advise(case.cheat, goal)
        if rng.random() < FRESH_SHARE:
            return replace(case, assignment=Assignment(goal, advice))
        depth = max(0, place.depth - self._rewind(place, rng))
        heading = (place.heading + rng.choice(VEERS)) % 8 if rng.random() < ONWARD_SHARE else None
        return self._sent(case, place, depth, Assignment(goal, advice, heading=heading))

    def send_to(self, case: Case, place: Place) -> Case:
        """Has `case` go all the way to a place, and play on from there."""
        advice = self._advise(case.cheat, ANY_GOAL)
        return self._sent(case, place, place.depth, Assignment(advice=advice))

    def _sent(self, case: Case, place: Place, depth: int, assignment: Assignment) -> Case:
        # Views are not seen on the way back, so a place known by one cannot be confirmed.
        exact = depth == place.depth and bool(self._game.marks or not self._game.by_views)
        own_steps = case.length if assignment.goal == ANY_GOAL else max(case.length, LONGEST_CLIMB)
        steps = None if case.is_capped else case.length
        return replace(
            case,
            seed=place.route.seed,
            prefix=self.steps_to(place)[:depth],
            length=case.length if case.is_capped else depth + own_steps,
            assignment=replace(assignment, place=place.name, exact=exact, steps=steps),
        )

    def places(self, cheat: bool) -> list[Place]:
        return [place for place in self._memory.places.values() if place.route.cheat == cheat]

    def steps_to(self, place: Place) -> Steps:
        return self._memory.alphabet.steps(place.route.keys[: place.depth])

    def _frontier(self, cheat: bool, steps: int | None) -> Frontier:
        if (cheat, steps) not in self._frontiers:
            self._frontiers = {key: own for key, own in self._frontiers.items() if key[0] != cheat}
            frontier = self._frontiers[cheat, steps] = Frontier(self._game, cheat)
            for place in self._memory.places.values():
                if _suits(place, cheat, steps):
                    frontier.add(place)
        return self._frontiers[cheat, steps]

    def _frontiers_with(self, place: Place) -> list[Frontier]:
        return [own for key, own in self._frontiers.items() if _suits(place, *key)]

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
        """Takes in a case's discoveries, or the `changes` of a search's copy of this archive.

        Its choices then follow from `to_json` alone, so a resumed campaign makes the same.
        """
        self._frontiers.clear()
        self._advice.clear()
        if "changed" in found:
            self._merge_changes(found)
        else:
            self.learn(found)
        self._touched.clear()
        self._dropped.clear()

    def changes(self) -> Any:
        """Returns, as JSON, what `learn` has changed since it was made."""
        memory = self._memory
        places = {key: place for key, place in memory.places.items() if key in self._touched}
        cheats = {cheat for cheat, _ in self._touched}
        experience = {key: own for key, own in memory.experience.items() if key[0] in cheats}
        return {
            "changed": archive_json.write(self._game, Memory(memory.alphabet, places, experience)),
            "dropped": self._dropped,
        }

    def _merge_changes(self, changes: Any) -> None:
        """Two searches may have begun from one archive. The experience of the later one stays."""
        memory, changed = self._memory, archive_json.read(self._game, changes["changed"])
        for cheat, name in changes["dropped"]:
            memory.places.pop((cheat, name), None)
        memory.experience.update(changed.experience)
        routes: dict[Route, Route] = {}  # With the letters of this archive's alphabet.
        for key, place in changed.places.items():
            if (known := memory.places.get(key)) and known.depth <= place.depth:
                known.tries = max(known.tries, place.tries)
                continue
            if (route := place.route) not in routes:
                letters = memory.alphabet.letters(changed.alphabet.keys(route.keys))
                routes[route] = replace(route, keys=letters)
                self._steps_at_most += len(letters)
            memory.add(replace(place, route=routes[route]))
        self._forget_if_full()

    def learn(self, found: Any) -> None:
        """Takes in a burst's discoveries. Unlike after `merge`, odds and advice lag a little."""
        memory, places, cheat = self._memory, self._memory.places, found["cheat"]
        for goal, score, credit in found["scores"]:
            memory.experience.setdefault((cheat, goal), Experience()).learn(
                found["choices"], score, credit
            )
        self._lessons += 1
        if not self._lessons % LESSONS_FOR_ADVICE:
            self._advice.clear()
        if origin := places.get((cheat, found["from"])):
            origin.tries += found["tries"]
            self._touched.add((cheat, origin.name))
            for frontier in self._frontiers_with(origin):
                frontier.count_tries(origin, found["tries"])
            if found["astray"]:
                del places[cheat, origin.name]
                self._dropped.append((cheat, origin.name))
                self._frontiers.clear()
        self._add(int(found["seed"]), cheat, found["keys"], found["places"])

    def _add(self, seed: int, cheat: bool, text: str, seen: Iterable[tuple[str, int, int]]) -> None:
        """`seen` has the name, depth and heading of each place on the route that `text` spells."""
        memory, places = self._memory, self._memory.places
        news = [
            (name, depth, heading)
            for name, depth, heading in seen
            if (cheat, name) not in places or depth < places[cheat, name].depth
        ]
        if news:
            keys = text.split()[: max(depth for _, depth, _ in news)]
            route = Route(seed, cheat, memory.alphabet.letters(keys))
            for name, depth, heading in news:
                memory.add(place := Place(name, route, depth, heading))
                self._touched.add((cheat, name))
                for frontier in self._frontiers_with(place):
                    frontier.add(place)
            self._steps_at_most += len(keys)
            self._forget_if_full()

    def add_route(self, trial: Trial, timeline: Timeline) -> None:
        """Keeps the places on a route that no explorer has played."""
        places = {name_of(marks): count for count, marks in reversed(timeline)}
        news = [(name, count, 0) for name, count in places.items() if count <= MAX_DEPTH]
        self._add(trial.seed, trial.cheat, spell(trial.steps), news)

    def _count_steps(self) -> int:
        return sum(len(route.keys) for route in self._memory.routes())

    def _forget_if_full(self) -> None:
        if self._steps_at_most > MAX_STEPS:
            self._steps_at_most = self._count_steps()
        if len(self) <= MAX_PLACES and self._steps_at_most <= MAX_STEPS:
            return
        self._frontiers.clear()
        ranked = by_worth(self._game, self._memory.places.values())
        self._memory.places, self._steps_at_most = {}, 0
        routes: set[Route] = set()
        for place in ranked:
            keys = self._steps_at_most + (0 if place.route in routes else len(place.route.keys))
            if keys <= MAX_STEPS * KEPT_WHEN_FULL and len(self) < MAX_PLACES * KEPT_WHEN_FULL:
                self._steps_at_most = keys
                routes.add(place.route)
                self._memory.add(place)
