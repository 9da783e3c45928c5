"""Tells whether the scout got into a terminal game, or only stood at a question or in a menu.

A question echoes what is typed, and a menu has few screens. So this counts the distinct screens
that keys brought about, leaving out the echo and whatever moves by itself.
"""

from typing import Callable, Sequence

from ..model.keys import typed_by
from ..model.step import Press, Steps

# A menu shows one screen for each entry, and a few behind them. The smallest of Debian's terminal
# games show these many within their first hundred keys.
ENOUGH_SCREENS = 16
ENOUGH_ANSWERS = 5  # To lines. A question has about three: for a wrong line, an empty one and help.

Rows = Sequence[str]


class SignsOfPlay:
    """`left_alone` gives the screen after that many idle keys, for a game that moves by itself."""

    def __init__(self, left_alone: Callable[[int], Rows] | None = None) -> None:
        self._left_alone = left_alone
        self._before: Rows | None = None
        self._screens: set[tuple[str, ...]] = set()
        self._answers: set[tuple[str, ...]] = set()

    @property
    def are_enough(self) -> bool:
        return len(self._screens) >= ENOUGH_SCREENS or len(self._answers) >= ENOUGH_ANSWERS

    def forget_screen(self) -> None:
        """For a game that has been put back to another place."""
        self._before = None

    def note(self, rows: Rows, steps: Steps, depth: int, is_line: bool) -> None:
        """`rows` are on screen after `steps`, which end a route of `depth` steps."""
        if self._left_alone and (idle := self._left_alone(depth)):
            rows = [_without(row, idle_row) for row, idle_row in zip(rows, idle)]
        rows = [row.rstrip() for row in rows]
        before, self._before = self._before, rows
        if before is None:
            return
        typed = "".join(typed_by(step.key) for step in steps if isinstance(step, Press))
        news = {row: _news_in(row, before, typed) for row in rows if row not in before}
        if not any(news.values()):
            return
        if is_line:
            self._answers.add(tuple(filter(None, news.values())))
        else:
            self._screens.add(tuple(news.get(row, row) for row in rows))


def _without(row: str, idle_row: str) -> str:
    return "".join(" " if ours == theirs else ours for ours, theirs in zip(row, idle_row))


def _news_in(row: str, before: Rows, typed: str) -> str:
    """What is left of a row once the echo of `typed` is taken out."""
    if any(old.startswith(row) for old in before if old):  # Something was rubbed out.
        return ""
    start = max((old for old in before if row.startswith(old)), key=len, default="")
    rest = row[len(start) :]
    if set(rest) <= {*typed, " "} and start:
        return ""
    head, found, tail = rest.rpartition(typed.strip() or "\n")
    return (head + tail if found else rest).rstrip()
