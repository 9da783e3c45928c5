"""Tries to get past a wall, once walking finds no more places.

A locked door, a hidden one or a heap of rubble gives way to a *tool*: a key that is pressed again
and again, either by itself or with a direction. Single random keys almost never do that.
"""

from random import Random
from typing import Sequence

from ..model.step import press
from .action_values import ActionValues, MoveStats, Prompt
from .corpus import Entry, Stage
from .keys import CHOICES
from .moves import Move, Played

DIRECTIONS = 4  # The steering keys that work most often are taken for the plain directions.
TRIES_WITH_DIRECTION, TRIES_ALONE = 4, 12
SUCCESS_WEIGHT = 3  # It is added to a tool's 1 for each way that it has opened, up to ten.
FORCING = "a tool"  # The name of its moves.


class Attempt:
    """Uses one tool against each blocked direction of a place, until the player gets through."""

    def __init__(self, start: Entry, place: int, tool: MoveStats, legs: list[list[Move]]) -> None:
        self.start, self.place, self.tool, self._legs = start, place, tool, legs
        self.length = sum(map(len, legs))

    def next_leg(self, place: int | None) -> list[Move]:
        return self._legs.pop(0) if self._legs and place == self.place else []

    def judge(self, ground: Stage, burst: Sequence[Played]) -> None:
        """Must be called before the burst's places are kept."""
        places = (own.reading.place for own in burst[: self.length] if own.reading.has_moved)
        self.tool.opens += next(places, self.place) not in ground.places


def _directions(keys: dict[str, MoveStats]) -> list[str]:
    steering = [name for name, key in keys.items() if key.is_direction]
    steering.sort(key=lambda name: -keys[name].moves / (10 + keys[name].steers))
    return steering[:DIRECTIONS]


def _asks_for_direction(values: ActionValues, play: Prompt, key: MoveStats, to: list[str]) -> bool:
    """Such a key leads to a question that any direction answers."""
    question = key.sure_to_lead_to
    if not question or question.cue == play.cue or question.lines:
        return False
    answers = (values[question].effects[name].leads_to for name in to)
    return 2 * sum(bool(then and then.cue == play.cue) for then in answers) >= len(to)


def attempt_in(ground: Stage, values: ActionValues, rng: Random) -> Attempt | None:
    if not (values and ground.links):
        return None
    play = max(values, key=lambda prompt: values[prompt].moves)
    keys = {name: key for name, key in values[play].effects.items() if name not in CHOICES}
    directions = _directions(keys)
    tools = [
        (name, is_aimed)
        for name, key in keys.items()
        if (is_aimed := _asks_for_direction(values, play, key, directions)) or key.is_work
    ]
    places = [place for place in ground.places if place in ground.links]
    if not (tools and places and directions):
        return None

    # A dead end is the likeliest place.
    odds = [1 / ((1 + len(ground.links[at])) * (1 + ground.places[at].picks)) ** 2 for at in places]
    (place,) = rng.choices(places, odds)
    odds = [1 + SUCCESS_WEIGHT * min(10, keys[name].opens) for name, _ in tools]
    ((tool, is_aimed),) = rng.choices(tools, odds)
    legs = [] if is_aimed else [[Move(FORCING, (press(tool),))] * TRIES_ALONE]
    for name in rng.sample(directions, len(directions)):
        if name not in ground.links[place]:
            blows = [Move(FORCING, (press(tool), press(name)))] * TRIES_WITH_DIRECTION * is_aimed
            legs.append([*blows, *[Move(name, (press(name),))] * 2])  # The first may open a door.
    return Attempt(ground.places[place], place, keys[tool], legs)
