"""Tries to get past a wall, once walking finds no more places.

A locked door, a hidden one or a heap of rubble gives way to a *tool*: a key that is pressed again
and again, either by itself or with a direction. Single random keys almost never do that.
"""

from random import Random
from typing import Callable, Iterator, NamedTuple, Sequence

from ..model.step import press
from .action_values import ActionValues, MoveStats, Prompt
from .corpus import Entry, Stage
from .keys import CHOICES
from .moves import Move, Played, key_move
from .terrain import STRAIGHT, Map

TRIES_WITH_DIRECTION, TRIES_ALONE = 5, 12
ALONE_SHARE = 0.75  # Of attempts, those with a tool that needs no direction.
DEAD_END = 12  # Its weight. Any other place has one for each wall.
MOST_MOVES = 100
SUCCESS_WEIGHT = 3  # It is added to a tool's 1 for each way that it has opened, up to ten.
ROOM_BEHIND = range(2, 7)  # A wall is worth a try if no known place lies so far behind it...
NO_ROOM = 0.05  # ...and else this much of one.
FORCING = "a tool"  # The name of its moves.


class Tool(NamedTuple):
    name: str
    stats: MoveStats


class Attempt:
    """Uses tools against the walls around a place, until the player gets through.

    `walls` has the key for each blocked direction. `alone` is one tool or none, and `aimed` are
    those that ask for a direction, the likeliest first.
    """

    length = MOST_MOVES

    def __init__(
        self,
        start: Entry,
        place: int,
        walls: dict[int, str],
        alone: list[Tool],
        aimed: list[Tool],
        look: Callable[[], Sequence[str]],
    ) -> None:
        self.start, self._place = start, place
        self._walls, self._look = walls, look
        self._legs = self._plan(alone, aimed)
        self._used: list[Tool] = []  # They get the credit.
        self._has_left = False

    def _glyphs(self) -> dict[int, str | None]:
        screen = Map(self._look())
        return {way: screen.glyphs.get(self._place + way) for way in self._walls}

    def _plan(self, alone: list[Tool], aimed: list[Tool]) -> Iterator[list[Move]]:
        # The first of two steps may only open a door.
        pushes = {way: [key_move(key)] * 2 for way, key in self._walls.items()}
        yield from pushes.values()  # It may be no wall at all.
        if alone:
            before, self._used = self._glyphs(), alone
            yield [Move(FORCING, (press(alone[0].name),))] * TRIES_ALONE
            # A hidden door that comes to light may be locked, so it gets every other tool.
            after = self._glyphs()
            changed = {way: push for way, push in pushes.items() if after[way] != before[way]}
            yield from (changed or pushes).values()
            pushes = changed
        for tool in aimed if alone else aimed[:1]:
            self._used = [*alone, tool]
            for way, push in pushes.items():
                blow = Move(FORCING, (press(tool.name), press(self._walls[way])))
                yield [blow] * TRIES_WITH_DIRECTION + push

    def next_leg(self, at: Prompt, place: int | None, burst: Sequence[Played]) -> list[Move]:
        self._has_left |= place != self._place
        return [] if self._has_left else next(self._legs, [])

    def judge(self, burst: Sequence[Played]) -> None:
        self.start.picks += 1  # It counts as a pick of that place.
        places = (own.reading.place for own in burst if own.reading.has_moved)
        first = next(places, None) or self._place
        if self._has_left and first - self._place in self._walls:
            for tool in self._used:
                tool.stats.opens += 1


def _asks_for_direction(values: ActionValues, play: Prompt, key: MoveStats, to: list[str]) -> bool:
    """Such a key leads to a question that any direction answers."""
    question = key.sure_to_lead_to
    if not question or question.cue == play.cue or question.lines:
        return False
    answers = (values[question].effects[name].leads_to for name in to)
    return 2 * sum(bool(then and then.cue == play.cue) for then in answers) >= len(to)


def _ranked(tools: list[Tool], rng: Random) -> list[Tool]:
    """Shuffles the tools, so that those that have worked tend to come first."""

    def wait(tool: Tool) -> float:
        return rng.expovariate(1 + SUCCESS_WEIGHT * min(10, tool.stats.opens))

    return sorted(tools, key=wait)


def _promise(ground: Stage, place: int, tools: int) -> float:
    """A dead end is the likeliest place, until each tool has had its turn there."""
    places = ground.places
    walls = [way for way in STRAIGHT if place + way not in places]
    if place < 0 or not walls:
        return 0
    has_room = any(all(place + n * way not in places for n in ROOM_BEHIND) for way in walls)
    turns = 1 + places[place].picks / tools
    return (1 if has_room else NO_ROOM) * (DEAD_END if len(walls) == 3 else len(walls)) / turns**2


def attempt_in(
    ground: Stage,
    values: ActionValues,
    steering: dict[int, str],
    look: Callable[[], Sequence[str]],
    rng: Random,
) -> Attempt | None:
    """`steering` has the key for each direction."""
    directions = {way: steering[way] for way in STRAIGHT if way in steering}
    if not directions:
        return None
    play, names = max(values, key=lambda prompt: values[prompt].moves), [*directions.values()]
    keys = [Tool(*own) for own in values[play].effects.items() if own[0] not in CHOICES]
    all_alone = [key for key in keys if key.stats.is_work]
    all_aimed = [key for key in keys if _asks_for_direction(values, play, key.stats, names)]
    if not (count := len(all_alone) + len(all_aimed)):
        return None
    odds = [_promise(ground, place, count) for place in ground.places]
    if not any(odds):
        return None

    (place,) = rng.choices([*ground.places], odds)
    walls = [own for own in directions.items() if place + own[0] not in ground.places]
    rng.shuffle(walls)
    alone = _ranked(all_alone, rng)[:1] if rng.random() < ALONE_SHARE else []
    return Attempt(ground.places[place], place, dict(walls), alone, _ranked(all_aimed, rng), look)
