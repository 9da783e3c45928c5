"""Weighs a place by its surroundings, so that bursts in real time begin at the edge of the known.

A burst in a window is slow, and a door may yield to only one in twenty. So none can be spared for
the middle of a room, nor for the last corner of one that has been crossed a hundred times.
"""

from typing import Container, Mapping, Protocol

from .numbers import ROWS

_SIDES = 1, -1, ROWS, -ROWS
_AROUND = 0, *_SIDES, ROWS + 1, ROWS - 1, 1 - ROWS, -1 - ROWS
INNER_WEIGHT = 0.15  # Of a place whose sides are all known. There may be a lift or a key on it.
OPEN_WEIGHT = 4.0  # Of a place with a side that could be entered in another stage.


class Visited(Protocol):
    visits: int
    picks: int


def edge_weight(place: int, own: Mapping[int, Visited], on_map: Container[int]) -> float:
    """`own` are the places of its stage, and `on_map` those that any stage has come to."""
    unknown = [place + side for side in _SIDES if place + side not in own]
    weight = OPEN_WEIGHT if any(n in on_map for n in unknown) else 1 if unknown else INNER_WEIGHT
    around = [own[place + step] for step in _AROUND if place + step in own]
    wear = sum(entry.visits + entry.picks for entry in around) / len(around)
    return weight / (1 + wear) ** 2 / (1 + own[place].picks)
