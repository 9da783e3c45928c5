"""Tells whether the search got into a terminal game, or only stood at a question or in a menu.

A question echoes what is typed, and a menu has few screens. So this counts the distinct screens
that keys brought about, leaving out the echo and whatever moves by itself.
"""

import string
from collections import Counter
from typing import Callable, Sequence

from ..model.keys import typed_by
from ..model.step import Press, Steps, press

# A menu shows one screen for each entry, and a few behind them. The smallest of Debian's terminal
# games show these many within their first hundred keys.
ENOUGH_SCREENS = 16
ENOUGH_ANSWERS = 5  # To lines. A question has about three: for a wrong line, an empty one and help.
IDLE_LOOKS = 30
FIRST_LOOKS = 100  # It takes about so many to learn which rows echo.
ECHOES = 3  # A row echoes if it has shown the last key this often, and in half of its changes.
MOST_ECHO_ROWS = 2  # A prompt and a message. A game may well be about typing into more.

Rows = Sequence[str]


class SignsOfPlay:
    """`left_alone` gives the screen after that many idle keys, for a game that moves by itself."""

    def __init__(self, left_alone: Callable[[int], Rows] | None = None) -> None:
        self._left_alone = left_alone
        self._before: Rows = ()
        self._typed_before = ""
        self._was_plain = False  # The last move was a whole line of printable keys.
        self._looks = 0
        self._screens: set[tuple[str, ...]] = set()
        self._answers: set[frozenset[str]] = set()
        # By the row's number: how often it changed, and how often to show the last key.
        self._changes: Counter[int] = Counter()
        self._echoes: Counter[int] = Counter()

    @property
    def are_certain(self) -> bool:
        """Says whether enough was seen, so that the search can stop looking at every screen."""
        has_learnt = self._looks >= FIRST_LOOKS or len(self._answers) >= ENOUGH_ANSWERS
        return has_learnt and self.are_enough

    @property
    def are_enough(self) -> bool:
        if len(self._answers) >= ENOUGH_ANSWERS:
            return True
        if len(self._screens) < ENOUGH_SCREENS:
            return False
        echoing = {
            y
            for y, count in self._echoes.most_common(MOST_ECHO_ROWS)
            if count >= max(ECHOES, self._changes[y] / 2)
        }
        hidden = echoing | self._animated_rows()
        screens = {
            tuple(row for y, row in enumerate(screen) if y not in hidden)
            for screen in self._screens
        }
        return len(screens) >= ENOUGH_SCREENS

    def _animated_rows(self) -> set[int]:
        """Finds a row or two that keep moving beside a still page, such as a menu's animation."""
        if not self._left_alone:
            return set()
        idle = [self._left_alone(depth) for depth in range(1, IDLE_LOOKS)]
        rows = [{*versions} for versions in zip(*idle)]
        moving = {y for y, versions in enumerate(rows) if len(versions) > IDLE_LOOKS / 3}
        still = [versions for versions in rows if len(versions) == 1 and "".join(versions).strip()]
        return moving if len(moving) <= MOST_ECHO_ROWS < len(still) else set()

    def start_from(self, rows: Rows, depth: int) -> None:
        """Notes the screen of a game that has just begun, or was put back to another position."""
        self._before, self._typed_before = self._without_idle_motion(rows, depth), ""
        self._was_plain = not depth

    def _without_idle_motion(self, rows: Rows, depth: int) -> Rows:
        if self._left_alone and (idle := self._left_alone(depth)):
            return [_without(row, idle_row) for row, idle_row in zip(rows, idle)]
        return rows

    def note(self, rows: Rows, steps: Steps, depth: int, is_line: bool) -> None:
        """`rows` are on screen after `steps`, which end a route of `depth` steps."""
        rows = self._without_idle_motion(rows, depth)
        keys = [typed_by(step.key) for step in steps if isinstance(step, Press)]
        typed = "".join(keys)
        before, self._before = self._before, rows
        recent, self._typed_before = self._typed_before + typed, typed
        # A row that was on screen before may only have scrolled.
        news = [row.split() for row in rows if row not in before]
        answer = {" ".join(w for w in words if not _is_echo(w, recent)) for words in news} - {""}
        is_plain = all(keys[:-1])  # Control keys leave their own traces, also in the next line.
        was_plain, self._was_plain = self._was_plain, is_plain and steps[-1:] == (press("Enter"),)
        if is_line and was_plain and self._was_plain:
            self._note_answer(frozenset(answer))
        elif answer and not is_line:
            self._looks += 1
            self._screens.add(tuple(rows))
            self._note_echoes(before, rows, keys[-1] if keys else "")

    def _note_answer(self, said: frozenset[str]) -> None:
        """Counts an answer, unless it is only a part of another."""
        if said and not any(_is_part_of(said, earlier) for earlier in self._answers):
            self._answers = {said, *(old for old in self._answers if not _is_part_of(old, said))}

    def _note_echoes(self, before: Rows, rows: Rows, key: str) -> None:
        for y, (old, new) in enumerate(zip(before, rows)):
            if key.strip() and old != new:
                self._changes[y] += 1
                self._echoes[y] += any(now == key != was for was, now in zip(old, new))


def _is_part_of(answer: frozenset[str], other: frozenset[str]) -> bool:
    """Compares loosely, since a line loses any word that looks like the echo of a typed one."""

    def is_within(line: str, longer: str) -> bool:
        words = iter(longer.split())
        return all(word in words for word in line.split())

    return all(any(is_within(line, longer) for longer in other) for line in answer)


def _is_echo(word: str, typed: str) -> bool:
    """Says whether `word` was typed. A lone sign, such as @, can only echo the very last key."""
    letters = word.strip(string.punctuation)
    return letters in typed if letters else typed.endswith(word)


def _without(row: str, idle_row: str) -> str:
    return "".join(" " if ours == theirs else ours for ours, theirs in zip(row, idle_row))
