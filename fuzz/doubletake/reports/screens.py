"""Which cells of two screens differ, once like is compared with like."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

from ..model.bug import Row, Screenshot
from ..model.difference import Difference
from ..model.target import Rectangle
from ..support.errors import UserError
from ..support.text import plural
from ..targets import target_file

# Beyond this share of the glyphs, other colours are a tint, and marking them would hide the rest.
MAX_RECOLOURED_SHARE = 0.1
SHIMMER = 24  # Colours whose channels are this close are two phases of an animation.
FEWEST_SCROLLED = 8  # Cells. Fewer than this is a thing that moved, and no camera.
LANDMARK = 4  # Glyphs in a row, by which a piece of the map is known again...
MAX_LOOKALIKES = 4  # ...unless the screen has it more often than this.
SHIFTS_TRIED = 3

Place = tuple[int, int]
Cell = tuple[str, int | None, int | None]
Cells = dict[Place, Cell]
Pair = tuple[Place, Place]  # Where run a and run b show the same thing.

STILL: Place = 0, 0


@dataclass(frozen=True)
class Comparison:
    words: str
    marked: Sequence[Pair] = ()
    shift: Place = STILL  # From a place on run a's map to the same place on run b's.
    off_screen: bool = False  # The states differ, and nothing shows it.


def masks_in(target_text: str) -> tuple[Rectangle, ...]:
    try:
        return target_file.parse(target_text, Path()).screen.masks
    except UserError:  # It may be another version's.
        return ()


def cells(rows: list[Row]) -> Cells:
    return {
        (x, y): cell
        for y, row in enumerate(rows)
        for x, cell in enumerate((glyph, fg, bg) for text, fg, bg in row for glyph in text)
    }


def is_of_screen(found: Difference) -> bool:
    return found.path.startswith("screen")


def _is_evidence(shot: Screenshot) -> bool:
    """Whether the screens are what was compared. A camera or a shade is then the finding."""
    return any(map(is_of_screen, shot.differences))


def _moved(place: Place, shift: Place) -> Place:
    return place[0] + shift[0], place[1] + shift[1]


def _unmasked(rows: list[Row], masks: Sequence[Rectangle]) -> Cells:
    return {
        (x, y): cell
        for (x, y), cell in cells(rows).items()
        if not any(0 <= x - left < w and 0 <= y - top < h for left, top, w, h in masks)
    }


def _landmarks(screen: Cells) -> dict[str, list[Place]]:
    found = defaultdict(list)
    for x, y in screen:
        found["".join(screen.get((x + n, y), " ")[0] for n in range(LANDMARK))].append((x, y))
    return {text: places for text, places in found.items() if len(places) <= MAX_LOOKALIKES}


def _likely_shifts(a: Cells, b: Cells) -> list[Place]:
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


def _scrolled_pairs(a: Cells, b: Cells, shift: Place, player: str) -> Iterator[Pair]:
    """The map is paired across `shift`, and whatever lies around it or over it, in place."""
    changed = {place for place in a if a[place][0] != b[place][0]}
    scrolled = [
        end
        for place in a
        if (twin := _moved(place, shift)) in b and a[place][0] == b[twin][0] != " "
        for end in (place, twin)
        if end in changed
    ]
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*scrolled or [STILL]))
    for place in a:
        twin = _moved(place, shift)
        if not (place[0] in xs and place[1] in ys):
            yield place, place
        elif twin in b and twin[0] in xs and twin[1] in ys:  # Else only one run has it in view.
            if place in changed or twin in changed or player in (a[place][0], b[twin][0]):
                yield place, twin


def _other_glyphs(a: Cells, b: Cells, pairs: Sequence[Pair]) -> list[Pair]:
    return [(ours, theirs) for ours, theirs in pairs if a[ours][0] != b[theirs][0]]


def _looks_alike(ours: Cell, theirs: Cell) -> bool:
    def is_near(x: int | None, y: int | None) -> bool:
        if x is None or y is None:
            return x == y
        return all(abs((x >> bits & 255) - (y >> bits & 255)) <= SHIMMER for bits in (0, 8, 16))

    return ours[0] == theirs[0] and all(map(is_near, ours[1:], theirs[1:]))


def _aligned(a: Cells, b: Cells, shot: Screenshot) -> tuple[Place, list[Pair]]:
    in_place = [(place, place) for place in a]
    best, fewest = (STILL, in_place), len(_other_glyphs(a, b, in_place))
    if fewest < FEWEST_SCROLLED or _is_evidence(shot):
        return best
    fewest //= 2
    player = a[shot.player][0] if shot.player in a and shot.player else ""
    for shift in _likely_shifts(a, b):
        pairs = [*_scrolled_pairs(a, b, shift, player)]
        if (count := len(_other_glyphs(a, b, pairs))) < fewest:
            best, fewest = (shift, pairs), count
    return best


def _camera(shift: Place) -> str:
    parts = [plural(abs(n), unit) for n, unit in zip(shift, ("column", "row")) if n]
    return f" The cameras are {' and '.join(parts)} apart, which is not marked." * bool(parts)


def _agreement(shot: Screenshot, what: str, shift: Place = STILL) -> Comparison:
    unseen = bool(shot.differences) and not _is_evidence(shot)
    words = f"The {what} agree{': the difference is off screen' * unseen}.{_camera(shift)}"
    return Comparison(words, (), shift, unseen)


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
    if not _is_evidence(shot):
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
    """The columns and the rows that hold anything but blanks."""
    used = [place for place, (glyph, _, bg) in cells(rows).items() if glyph != " " or bg]
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*used or [STILL]))
    return xs, ys


def centres(shot: Screenshot, found: Comparison) -> dict[str, Place]:
    """For a view too small for a whole screen: the mark nearest to the player, or the player."""
    sizes = {
        side: (sum(len(text) for text, _, _ in rows[0]), len(rows))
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
