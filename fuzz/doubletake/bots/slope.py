"""Estimates the direction in which a mark rises, from the moves made between its changes."""

import math
from collections import deque
from typing import Sequence

from ..model.keys import COMPASS
from ..model.target import Keys

CROSSINGS = 10  # How many of the last changes count.
_STIFFNESS = 20.0  # In square cells. Across a straight walk the slope is unknown, and taken as 0.


class Slope:
    def __init__(self, directions: Keys) -> None:
        self._steps = {key: step for key, step in zip(directions, COMPASS.values()) if key}
        self._crossings: deque[tuple[int, int]] = deque(maxlen=CROSSINGS)  # Step and height.

    def note(self, taken: int, old: int, new: int) -> None:
        if abs(new - old) == 1:
            self._crossings.append((taken, max(old, new)))
        elif new != old:  # A leap is no slope, and may have moved the summit.
            self._crossings.clear()

    def way_up(self, keys: Sequence[str]) -> int | None:
        """Fits a plane to the crossings. Returns an index into COMPASS, or None if it is level."""
        crossings = list(self._crossings)
        xx, xy, yy, xz, yz = _STIFFNESS, 0, _STIFFNESS, 0, 0
        for (start, before), (end, after) in zip(crossings, crossings[1:]):
            steps = [self._steps.get(key, (0, 0)) for key in keys[start:end]]
            x, y, z = sum(dx for dx, _ in steps), sum(dy for _, dy in steps), after - before
            xx, xy, yy, xz, yz = xx + x * x, xy + x * y, yy + y * y, xz + x * z, yz + y * z
        east, south = yy * xz - xy * yz, xx * yz - xy * xz
        return round(math.atan2(east, -south) * 4 / math.pi) % 8 if east or south else None
