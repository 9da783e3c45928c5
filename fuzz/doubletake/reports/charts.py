"""Works out the geometry of the page's charts. A share runs from 0 to 1."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Mapping, Sequence

from ..model.batch import TRAIL_CELL

MAX_BARS = 40
MAX_SQUARES_ACROSS = 72


@dataclass(frozen=True)
class Throughput:
    rates: list[float]  # Steps a second, in stretches of equal length.
    seconds: float
    top: float  # A round number for the axis.


@dataclass(frozen=True)
class Climb:
    """A number that only rises, as a line in a square whose side is 100."""

    points: str  # For an SVG polyline.
    top: float  # A round number for the axis.


@dataclass(frozen=True)
class Trail:
    squares: list[tuple[int, int, int, float]]  # Column, row, sightings, and heat as a share.
    columns: int
    rows: int
    size: int  # Of a square, in the game's cells.
    left: int  # In the game's cells.
    top: int


def duration(seconds: float) -> str:
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(size * power for size in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if size * power >= value)


def throughput(progress: Sequence[tuple[float, int]]) -> Throughput | None:
    """Makes bars of equal duration from the times at which batches arrived.

    Batches arrive in bursts, so each one's steps are spread over the time since the one before.
    """
    if not progress or progress[-1][0] <= 0 or not any(steps for _, steps in progress):
        return None
    seconds, count = progress[-1][0], max(1, min(MAX_BARS, len(progress) // 2))
    width, rates = seconds / count, [0.0] * count
    for start, (end, steps) in zip((0.0, *(end for end, _ in progress)), progress):
        start = min(start, end - 1e-6)
        for bar in range(count):
            overlap = min(end, (bar + 1) * width) - max(start, bar * width)
            rates[bar] += steps * max(0.0, overlap) / (end - start) / width
    return Throughput(rates, seconds, _round_up(max(1.0, *rates)))


def climb(rises: Sequence[tuple[float, float]], seconds: float) -> Climb:
    """Draws a stair for each time and value, and goes on level until the run's end."""
    values = [value for _, value in rises]
    bottom, top = min(0.0, *values), _round_up(max(1.0, *values))
    xs = [100 * at / max(seconds, at, 0.1) for at, _ in rises]
    ys = [100 * (top - value) / (top - bottom) for value in values]
    corners = ((x, y) for *ends, y in zip(xs, [*xs[1:], 100.0], ys) for x in ends)
    return Climb(" ".join(f"{x:.1f},{y:.1f}" for x, y in corners), top)


def trail(sightings: Mapping[tuple[int, int], int]) -> Trail | None:
    if not sightings:
        return None
    xs, ys = zip(*sightings)
    left, top = min(xs), min(ys)
    merge = max(max(xs) - left, max(ys) - top) // MAX_SQUARES_ACROSS + 1
    counts: Counter[tuple[int, int]] = Counter()
    for (x, y), count in sightings.items():
        counts[(x - left) // merge, (y - top) // merge] += count
    most = math.log1p(max(counts.values()))
    return Trail(
        [(x, y, count, math.log1p(count) / most) for (x, y), count in sorted(counts.items())],
        columns=(max(xs) - left) // merge + 1,
        rows=(max(ys) - top) // merge + 1,
        size=merge * TRAIL_CELL,
        left=left * TRAIL_CELL,
        top=top * TRAIL_CELL,
    )
