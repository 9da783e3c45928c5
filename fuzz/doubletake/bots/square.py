"""Treats the explorer's view as sets of cells. A set is an integer, with one bit for each cell."""

from typing import Callable

from ..model.keys import COMPASS

RADIUS = 5
SIDE = 2 * RADIUS + 1
CENTRE = RADIUS * SIDE + RADIUS
HERE = 1 << CENTRE
_SPOTS = [(cell % SIDE - RADIUS, cell // SIDE - RADIUS) for cell in range(SIDE * SIDE)]


def _where(holds: Callable[[int, int], bool]) -> int:
    return sum(1 << cell for cell, spot in enumerate(_SPOTS) if holds(*spot))


_NOT_FIRST_COLUMN = _where(lambda x, y: x > -RADIUS)
_NOT_LAST_COLUMN = _where(lambda x, y: x < RADIUS)
_ALL = _where(lambda x, y: True)
_RIM = _where(lambda x, y: RADIUS in (abs(x), abs(y)))


def _grow(cells: int) -> int:
    cells |= cells << 1 & _NOT_FIRST_COLUMN | cells >> 1 & _NOT_LAST_COLUMN
    return cells | cells << SIDE | cells >> SIDE


def _grow_straight(cells: int) -> int:
    sideways = cells << 1 & _NOT_FIRST_COLUMN | cells >> 1 & _NOT_LAST_COLUMN
    return cells | sideways | cells << SIDE | cells >> SIDE


def _horizon(dx: int, dy: int) -> int:
    return _RIM & _where(lambda x, y: x * dx + y * dy >= RADIUS + abs(dx * dy))


# By way, which is an index into COMPASS: the cell one step off, and the far edge of the view.
STEP = [1 << CENTRE + dy * SIDE + dx for dx, dy in COMPASS.values()]
HORIZON = [_horizon(dx, dy) for dx, dy in COMPASS.values()]

# AROUND[distance][cell] holds the cells that are at most that far from that one.
AROUND = [[1 << cell for cell in range(SIDE * SIDE)]]
while len(AROUND) <= RADIUS:
    AROUND.append([_grow(cells) & _ALL for cells in AROUND[-1]])


def first_steps(goals: int, passable: int, steps: int, diagonals: bool) -> int:
    """Returns those of `steps` that begin a shortest walk to any of `goals`, if there is one."""
    grow = _grow if diagonals else _grow_straight
    reached, before = goals & passable, 0
    while reached != before and not reached & steps:
        reached, before = grow(reached) & passable, reached
    return reached & steps
