"""A game's screen, and what can be read from it without knowing the game."""

import hashlib
from dataclasses import dataclass
from typing import Any

from ..support.errors import UserError
from .target import Target


@dataclass(frozen=True)
class Screen:
    width: int
    height: int
    cells: str  # Row-major, one character a cell.

    @staticmethod
    def from_reply(reply: Any) -> "Screen":
        try:
            width, height, cells = int(reply["width"]), int(reply["height"]), reply["cells"]
            text = cells if isinstance(cells, str) else "".join(cells)
            if len(text) != len(cells):
                text = "".join(cell[:1] or " " for cell in cells)
        except (KeyError, TypeError, ValueError):
            raise UserError(
                "the game's reply is not a screen. It needs 'width', 'height' and 'cells', a list "
                f"of one-character strings, but begins: {str(reply)[:100]}"
            ) from None
        if width <= 0 or len(text) != width * height:
            raise UserError(
                f"the game sent {len(text)} cells for a {width}x{height} screen. "
                "Send one for each, row by row."
            )
        return Screen(width, height, text)

    def at(self, x: int, y: int) -> str:
        """Returns the character there, or "" off the screen."""
        inside = 0 <= x < self.width and 0 <= y < self.height
        return self.cells[y * self.width + x] if inside else ""

    def rows(self) -> list[str]:
        return [self.cells[y * self.width : (y + 1) * self.width] for y in range(self.height)]

    def masked_rows(self, target: Target) -> list[str]:
        rows = self.rows()
        for left, top, width, height in target.screen.masks:
            for y in range(top, min(top + height, self.height)):
                hidden = len(rows[y][left : left + width])
                rows[y] = rows[y][:left] + " " * hidden + rows[y][left + width :]
        return rows

    def digest(self, target: Target) -> str:
        """Returns a hash to stand for it in a checkpoint, since a long run keeps thousands."""
        text = "\n".join(self.masked_rows(target)).encode(errors="surrogatepass")
        return hashlib.blake2b(text, digest_size=8).hexdigest()

    def view(self, target: Target, radius: int) -> str:
        """Returns the square around the player, as the `view` op does, or "" with none in play."""
        if any(prompt in self.cells for prompt in target.screen.prompts):
            return ""
        if not target.glyphs.player:  # Nobody has said what play looks like, so all of it is.
            return _square(self.rows(), self.width // 2, self.height // 2, radius, " ")
        left, top, width, height = target.screen.map or (0, 0, self.width, self.height)
        rows = [row[left : left + width] for row in self.rows()[top : top + height]]
        for y, row in enumerate(rows):
            for glyph in target.glyphs.player:
                if (x := row.find(glyph)) >= 0:
                    return _square(rows, x, y, radius, target.glyphs.blocked[:1] or " ")
        return ""


def _square(rows: list[str], x: int, y: int, radius: int, outside: str) -> str:
    side, margin = 2 * radius + 1, outside * radius
    return "".join(
        (margin + rows[row] + margin)[x : x + side] if 0 <= row < len(rows) else outside * side
        for row in range(y - radius, y + radius + 1)
    )
