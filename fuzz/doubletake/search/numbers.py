"""Follows a game's numbers, and sorts them by how they behave. No rule here reads their names.

    place      answers to steering: see steering.py
    level      rises by one step just as the place leaps or the whole screen changes
    progress   is a small whole number that changes rarely: a key, a score, a boss's health
    supply     is a progress number that mostly falls, such as health
    noise      changes all the time, like a clock or a random generator
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Sequence

from ..model.observation import CHANGED_WIDELY, CURSOR_AXES, PLAYER_AXES, Features
from ..model.target import Hints
from .steering import Axis, Survey

SURVEYED_MOVES, SURVEYED_MOVES_IN_REAL_TIME = 1000, 250
TESTED_MOVES, MOST_TESTED_MOVES = 160, 400  # In a survey that tests for a heading.
YOUNG_MOVES = 2500  # Until then a failed test is made again. The player may have been stuck.
MOST_SURVEYS = 8  # In one search, while fewer than two axes are known.
LARGEST_PROGRESS = 10_000_000
FEWEST_CHANGES = 8  # Before a number can be called noise.
QUICK_MOVES = 2  # A change that follows another within these is a quick one.
NOISY_QUICK_SHARE = 0.4, 0.75  # The second is for a number that mostly falls.
NOISY_RATE, NOISY_RATE_IN_REAL_TIME = 0.05, 0.15  # Changes a move.
CLOCK_RATE = 0.2
STEADY_SHARE, STEADY_MOVES = 0.25, 100  # A label counts once it has shown for so long.
LASTING_STEPS = 12  # It counts too if it has outlasted so long a walk, as no message does.
LEVEL_SHARE = 0.7  # Of a number's changes, those that must have come with a leap.
USUAL_WIDE_SHARE = 0.2  # In a game that scrolls, more moves change the whole screen than this.
NEARBY_MOVES = 2  # A game may ask for a key between a level's number and its map.
FEWEST_FALLS, FALLING_SHARE = 3, 0.55  # Of a supply in memory, and of its changes.
MOST_FLAGS = 3  # If more numbers rise to 1 at once, a game or a screen has begun, and no level.
STRIDE_WEIGHT = 4  # A key that walks, even once for so many leaps, is one that runs.

ROWS = 100_003  # A place is its cell on the first axis times this, plus that on the second.

_LABEL = re.compile(r"([A-Za-z$]+)@\d+")
_INDEX = re.compile(r"\[\d+\]")


def shown_name(name: str) -> str:
    """Returns a label without its row, and any other name as it is."""
    return match[1] if (match := _LABEL.fullmatch(name)) else name


def family_of(name: str) -> str:
    """The same member of each element of an array is one family."""
    return _INDEX.sub("[]", name)


@dataclass(slots=True)
class Behaviour:
    """What one number has done so far."""

    since: int  # The count of moves when it was first seen.
    changes: int = 0
    quick_changes: int = 0
    falls: int = 0
    leaps: int = 0  # Changes that came with a leap...
    climbs: int = 0  # ...and of those, rises by one.
    shown: int = 0  # Of a label, in moves.
    is_noise: bool = False
    is_fatal: bool = False  # Nothing could be done after its rise, and it has never risen further.
    lasts: bool = False  # Of a label: see LASTING_STEPS.
    highest: float | None = None

    @property
    def is_level(self) -> bool:
        return self.climbs > 0 and not self.is_fatal and self.leaps >= LEVEL_SHARE * self.changes

    @property
    def is_supply(self) -> bool:
        return self.falls >= FEWEST_FALLS and not self.is_level


@dataclass
class Knowledge:
    """What is known of a game's numbers. It outlasts the search."""

    moves: int = 0
    steered_moves: int = 0  # Those that changed the place...
    wide_moves: int = 0  # ...and the whole screen with it.
    axes: list[Axis] = field(default_factory=list)
    numbers: dict[str, Behaviour] = field(default_factory=dict)
    has_heading: bool = False  # The axes were proven to follow the steering along a heading.

    @property
    def is_on_screen(self) -> bool:
        """Whether a place is a cell of the screen."""
        names = tuple(axis.name for axis in self.axes if axis.cell == 1)
        return names in (PLAYER_AXES, CURSOR_AXES)


@dataclass(slots=True)
class _Number:
    """A number of the running process."""

    name: str
    behaviour: Behaviour
    is_label: bool
    is_named: bool  # The user calls it progress.
    is_end: bool  # The user says that the game is over when it is not 0.
    value: float | None = None
    known: float | None = None  # Its last value in this burst, though it may be hidden now.
    changed_at: int = -QUICK_MOVES - 1
    shown_at: int = 0
    walked_at: int = 0  # The count of steered moves at that time.


