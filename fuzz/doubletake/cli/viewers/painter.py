"""Draws a game's cells in the terminal, in their colours."""

import contextlib
from typing import Iterator, NamedTuple

from rich.cells import cell_len
from rich.control import Control
from rich.style import Style
from rich.text import Text

from ...diagnosis.screenshots import rows_of
from ...drivers.session import Session
from ...reports.screens import Cell, Position
from ...support.console import console, say


class Picture(NamedTuple):
    rows: list[list[Cell]]
    focus: Position = 0, 0  # It stays in view in a terminal that is too small.


def picture_of(session: Session) -> Picture:
    """A game that cannot be asked for its screen shows nothing until its first key."""
    if session.game.can("screen"):
        rows = rows_of(session.ask("screen"))
    else:
        rows = [[(row, None, None)] for row in session.screen.rows()] if session.screen else []
    cells = [[(glyph, fg, bg) for text, fg, bg in row for glyph in text] for row in rows]
    player = session.target.glyphs.player
    places = ((x, y) for y, row in enumerate(cells) for x, c in enumerate(row) if c[0] in player)
    return Picture(cells, next(places, (0, 0)))


def _line(cells: list[Cell], width: int) -> Text:
    line, is_covered = Text(end=""), False
    for glyph, *colours in cells:
        if is_covered:  # By the right half of a wide character.
            is_covered = False
            continue
        glyph = glyph if glyph.isprintable() and cell_len(glyph) else "?"
        fg, bg = (None if colour is None else f"#{colour:06x}" for colour in colours)
        line.append(glyph, Style(color=fg, bgcolor=bg))
        is_covered = cell_len(glyph) > 1
    line.truncate(width, overflow="crop")
    return line


def print_picture(picture: Picture) -> None:
    """Prints it as plain lines, for a pipe or a log."""
    text = "\n".join(_line(row, len(row)).plain.rstrip() for row in picture.rows)
    if text.strip():
        say(text.rstrip())


def _start(focus: int, size: int, total: int) -> int:
    return max(0, min(focus - size // 2, total - size))


def _emptiest(rows: list[list[Cell] | str]) -> int:
    """Returns the number of the row with the fewest glyphs, and of several the lowest."""
    return min(reversed(range(len(rows))), key=lambda y: sum(c[0] != " " for c in rows[y]))


class Painter:
    """Paints only the rows that have changed, so that nothing flickers."""

    def __init__(self) -> None:
        self._shown: list[list[Cell] | str] = []
        self._size = 0, 0

    def paint(
        self, picture: Picture, status: str, insists: bool, cursor: Position | None = None
    ) -> None:
        """The status goes below the picture. If it `insists`, it may cover a row of that."""
        width, height = console.size
        x, y = cursor or picture.focus
        left = _start(x, width, max(map(len, picture.rows), default=0))
        top = _start(y, height, len(picture.rows))
        rows: list[list[Cell] | str] = [row[left : left + width] for row in picture.rows]
        rows = rows[top : top + height]
        if len(rows) < height:
            rows.append(status[: width - 1])
        elif insists:
            rows[_emptiest(rows)] = status[: width - 1]
        with console:  # It writes all of this at once.
            console.show_cursor(False)
            if (width, height) != self._size or len(rows) != len(self._shown):
                console.clear()
                self._shown, self._size = [""] * len(rows), (width, height)
            for number, row in enumerate(rows):
                if row != self._shown[number]:
                    line = Text(row, "reverse") if isinstance(row, str) else _line(row, width)
                    line.pad_right(width - 1 - line.cell_len)
                    console.control(Control.move_to(0, number))
                    console.print(line, end="")
            if cursor:
                console.control(Control.move_to(x - left, y - top))
                console.show_cursor(True)
        self._shown = rows


@contextlib.contextmanager
def open_painter() -> Iterator[Painter]:
    """What the terminal showed before comes back when the block ends."""
    with console.screen():
        try:
            yield Painter()
        finally:
            console.clear()  # For a terminal that has no second screen.
