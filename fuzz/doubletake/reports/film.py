"""A bug's stills as the page's slider shows them: what to draw, what to mark, and the caption."""

from dataclasses import dataclass
from typing import Any, Sequence

from ..bug import Bug, Row, Still
from ..target import Rectangle
from ..text import plural, printable
from . import words

FIELDS_IN_CAPTION = 3
# Beyond this share of the screen, other colours are a tint, and marking them would hide the rest.
MAX_RECOLOURED_SHARE = 0.1

Place = tuple[int, int]


@dataclass(frozen=True)
class Film:
    frames: list[dict[str, Any]]  # As report.js reads them.
    focus: int  # The frame nearest to the failure.
    sides: str


def _cells(rows: list[Row]) -> dict[Place, tuple[str, int | None, int | None]]:
    return {
        (x, y): cell
        for y, row in enumerate(rows)
        for x, cell in enumerate((glyph, fg, bg) for text, fg, bg in row for glyph in text)
    }


def _is_masked(place: Place, masks: Sequence[Rectangle]) -> bool:
    return any(0 <= place[0] - x < w and 0 <= place[1] - y < h for x, y, w, h in masks)


def compare(still: Still, masks: Sequence[Rectangle]) -> tuple[list[Place], str]:
    """The cells to mark, and how the screens differ."""
    a, b = _cells(still.a), _cells(still.b)
    if not a or not b:
        return [], "Only one run can be drawn."
    if a.keys() != b.keys():
        return [], "The screens are of different sizes."
    differing = [place for place in a if a[place] != b[place] and not _is_masked(place, masks)]
    marked = [place for place in differing if a[place][0] != b[place][0]]
    if len(differing) - len(marked) <= MAX_RECOLOURED_SHARE * len(a):
        marked = differing
    if marked:
        return marked, f"The screens differ in {plural(len(marked), 'cell')}."
    return [], "The screens differ in colour alone." if differing else "The screens agree."


def _drawable(rows: list[Row]) -> list[Row]:
    def visible(text: str) -> str:
        return "".join(glyph if printable(glyph) == glyph else "\ufffd" for glyph in text)

    return [[(visible(text), fg, bg) for text, fg, bg in row] for row in rows]


def _frame(still: Still, sides: str, masks: Sequence[Rectangle]) -> dict[str, Any]:
    marked, caption = compare(still, masks) if sides == "ab" else ([], "")
    fields = [found for found in still.differences if not found.path.startswith("screen")]
    more = "  …" if len(fields) > FIELDS_IN_CAPTION else ""
    label = still.label + ("" if still.turn is None else f" (turn {still.turn})")
    return {
        "label": printable(label),
        "caption": caption,
        "fields": printable("  ·  ".join(map(words.difference, fields[:FIELDS_IN_CAPTION])) + more),
        "differs": bool(still.differences),
        "marked": marked,
        **{side: _drawable(getattr(still, side)) for side in sides},
    }


def of(bug: Bug, masks: Sequence[Rectangle]) -> Film | None:
    if not bug.stills:
        return None
    sides = "ab" if bug.side == "b" else "a"
    distances = [abs(still.point - bug.point) for still in bug.stills]
    frames = [_frame(still, sides, masks) for still in bug.stills]
    return Film(frames, distances.index(min(distances)), sides)
