"""Puts the positions of a burst into the corpus, if they show a feature or a better way to one."""

from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random
from typing import Callable, Sequence

from ..model.outcome import Stop
from ..model.step import Step, Steps
from . import shortcuts
from .action_values import Prompt
from .corpus import IN_PLAY, NEW_CODE, Corpus, Entry, Position, Stage
from .moves import Played
from .numbers import Event, Reading
from .routes import Route, length_of

NOVELTIES_A_BURST = 3
# What a move adds to its route's worth as a case. One that shows a new scene adds 1.
NOVEL_WORTH, IDLE_WORTH = 8, -0.25


@dataclass
class Tally:
    """What one search has found."""

    steps: int = 0
    scenes: Counter[int] = field(default_factory=Counter)
    places: set[int] = field(default_factory=set)
    new_stages: int = 0
    stops: list[tuple[Steps, Stop]] = field(default_factory=list)  # Crashes and hangs.


def _worth(played: Played) -> float:
    if played.is_novel:
        return NOVEL_WORTH
    return played.is_news if played.has_changed else IDLE_WORTH


def _is_put_back(at: Position, reading: Reading) -> bool:
    """A new life resets many numbers, and none of that is progress."""
    if not reading.has_leapt or any(event.is_level for event in reading.events):
        return False
    return any(reading.place in own.places for own in at.area.maps)


class Keeper:
    """`is_play` tells play from a question, at which no place is kept."""

    def __init__(
        self,
        corpus: Corpus,
        tally: Tally,
        real_time: bool,
        is_play: Callable[[Prompt | None], bool],
        rng: Random,
    ) -> None:
        self._corpus, self._tally, self._real_time = corpus, tally, real_time
        self._is_play, self._rng = is_play, rng
        self.found: list[tuple[Route, Position]] = []  # The last find of each burst.

    def keep(self, start: Route, at: Position, burst: Sequence[Played]) -> Route | None:
        """Moves `at` on. Returns the route to the burst's end, if it was followed that far."""
        alive = [played for played in burst if played.then]
        # A player who has died stays where they are, so the last place proves nothing.
        moved_until = max((n for n, own in enumerate(alive) if own.reading.has_moved), default=0)
        novel = [n for n, played in enumerate(alive) if played.is_novel]
        novel = self._rng.sample(novel, min(len(novel), NOVELTIES_A_BURST))
        route, steps, news, length = start, list[Step](), start.news, start.length
        before = route, steps[:]  # Where the player last walked to.
        for count, played in enumerate(alive):
            reading, area = played.reading, at.area
            if self._real_time and _is_put_back(at, reading):
                break
            steps += played.move.steps
            length += length_of(played.move.steps)
            news += _worth(played)
            events = reading.events
            if reading.place is not None:
                self._tally.places.add(reading.place)
                if reading.has_moved and IN_PLAY.name not in dict(area.levels):
                    events = [*events, IN_PLAY]
                # A switch may open a door, in memory that is not read. Only its code tells.
                if self._real_time and played.is_novel and at.map:
                    events = [*events, Event(NEW_CODE, None, length)]
            has_begun = bool(events) and self._corpus.advance(at, events, reading.place)
            self._tally.new_stages += has_begun
            if self._real_time and at.area is not area and not at.map:
                at.stage = at.map = at.area.map_with(reading.place)
            if count and at.map and at.area is area and not self._real_time:
                shortcuts.note(at.map, alive[count - 1].reading.place, played)
            if at.area is not area and not at.area.way_in:
                at.area.way_in = Entry(Route(before[0], tuple(before[1]))), area.levels
            if reading.is_placed:
                is_in_play = self._real_time or self._is_play(played.then)
                place = reading.place if count < moved_until and is_in_play else None
            else:
                place = None if played.at.lines else played.scene
            if has_begun and place is None:
                place = -1
            takers = [] if place is None else self._takers(at, place, length, reading)
            if takers or count in novel:
                route, steps = Route(route, tuple(steps), news), []
            if count in novel:
                self._corpus.add_novelty(route, at)
            if place is not None:
                for stage in takers:
                    self._put(at, stage, place, Entry(route, reading.supplies))
            if reading.has_moved and not reading.has_leapt:
                before = route, steps[:]
        if route is not start:
            self.found.append((route, replace(at)))
        is_whole = burst and length == start.length + sum(length_of(p.move.steps) for p in burst)
        return None if not is_whole else Route(route, tuple(steps), news) if steps else route

    def _takers(self, at: Position, place: int, length: int, reading: Reading) -> list[Stage]:
        """Counts a visit, and returns the stages that have no better route to the place."""
        takers = []
        for stage in at.stages():
            if entry := stage.places.get(place):
                entry.visits += reading.has_moved
            if not entry or entry.is_beaten_by(length, reading.supplies):
                takers.append(stage)
        return takers

    def _put(self, at: Position, stage: Stage, place: int, entry: Entry) -> None:
        if earlier := stage.places.get(place):
            entry.picks, entry.visits = earlier.picks, earlier.visits
        else:
            is_unknown = not any(place in own.places for own in at.area.maps)
            if is_unknown and stage is at.map:
                at.area.in_vain = 0
            if is_unknown or stage is not at.map:
                stage.in_vain = 0
        stage.places[place] = entry
