"""Pictures of both sides around a failure."""

import itertools
import time
from typing import Any

from ..bug import Row, Still
from ..errors import UserError
from ..screen import Screen
from ..trial import Trial
from .diff import representative
from .locate import Divergence, Microscope

MAX_STILLS = 16
MAX_SECONDS = 4.0
DIFFERENCES_SHOWN = 12


def _colours(reply: Any, name: str, count: int) -> list[int | None]:
    colours = reply.get(name)
    if not isinstance(colours, list) or len(colours) != count:
        return [None] * count
    return [colour & 0xFFFFFF if type(colour) is int else None for colour in colours]


def _rows(reply: Any) -> list[Row]:
    try:
        screen = Screen.from_reply(reply)
    except UserError:
        return []
    count = len(screen.cells)
    cells = list(zip(screen.cells, _colours(reply, "fg", count), _colours(reply, "bg", count)))
    return [
        [
            ("".join(cell[0] for cell in run), fg, bg)
            for (fg, bg), run in itertools.groupby(row, key=lambda cell: cell[1:])
        ]
        for row in (cells[start : start + screen.width] for start in range(0, count, screen.width))
    ]


def label(trial: Trial, point: int) -> str:
    count = point // 2
    key = f"key {count}: {trial.keys[count - 1]}" if count else "the start"
    both = [*trial.a.items(), *trial.b.items()]
    events = sorted({name for name, setting in both if count in setting.events} - {"timing"})
    return f"{key}, then {' and '.join(events)}" if point & 1 and events else key


def still_of(trial: Trial, seen: Divergence) -> Still:
    turn = (seen.a.look or {}).get("turn")
    return Still(
        seen.point,
        label(trial, seen.point),
        turn if type(turn) is int else None,
        _rows(seen.a.screen),
        _rows(seen.b.screen),
        representative(seen.fields, DIFFERENCES_SHOWN),
    )


def take(microscope: Microscope, trial: Trial, focus: int) -> list[Still]:
    """The points nearest to `focus`, as many as time allows."""
    deadline = time.monotonic() + MAX_SECONDS
    stills: list[Still] = []
    for point in sorted(microscope.points, key=lambda point: abs(point - focus))[:MAX_STILLS]:
        if len(stills) > 1 and time.monotonic() > deadline:
            break
        if point & 1 and point != focus and label(trial, point) == label(trial, point - 1):
            continue
        stills.append(still_of(trial, microscope.at(point)))
    return sorted((still for still in stills if still.a or still.b), key=lambda still: still.point)
