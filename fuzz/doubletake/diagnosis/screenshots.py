"""Pictures of both sides around a failure."""

import contextlib
import itertools
import time
from typing import Any

from ..checks import CHECKS
from ..model.bug import Row, Screenshot
from ..model.difference import representative
from ..model.moment import Moment
from ..model.observation import number_in
from ..model.screen import Screen
from ..model.script import spell_step
from ..model.target import Target
from ..model.trial import Trial
from ..support.errors import UserError
from .locate import Locator

MAX_SCREENSHOTS = 16
MAX_SECONDS = 4.0
DIFFERENCES_SHOWN = 12


def _colours(reply: Any, name: str, count: int) -> list[int | None]:
    colours = reply.get(name)
    if not isinstance(colours, list) or len(colours) != count:
        return [None] * count
    return [colour & 0xFFFFFF if type(colour) is int else None for colour in colours]


def rows_of(reply: Any) -> list[Row]:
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


def _label(trial: Trial, moment: Moment) -> str:
    count = moment.steps
    step = f"key {count}: {spell_step(trial.steps[count - 1])}" if count else "the start"
    events = {
        n for _, n, setting in trial.settings() if count in setting.events and CHECKS[n].interrupts
    }
    return f"{step}, then {' and '.join(sorted(events))}" if moment.late and events else step


def _player(reply: Any, glyphs: str) -> tuple[int, int] | None:
    with contextlib.suppress(UserError):
        screen = Screen.from_reply(reply)
        for index, glyph in enumerate(screen.cells):
            if glyph in glyphs:
                return index % screen.width, index // screen.width
    return None


def at(locator: Locator, moment: Moment, target: Target) -> Screenshot:
    seen = locator.at(moment)
    return Screenshot(
        moment,
        _label(locator.trial, moment),
        number_in(seen.a.checkpoint, "turn"),
        rows_of(seen.a.screen),
        rows_of(seen.b.screen),
        representative(seen.fields, DIFFERENCES_SHOWN),
        _player(seen.a.screen, target.glyphs.player),
    )


def around(locator: Locator, focus: Moment, target: Target) -> list[Screenshot]:
    """The moments nearest to `focus`, as many as time allows."""
    deadline, trial = time.monotonic() + MAX_SECONDS, locator.trial
    shots: list[Screenshot] = []
    for moment in sorted(locator.moments, key=focus.distance_to)[:MAX_SCREENSHOTS]:
        if len(shots) > 1 and time.monotonic() > deadline:
            break
        if (
            moment == focus
            or not moment.late
            or _label(trial, moment) != _label(trial, moment.earlier)
        ):
            shots.append(at(locator, moment, target))
    return sorted((shot for shot in shots if shot.a or shot.b), key=lambda shot: shot.moment)
