"""Prepares a bug's screenshots for the page's slider: what to draw and mark, and the captions."""

from dataclasses import dataclass
from typing import Any, Sequence

from ..model.bug import Bug, Row, Screenshot
from ..model.outcome import DIFFERENCES
from ..model.target import Rectangle
from ..support.text import printable
from . import screens, words
from .screens import Comparison

FIELDS_IN_CAPTION = 3
NOT_YET = "The screens differ here, but not yet in what the check compares."


@dataclass(frozen=True)
class Slider:
    frames: list[dict[str, Any]]  # As report.js reads them.
    focus: int  # The frame nearest to the failure.
    sides: str


def _drawable(rows: list[Row]) -> list[Row]:
    def visible(text: str) -> str:
        return "".join(glyph if printable(glyph) == glyph else "\ufffd" for glyph in text)

    return [[(visible(text), fg, bg) for text, fg, bg in row] for row in rows]


def _frame(bug: Bug, shot: Screenshot, since: int, masks: Sequence[Rectangle]) -> dict[str, Any]:
    """`since` counts the frames from the one nearest to the failure."""
    sides = bug.sides
    found = screens.compare(shot, masks) if sides == "ab" else Comparison("")
    differences, stage = shot.differences, ""
    if bug.kind in DIFFERENCES and since < 0:  # The compared state does not differ yet.
        differences = []
        if found.marked or shot.differing_pixels or shot.differences:
            found = Comparison(NOT_YET, (), found.shift)
    elif bug.kind not in DIFFERENCES and not since:
        stage = "just before it stops"
    elif not since and (shot.moment, shot.tick) == (bug.moment, bug.tick):
        stage = "the first difference"
    fields = [words.difference(d) for d in differences if not screens.is_of_screen(d)]
    more = "  …" if len(fields) > FIELDS_IN_CAPTION else ""
    label = shot.label + ("" if shot.turn is None else f" (turn {shot.turn})")
    return {
        "label": printable(label),
        "stage": stage,
        "caption": found.words,
        "fields": printable("  ·  ".join(fields[:FIELDS_IN_CAPTION]) + more),
        "differs": bool(differences),
        "marked": {side: [pair[n] for pair in found.marked] for n, side in enumerate(sides)},
        "centres": screens.centres(shot, found),
        "tick": shot.tick,
        "pictures": shot.pictures,
        **{side: [] if shot.pictures else _drawable(getattr(shot, side)) for side in sides},
    }


def of(bug: Bug, masks: Sequence[Rectangle]) -> Slider | None:
    if not bug.screenshots:
        return None
    focus = bug.screenshots.index(bug.nearest_screenshot())
    shots = enumerate(bug.screenshots, -focus)
    return Slider([_frame(bug, shot, since, masks) for since, shot in shots], focus, bug.sides)
