"""Finds the cells in which two screenshots really differ.

A plain comparison would often mark the whole screen: if the player stands one cell apart in the two
runs, so does the camera. So the maps are aligned first, by letting short runs of glyphs vote for a
shift. Slight changes of colour, as in an animation, are overlooked too. Neither is done if the
screens themselves are what the check compared.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Collection, Iterator, Sequence

from ..model.bug import Row, Screenshot
from ..model.difference import Difference
from ..model.target import Rectangle
from ..support.errors import UserError
from ..support.text import plural
from ..targets import target_file

# These thresholds were chosen by judgement. They decide only what a report marks, never a verdict.
# If more than this share of the glyphs is recoloured, that is a tint, and it is not marked.
MAX_RECOLOURED_SHARE = 0.1
SHIMMER = 24  # Colours whose channels are this close are two phases of an animation.
FEWEST_SCROLLED = 8  # If fewer cells differ, then something moved, and the camera did not.
LANDMARK = 4  # This many glyphs in a row identify a piece of the map.
MAX_LOOKALIKES = 4  # A landmark that is on screen more often than this identifies nothing.
SHIFTS_TRIED = 3

Position = tuple[int, int]
Cell = tuple[str, int | None, int | None]
Cells = dict[Position, Cell]
Pair = tuple[Position, Position]  # Where run a and run b show the same thing.

STILL: Position = 0, 0


@dataclass(frozen=True)
class Comparison:
    words: str
    marked: Sequence[Pair] = ()
    shift: Position = STILL  # From a place on run a's map to the same place on run b's.
    off_screen: bool = False  # The states differ, and nothing shows it.


def masks_in(target_text: str) -> tuple[Rectangle, ...]:
    try:
        return target_file.parse(target_text, Path()).screen.masks
    except UserError:  # A newer doubletake may have written it.
        return ()


def cells(rows: list[Row]) -> Cells:
    return {
        (x, y): cell
        for y, row in enumerate(rows)
        for x, cell in enumerate((glyph, fg, bg) for text, fg, bg in row for glyph in text)
    }


def is_of_screen(found: Difference) -> bool:
    return found.path.startswith("screen")


def _screens_were_compared(shot: Screenshot) -> bool:
    """Says whether the check compared screens. If so, a moved camera or a shade is the finding."""
    return any(map(is_of_screen, shot.differences))


def _moved(place: Position, shift: Position) -> Position:
    return place[0] + shift[0], place[1] + shift[1]


def _bounds(places: Collection[Position]) -> tuple[range, range]:
    xs, ys = zip(*(places or [STILL]))
    return range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)


def _unmasked(rows: list[Row], masks: Sequence[Rectangle]) -> Cells:
    return {
        (x, y): cell
        for (x, y), cell in cells(rows).items()
        if not any(0 <= x - left < w and 0 <= y - top < h for left, top, w, h in masks)
    }


def _landmarks(screen: Cells) -> dict[str, list[Position]]:
    found = defaultdict(list)
    for x, y in screen:
        found["".join(screen.get((x + n, y), " ")[0] for n in range(LANDMARK))].append((x, y))
    return {text: places for text, places in found.items() if len(places) <= MAX_LOOKALIKES}


def _likely_shifts(a: Cells, b: Cells) -> list[Position]:
    # The terrain votes, and not the player, whose place may be the very thing that differs.
    theirs = _landmarks(b)
    votes = Counter(
        (u - x, v - y)
        for text, ours in _landmarks(a).items()
        if ours != theirs.get(text)
        for x, y in ours
        for u, v in theirs.get(text, ())
    )
    del votes[STILL]
    return [shift for shift, _ in votes.most_common(SHIFTS_TRIED)]


def _scrolled_pairs(a: Cells, b: Cells, shift: Position, player: str) -> Iterator[Pair]:
    """Pairs the map's cells across `shift`, and leaves whatever lies around or over it in place."""
    changed = {place for place in a if a[place][0] != b[place][0]}
    scrolled: set[Position] = set()
    for place in a:
        other = _moved(place, shift)
        if other in b and a[place][0] == b[other][0] != " ":
            scrolled |= changed & {place, other}
    xs, ys = _bounds(scrolled)
    for place in a:
        other = _moved(place, shift)
        if not (place[0] in xs and place[1] in ys):
            yield place, place
        elif other in b and other[0] in xs and other[1] in ys:  # Else only one run has it in view.
            if place in changed or other in changed or player in (a[place][0], b[other][0]):
                yield place, other