class Event(NamedTuple):
    """A change of a progress number."""

    name: str
    old: float | None
    new: float
    is_level: bool = False

    @property
    def is_rise(self) -> bool:
        return self.old is not None and self.new > self.old


@dataclass(slots=True)
class Reading:
    """What the numbers say after one move."""

    is_placed: bool  # The axes are known.
    place: int | None  # None while it is hidden, as in a menu.
    has_moved: bool
    has_leapt: bool
    supplies: float
    events: Sequence[Event]
    has_ended: bool


class Numbers:
    def __init__(self, known: Knowledge, hints: Hints, real_time: bool, surveys: bool) -> None:
        """With `surveys`, it looks for the place again even if it knows one."""
        self.known, self._hints, self._real_time = known, hints, real_time
        self._noisy_rate = NOISY_RATE_IN_REAL_TIME if real_time else NOISY_RATE
        self._surveyed = SURVEYED_MOVES_IN_REAL_TIME if real_time else SURVEYED_MOVES
        is_open = (surveys and not known.has_heading) or len(known.axes) < 2
        self._survey = Survey() if is_open else None
        self._candidates: list[tuple[Axis, Axis]] = []
        self._surveys = 0
        self._strides: Counter[str] = Counter()  # By move, its steps less its leaps.
        self.start_process()

    def start_process(self) -> None:
        self._all: list[_Number] = []
        self._by_name: dict[str, _Number] = {}
        self._muted: set[int] = set()
        self._supplies: list[_Number] = []
        self._position: list[float | None] = []
        self.place: int | None = None  # See `Reading`.
        self._began_in_play = False  # Of this burst.
        self._has_noise = True  # Some may not be muted yet.

    # Following the numbers.

    def _add(self, name: str) -> _Number:
        behaviour = self.known.numbers.setdefault(name, Behaviour(self.known.moves))
        shown, hints = shown_name(name), self._hints
        number = _Number(
            name, behaviour, shown != name, shown in hints.progress, shown in hints.end
        )
        self._all.append(number)
        self._by_name[name] = number
        self._has_noise |= behaviour.is_noise
        return number

    def _set(self, number: _Number, value: float | None) -> None:
        if number.is_label:
            self._count_showing(number)
        number.value = value
        highest = number.behaviour.highest
        if value is not None and (highest is None or value > highest):
            number.behaviour.highest = value

    def _count_showing(self, number: _Number) -> None:
        if number.value is not None:
            number.behaviour.shown += self.known.moves - number.shown_at
            number.behaviour.lasts |= self.known.steered_moves - number.walked_at >= LASTING_STEPS
        number.shown_at, number.walked_at = self.known.moves, self.known.steered_moves

    def begin_burst(self, features: Features) -> None:
        """Takes the features of the position that the search has returned to."""
        for key, value in zip(features[4::2], features[5::2]):
            self._set(self._all[key] if type(key) is int else self._add(key), value)
        self._supplies = []
        for number in self._all:
            number.known, number.changed_at = number.value, -QUICK_MOVES - 1
            if number.is_label:
                self._count_showing(number)
            if number.behaviour.falls and self._is_supply(number):
                self._supplies.append(number)
        self._position = self._read_position()
        self.place = self._place_at(self._position)
        self._began_in_play = self.place is not None

    def _is_supply(self, number: _Number) -> bool:
        own = number.behaviour
        if number.is_label:
            return own.is_supply and self._is_usual(number)
        # An element of an array is more likely an enemy's, and a flag is no supply.
        may_be = "[" not in number.name and not own.is_noise and (own.highest or 0) > 1
        return may_be and own.is_supply and own.falls - own.leaps > FALLING_SHARE * own.changes

    def _is_steady(self, number: _Number) -> bool:
        """Tells a label of the status line from one in a message."""
        return number.behaviour.lasts or self._is_usual(number)

    def _is_usual(self, number: _Number) -> bool:
        behaviour = number.behaviour
        moves = max(STEADY_MOVES, self.known.moves - behaviour.since)
        return behaviour.shown >= STEADY_SHARE * moves

    def _read_position(self) -> list[float | None]:
        by_name = self._by_name
        return [by_name[name].value if name in by_name else None for name, _, _ in self.known.axes]

    def value_of(self, name: str) -> float | None:
        return number.value if (number := self._by_name.get(name)) else None

    def _note_change(self, number: _Number, old: float, new: float) -> None:
        behaviour, moves = number.behaviour, self.known.moves
        behaviour.changes += 1
        behaviour.falls += new < old
        behaviour.is_fatal &= not 0 < old < new
        behaviour.quick_changes += moves - number.changed_at <= QUICK_MOVES
        number.changed_at = moves
        if self._survey:
            self._survey.note(number.name, old, new)
        if behaviour.is_noise or behaviour.leaps >= LEVEL_SHARE * (behaviour.changes - 1) > 0:
            return
        # Blows come in quick succession too, but only a timer falls in nearly every move.
        is_spent = not number.is_label and behaviour.falls > FALLING_SHARE * behaviour.changes
        is_busy = behaviour.changes >= FEWEST_CHANGES and (
            behaviour.quick_changes >= NOISY_QUICK_SHARE[is_spent] * behaviour.changes
            or behaviour.changes > self._noisy_rate * (moves - behaviour.since)
        )
        if is_busy or type(new) is not int or abs(new) > LARGEST_PROGRESS:
            behaviour.is_noise = self._has_noise = True

    def read(self, move: str, features: Features) -> Reading:
        """Takes the features after one move of the burst."""
        self.known.moves += 1
        if self._survey:
            self._survey.moves.append(move)
        events, has_ended = [], False
        for key, new in zip(features[4::2], features[5::2]):
            number = self._all[key] if type(key) is int else self._add(key)
            self._set(number, new)
            old = number.known
            if new is None or new == old:
                continue
            number.known = new
            if old is not None:
                self._note_change(number, old, new)
            has_ended |= number.is_end and new != 0
            if number.is_named or not number.behaviour.is_noise:
                if not number.is_label or self._is_steady(number):
                    events.append(Event(number.name, old, new))
        has_moved, has_leapt = self._follow_place(move, bool(features[0] & CHANGED_WIDELY))
        supplies = 0.0
        for number in self._supplies:
            if number.known and number.behaviour.highest:
                supplies += number.known / number.behaviour.highest
        is_placed = bool(self.known.axes)
        return Reading(is_placed, self.place, has_moved, has_leapt, supplies, events, has_ended)

    def _place_at(self, position: Sequence[float | None]) -> int | None:
        place = 0
        for axis, value in zip(self.known.axes, position):
            if value is None:
                return None
            place = place * ROWS + int(value // axis.cell)
        return place if position else None

    def _follow_place(self, move: str, is_wide: bool) -> tuple[bool, bool]:
        """Returns whether the player has moved, and whether they were put somewhere else."""
        known, before, position = self.known, self._position, self._read_position()
        self.place, is_far = self._place_at(position), False
        for axis, old, new in zip(known.axes, before, position):
            if new is None:
                return False, False
            is_far |= old is not None and abs(new - old) > axis.leap
        self._position = position
        if has_moved := position != before:
            known.steered_moves += 1
            known.wide_moves += is_wide
            self._strides[move] += -1 if is_far else STRIDE_WEIGHT
        # One key may run across a room.
        has_leapt = is_far and (is_wide or self._real_time or self._strides[move] < 0)
        scrolls = known.wide_moves > USUAL_WIDE_SHARE * known.steered_moves
        # A menu changes the whole screen too, but it leaves the player where they are.
        return has_moved, has_leapt or (is_wide and not scrolls and (has_moved or not position))

    # After a burst.

    def mark_levels(self, readings: Sequence[Reading]) -> None:
        """Learns which numbers are levels, and says so in the readings' events."""
        for at, reading in enumerate(readings):
            if not reading.events:
                continue
            nearby = readings[max(0, at - NEARBY_MOVES) : at + NEARBY_MOVES + 1]
            events, flags = [], sum(event.new <= 1 and event.is_rise for event in reading.events)
            for name, old, new, _ in reading.events:
                number = self._by_name[name]
                around = nearby if number.is_label else (reading,)
                if "[" not in name and any(own.has_leapt for own in around):
                    if old is None and new > 0 and self._has_surfaced(number):
                        old, number.behaviour.leaps, number.behaviour.climbs = 0, 1, 1
                    elif old is not None:
                        number.behaviour.leaps += 1
                        number.behaviour.climbs += _is_climb(number, old, new, flags)
                is_level = number.is_named or number.behaviour.is_level
                # A label that comes back from behind a menu has not changed, as far as is known.
                if is_level or old is not None or not number.is_label:
                    events.append(Event(name, old, new, is_level))
            reading.events = events

    def _has_surfaced(self, number: _Number) -> bool:
        """A label may show only from the first level on, as "Town" gives way to "50 feet"."""
        is_fresh = number.is_label and not (number.behaviour.changes or self._is_usual(number))
        return is_fresh and self._began_in_play

    def finish_survey(self) -> bool:
        """Ends the survey if it has seen enough. Returns whether that changed the axes."""
        survey, known = self._survey, self.known
        if not survey or len(survey.moves) < (TESTED_MOVES if self._candidates else self._surveyed):
            return False
        names = [*dict.fromkeys([*self._by_name, *known.numbers])]  # Its process may have ended.
        named = [name for name in names if shown_name(name) in self._hints.place]
        tries_again = False
        if self._hints.place:
            axes = survey.named_axes(named)
            is_better = len(axes) > len(known.axes)
        elif self._candidates:
            is_better = bool(axes := survey.along_heading(self._candidates))
            if not is_better and len(survey.moves) < MOST_TESTED_MOVES:
                return False
            self._candidates, tries_again = [], not is_better and known.moves < YOUNG_MOVES
            known.has_heading |= is_better
            for behaviour in known.numbers.values() if is_better else ():
                behaviour.leaps = behaviour.climbs = 0  # Those were leaps of something else.
        else:
            axes = survey.axes(names, known.axes)
            is_better = axes != known.axes and _worth(axes) >= _worth(known.axes)
            self._candidates = survey.candidates() if self._real_time else []
        if is_better:
            known.axes = axes
        self._surveys += 1
        is_settled = (
            len(known.axes) >= (len(self._hints.place) or 2) or self._surveys >= MOST_SURVEYS
        )
        self._survey = Survey() if self._candidates or tries_again or not is_settled else None
        return is_better

    @property
    def is_settled(self) -> bool:
        """Whether the place is known, and no survey may change it."""
        return bool(self.known.axes) and not self._survey

    @property
    def tests_heading(self) -> bool:
        """Whether the present survey needs moves that go to and fro."""
        return bool(self._candidates)

    def newly_muted(self) -> list[int]:
        """Returns the indexes of the numbers whose changes need no longer be sent."""
        if self._survey or not self._has_noise:
            return []
        self._has_noise = False
        axes = {axis.name for axis in self.known.axes}
        noise = [
            index
            for index, number in enumerate(self._all)
            if number.behaviour.is_noise and index not in self._muted
            if not (number.name in axes or number.is_label or number.is_named or number.is_end)
        ]
        self._muted.update(noise)
        return noise

    def highest(self) -> dict[str, float | None]:
        """Returns the best value of each progress number, levels first, and None for the noise."""
        best: dict[str, float | None] = {}
        for number in sorted(self._all, key=_importance):
            behaviour, name = number.behaviour, shown_name(number.name)
            if number.is_label and not self._is_steady(number):
                continue
            if number.is_label:
                moves = self.known.moves - behaviour.since
                counts = behaviour.changes <= CLOCK_RATE * moves
            else:
                is_plain = name[0] != "+" and "[" not in name and " " not in name
                counts = behaviour.is_level or (is_plain and not behaviour.is_noise)
            if number.is_named or number.is_label or behaviour.changes:
                best.setdefault(name, behaviour.highest if counts or number.is_named else None)
        return best

    def levels(self) -> list[str]:
        return [shown_name(n.name) for n in self._all if n.is_named or n.behaviour.is_level]

    def is_level(self, name: str) -> bool:
        behaviour = self.known.numbers.get(name)
        return not behaviour or behaviour.is_level or shown_name(name) in self._hints.progress

    def call_fatal(self, name: str) -> None:
        """A death changes the whole screen and raises a number, just as a new level does."""
        if (behaviour := self.known.numbers.get(name)) and (behaviour.highest or 0) <= 1:
            behaviour.is_fatal = True

    def is_noise(self, name: str) -> bool:
        behaviour = self.known.numbers.get(name)
        return bool(behaviour and behaviour.is_noise)

    def seen(self) -> set[str]:
        return {shown_name(number.name) for number in self._all}


def _is_climb(number: _Number, old: float, new: float, flags: int) -> bool:
    """A label may count in larger units, as from 100 feet to 150."""
    if number.is_label and 0 < old < new and not new % (new - old):
        return True
    return new == old + 1 > 0 and (new > 1 or flags <= MOST_FLAGS)


def _worth(axes: Sequence[Axis]) -> tuple[int, int]:
    return sum(axis.name in PLAYER_AXES for axis in axes), len(axes)


def _importance(number: _Number) -> tuple[bool, ...]:
    behaviour = number.behaviour
    return not number.is_named, not behaviour.is_level, not behaviour.changes, behaviour.falls > 0
