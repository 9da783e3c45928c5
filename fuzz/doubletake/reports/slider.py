"""A bug's screenshots for the page's slider: what to draw, what to mark, and the caption."""

from dataclasses import dataclass
from typing import Any, Sequence

from ..model.bug import Bug, Row, Screenshot
from ..model.target import Rectangle
from ..support.text import plural, printable
from . import words

FIELDS_IN_CAPTION = 3
# Beyond this share of the screen, other colours are a tint, and marking them would hide the rest.
MAX_RECOLOURED_SHARE = 0.1

Place = tuple[int, int]


@dataclass(frozen=True)
class Slider:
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


def compare(shot: Screenshot, masks: Sequence[Rectangle]) -> tuple[list[Place], str]:
    """The cells to mark, and how the screens differ."""
    a, b = _cells(shot.a), _cells(shot.b)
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


def _pixel_caption(shot: Screenshot) -> str:
    if "b" not in shot.pictures:
        return "Only one run can be drawn."
    count = shot.differing_pixels
    return f"The frames differ in {plural(count, 'pixel')}." if count else "The frames agree."


def _drawable(rows: list[Row]) -> list[Row]:
    def visible(text: str) -> str:
        return "".join(glyph if printable(glyph) == glyph else "\ufffd" for glyph in text)

    return [[(visible(text), fg, bg) for text, fg, bg in row] for row in rows]


def _frame(shot: Screenshot, sides: str, masks: Sequence[Rectangle]) -> dict[str, Any]:
    marked, caption = compare(shot, masks) if sides == "ab" and not shot.pictures else ([], "")
    if shot.pictures and sides == "ab":
        caption = _pixel_caption(shot)
    fields = [found for found in shot.differences if not found.path.startswith("screen")]
    more = "  …" if len(fields) > FIELDS_IN_CAPTION else ""
    label = shot.label + ("" if shot.turn is None else f" (turn {shot.turn})")
    return {
        "label": printable(label),
        "caption": caption,
        "fields": printable("  ·  ".join(map(words.difference, fields[:FIELDS_IN_CAPTION])) + more),
        "differs": bool(shot.differences),
        "marked": marked,
        "tick": shot.tick,
        "pictures": shot.pictures,
        **{side: [] if shot.pictures else _drawable(getattr(shot, side)) for side in sides},
    }


def of(bug: Bug, masks: Sequence[Rectangle]) -> Slider | None:
    if not bug.screenshots:
        return None
    sides = "ab" if bug.side == "b" else "a"
    frames = [_frame(shot, sides, masks) for shot in bug.screenshots]
    return Slider(frames, bug.screenshots.index(bug.nearest_screenshot()), sides)
