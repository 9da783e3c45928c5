"""Reads keys from standard input, which is a terminal or a pipe, and names them as chords."""

import contextlib
import os
import re
import select
import sys
import termios
import time
import tty
from typing import Iterator

from ...model.keys import canonical, typing

ESCAPE_SECONDS = 0.03  # The rest of an arrow's bytes follow its Esc within this time.

_SEQUENCE = re.compile(r"\x1b(?:\[\[?|O)(\d*)(?:;(\d+))?[;\d]*([@-~])")
_UNFINISHED = re.compile(r"\x1b(\[\[?[;\d]*|O)?")
_BY_LETTER = {
    **{"A": "Up", "B": "Down", "C": "Right", "D": "Left", "P": "F1", "Q": "F2", "R": "F3"},
    **{"S": "F4", "H": "NumPad7", "F": "NumPad1", "E": "NumPad5", "Z": "Shift+Tab"},
}
_BY_NUMBER = {
    **{f"{n}": f"F{key}" for key, n in enumerate((*range(11, 16), *range(17, 22), 23, 24), 1)},
    **{"1": "NumPad7", "4": "NumPad1", "5": "NumPad9", "6": "NumPad3"},
}
_NAMED = {"\r": "Enter", "\n": "Enter", "\t": "Tab", "\x1b": "Esc", "\x7f": "Backspace"}
_INTERRUPT = "Ctrl+C"


def _of_character(character: str) -> str:
    """Returns "" for a character that is on no key of a US keyboard."""
    if character in _NAMED or not character.isascii():
        return _NAMED.get(character, "")
    if character >= " ":
        return typing(character)[0]
    base = " " if character == "\0" else chr(ord(character) + ord("@")).lower()
    return canonical(f"Ctrl+{typing(base)[0]}")


def _of_sequence(number: str, modifiers: str | None, letter: str) -> str:
    key = _BY_NUMBER.get(number) if letter == "~" else _BY_LETTER.get(letter)
    bits = int(modifiers or 1) - 1
    held = [name for bit, name in enumerate(("Shift", "Alt", "Ctrl")) if bits >> bit & 1]
    return canonical("+".join([*held, key])) if key else ""


def first_key(text: str, has_alt: bool) -> tuple[str, str]:
    """Returns the first key, or "" if the protocol has none such, and the rest of the text."""
    if match := _SEQUENCE.match(text):
        return _of_sequence(*match.groups()), text[match.end() :]
    if has_alt and re.match(r"\x1b[ -~]", text):
        return canonical(f"Alt+{_of_character(text[1])}"), text[2:]
    return _of_character(text[0]), text[1 + text.startswith("\r\n") :]


class Keyboard:
    def __init__(self) -> None:
        self.is_terminal = bool(sys.stdin and sys.stdin.isatty())
        self.has_ended = not sys.stdin  # No more keys will come.
        self._unread = ""

    def _fill(self, seconds: float | None) -> bool:
        if not select.select([sys.stdin], [], [], seconds)[0]:
            return False
        data = b""
        with contextlib.suppress(OSError):  # The terminal has been closed.
            data = os.read(sys.stdin.fileno(), 4096)
        self._unread += data.decode("latin-1")
        self.has_ended = not self._unread
        return bool(data)

    def read(self, seconds: float | None = None) -> str | None:
        """Returns None if no key comes in time. Ctrl+C raises KeyboardInterrupt, in its turn."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while not self.has_ended:
            left = None if deadline is None else max(0.0, deadline - time.monotonic())
            if not (self._unread or self._fill(left)):
                break
            while _UNFINISHED.fullmatch(self._unread) and self._fill(ESCAPE_SECONDS):
                continue
            # A script that sends Esc and then a letter means two keys.
            key, self._unread = first_key(self._unread, self.is_terminal)
            if key == _INTERRUPT:
                raise KeyboardInterrupt
            if key:
                return key
        return None


@contextlib.contextmanager
def open_keyboard() -> Iterator[Keyboard]:
    """A terminal passes on every key at once, even Ctrl+S and Ctrl+Z, until the block ends."""
    keyboard = Keyboard()
    if not keyboard.is_terminal:
        yield keyboard
        return
    saved, modes = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    modes[tty.IFLAG] &= ~(termios.IXON | termios.ICRNL)
    modes[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.ISIG | termios.IEXTEN)
    modes[tty.CC][termios.VMIN], modes[tty.CC][termios.VTIME] = 1, 0
    termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
    try:
        yield keyboard
    finally:
        with contextlib.suppress(termios.error):  # Keys that are left must not reach the shell.
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, saved)