def _other_glyphs(a: Cells, b: Cells, pairs: Sequence[Pair]) -> list[Pair]:
    return [(ours, theirs) for ours, theirs in pairs if a[ours][0] != b[theirs][0]]


def _looks_alike(ours: Cell, theirs: Cell) -> bool:
    def is_near(x: int | None, y: int | None) -> bool:
        if x is None or y is None:
            return x == y
        return all(abs((x >> bits & 255) - (y >> bits & 255)) <= SHIMMER for bits in (0, 8, 16))

    return ours[0] == theirs[0] and all(map(is_near, ours[1:], theirs[1:]))


def _aligned(a: Cells, b: Cells, shot: Screenshot) -> tuple[Position, list[Pair]]:
    in_place = [(place, place) for place in a]
    best, fewest = (STILL, in_place), len(_other_glyphs(a, b, in_place))
    if fewest < FEWEST_SCROLLED or _screens_were_compared(shot):
        return best
    fewest //= 2
    player = a[shot.player][0] if shot.player in a and shot.player else ""
    for shift in _likely_shifts(a, b):
        pairs = [*_scrolled_pairs(a, b, shift, player)]
        count = len(_other_glyphs(a, b, pairs))
        if count < fewest:
            best, fewest = (shift, pairs), count
    return best


def _camera(shift: Position) -> str:
    parts = [plural(abs(n), unit) for n, unit in zip(shift, ("column", "row")) if n]
    return f" The cameras are {' and '.join(parts)} apart, which is not marked." if parts else ""


def _agreement(shot: Screenshot, what: str, shift: Position = STILL) -> Comparison:
    unseen = bool(shot.differences) and not _screens_were_compared(shot)
    words = f"The {what} agree" + (": the difference is off screen." if unseen else ".")
    return Comparison(words + _camera(shift), (), shift, unseen)


def compare(shot: Screenshot, masks: Sequence[Rectangle]) -> Comparison:
    if shot.pictures and "b" in shot.pictures:
        if count := shot.differing_pixels:
            return Comparison(f"The frames differ in {plural(count, 'pixel')}.")
        return _agreement(shot, "frames")
    a, b = _unmasked(shot.a, masks), _unmasked(shot.b, masks)
    if shot.pictures or not shot.a or not shot.b:
        return Comparison("Only one run can be drawn.")
    if a.keys() != b.keys():
        return Comparison("The screens are of different sizes.")
    shift, pairs = _aligned(a, b, shot)
    differing = [(ours, theirs) for ours, theirs in pairs if a[ours] != b[theirs]]
    if not _screens_were_compared(shot):
        differing = [pair for pair in differing if not _looks_alike(a[pair[0]], b[pair[1]])]
    marked = _other_glyphs(a, b, differing)
    glyphs = sum(glyph != " " for glyph, _, _ in a.values())
    if len(differing) - len(marked) <= max(1, MAX_RECOLOURED_SHARE * glyphs):
        marked = differing
    if not differing:
        return _agreement(shot, "screens", shift)
    what = plural(len(marked), "cell") if marked else "colour alone"
    return Comparison(f"The screens differ in {what}.{_camera(shift)}", marked, shift)


def extent(rows: list[Row]) -> tuple[range, range]:
    """Returns the columns and the rows that hold anything but blanks."""
    return _bounds([place for place, (glyph, _, bg) in cells(rows).items() if glyph != " " or bg])


def width_of(row: Row) -> int:
    return sum(len(text) for text, _, _ in row)


def centres(shot: Screenshot, found: Comparison) -> dict[str, Position]:
    """Picks where to centre each screen if it must be cropped: on a difference near the player."""
    sizes = {
        side: (width_of(rows[0]), len(rows))
        for side, rows in (("a", shot.a), ("b", shot.b))
        if rows
    }
    # Without a player, or on another size of screen, the middle is the best guess.
    extents = {side: extent(getattr(shot, side)) for side in sizes}
    best = {side: (xs[len(xs) // 2], ys[len(ys) // 2]) for side, (xs, ys) in extents.items()}
    if shot.player and "a" in sizes:
        best["a"] = shot.player
        if sizes.get("b") == sizes["a"]:
            best["b"] = _moved(shot.player, found.shift)
    if found.marked:
        x, y = best["a"]
        nearest = min(found.marked, key=lambda pair: abs(pair[0][0] - x) + abs(pair[0][1] - y))
        return dict(zip("ab", nearest))
    return best
