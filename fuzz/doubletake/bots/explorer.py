"""The explorer returns to a place in its archive, and plays on from there with its own tactics."""

from collections import deque
from random import Random
from typing import Any, Sequence

from ..model.case import Case
from ..model.game import Game
from ..model.observation import Observation, Timeline
from ..model.screen import Screen
from ..model.script import spell
from ..model.step import Step, press
from ..support.errors import UserError
from . import landmarks
from .base import Bot
from .pilot import Pilot
from .places import ANY_GOAL, ENDING, MAX_DEPTH, Assignment, ending_of, fits, name_of
from .rewards import Rewards
from .slope import Slope
from .square import RADIUS
from .tactics import Tactics

PLAYS_ON_SHARE = 0.03  # Of cases. Nothing after an ending counts as a discovery.
REMEDY_EVERY = 8  # Steps.
SETBACK_STEPS = 8  # A mark that has fallen for this long is no detour, but a wrong heading.
SHORT_LIFE = 25  # Steps. If a game ends this soon after a place, death there is probably certain.
DOOMED_TRIES = 4  # Such a visit counts as this many, so that the place is chosen less.


class Explorer(Bot):
    radius = RADIUS
    whimsical = False

    def __init__(self, game: Game, rng: Random, case: Case) -> None:
        super().__init__(game, rng)
        self.plays_on = rng.random() < PLAYS_ON_SHARE
        self._case = case
        self._assignment: Assignment = case.assignment or Assignment()
        self._tactics = Tactics(self._assignment.advice, game.target.glyphs, rng)
        self._pilot = Pilot(game.target, self._tactics, rng, self._assignment.heading)
        self._extra = game.target.keys.extra
        self._fidgeting = self._tactics.fidgeting() if self._extra else 0.0
        self._turning = self._tactics.turning()
        follows = self._assignment.goal != ANY_GOAL and self._tactics.follows_slope()
        self._slope = Slope(game.target.keys.directions) if follows else None
        self._keys = spell(case.prefix).split()
        self._remedies: deque[str] | None = None  # A cycle of keys, in which "" is a step.

        self._marks: Sequence[int] = ()
        self._changes = {  # How often each mark changed that could be its context.
            index: 0
            for index, mark in enumerate(game.marks)
            if not mark.climbs and mark.name != ENDING
        }
        self._rewards: Rewards | None = None  # It is None while the route is replayed.
        self._chosen = self._steps = 0  # All its own steps; and its moves until an ending.
        self._ended = False
        self._quit_at = self._assignment.steps
        self._turn_at: int | None = None
        self._headings: list[int] = []  # One for each entry of the timeline.
        self._landmarks: dict[str, tuple[int, int]] = {}  # The step of each, and the heading.
        self._reads_views = game.by_views and not game.marks

    def choose(self, seen: Observation) -> Step | None:
        key = self._choose(seen.view)
        self._keys.append(key)
        return press(key) if key else None

    def take_back(self) -> None:
        """Says that its last key did nothing, and does not count as a step."""
        self._keys.pop()

    def _follow_slope(self) -> None:
        if self._slope and (way := self._slope.way_up(self._keys)) is not None:
            self._pilot.heading, self._turn_at = way, None

    def _choose(self, view: str) -> str:
        if not self._rewards:
            self._rewards = Rewards(self.game, self._marks)
            self._follow_slope()
        if self._reads_views:
            self._note_landmark(landmarks.in_view(view), len(self._keys))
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
        chance = self.rng.random()
        if chance < self._fidgeting:
            return self.rng.choice(self._extra)
        if 1 - chance < self._turning:
            self._pilot.turn(1, 2)
        if self._steps == self._turn_at:
            self._turn_at = None
            self._pilot.turn(2, 3, 4)
        self._steps += not self._ended
        return self._pilot.steer(view)

    def note(self, marks: Sequence[int], taken: int) -> None:
        if not fits(self.game, marks):
            raise UserError(f"the game's marks {marks!r:.80} are not those that its hello lists.")
        before, self._marks, goal = self._marks or marks, marks, self._assignment.goal
        if self._rewards and not self._ended:
            if goal in self._rewards.note(marks, self._pilot.nearby) and self._quit_at:
                self._quit_at = max(self._quit_at, self._chosen + self._assignment.more_steps)
            self._ended = bool(ending_of(self.game, marks))
            if goal != ANY_GOAL and marks[goal] > before[goal]:
                self._turn_at = None
            elif goal != ANY_GOAL and marks[goal] < before[goal] and self._turn_at is None:
                self._turn_at = self._steps + SETBACK_STEPS
        if self._slope and marks[goal] != before[goal]:
            self._slope.note(taken, before[goal], marks[goal])
            if self._rewards:
                self._follow_slope()
        self._headings.append(self._pilot.heading)
        if self._changes:
            self._note_context(before, marks)

    def _note_context(self, before: Sequence[int], marks: Sequence[int]) -> None:
        """Takes as the tactics' context the value of the non-climbing mark that changes most."""
        for index in self._changes:
            self._changes[index] += marks[index] != before[index]
        index = max(self._changes, key=self._changes.__getitem__)
        context = f"{self.game.marks[index].name}={marks[index]}"
        if context != self._tactics.context:
            self._tactics.change_context(context)
            self._remedies = None

    def see(self, screen: Screen, taken: int) -> None:
        if not self.game.marks:
            for name in landmarks.on_screen(screen, self.game.target):
                self._note_landmark(name, taken)

    def _note_landmark(self, name: str, taken: int) -> None:
        self._landmarks.setdefault(name, (taken, self._pilot.heading))

    def _places(self, timeline: Timeline) -> dict[str, tuple[int, int]]:
        places = dict(self._landmarks)
        for (count, values), heading in zip(timeline, self._headings):
            places.setdefault(name_of(values), (count, heading))
            if ending_of(self.game, values):
                break
        return places

    def discoveries(self, steps: Sequence[Step], timeline: Timeline) -> Any:
        case, assignment, places = self._case, self._assignment, self._places(timeline)
        # A route from an older build may lead elsewhere. Then every place on it is new.
        astray = assignment.exact and assignment.place not in places
        known = len(case.prefix) if case.prefix and not (astray or case.is_walk) else -1
        places = {name: at for name, at in places.items() if known < at[0] <= MAX_DEPTH}
        return {
            "from": assignment.place,
            "astray": astray,
            "tries": DOOMED_TRIES if self._steps < SHORT_LIFE else 1,
            "seed": str(case.seed),
            "cheat": case.cheat,
            "keys": spell(steps[: max((count for count, _ in places.values()), default=0)]),
            "places": [[name, *at] for name, at in places.items()],
            "choices": self._tactics.choices,
            "scores": self._rewards.scores(self._steps, len(places)) if self._rewards else [],
        }
