"""Lists every move that a player could make at a terminal, with a prior guess at its value."""

import functools
import re
import string
from random import Random
from typing import Callable

from ..model.keys import typing
from ..model.step import Steps, presses
from ..model.target import KeyMap, Keys

_ARROWS = ("Up", "Down", "Left", "Right")
_CONTROLS = (*string.ascii_uppercase, "Space", "Backslash", "BracketRight", "Shift+D6")
KEYS = (
    *typing("".join(map(chr, range(ord(" "), ord("~") + 1)))),
    *(f"Ctrl+{key}" for key in (*_CONTROLS, "Shift+Minus") if key not in ("I", "M")),
    *(*_ARROWS, "Enter", "Esc", "Tab", "Backspace"),
    *(f"F{number}" for number in range(1, 13)),
)
_SPELT_WITH = {"Shift+P": "F1", "Shift+Q": "F2", "Shift+R": "F3", "Shift+S": "F4"}  # As in ESC O P.
WAYS_ON = ("Enter", "Space", "Esc", "Y", "N")
_LIKELY = (*_ARROWS, *typing("hjklwasd"))
_COMMON_WORDS = "y n yes no help ? look north south east west up down in out take go".split()
_WORD = re.compile(r"[a-z]{2,12}")
MAX_WORDS = 2000


class Typist:
    """Makes up lines, from words that the game has shown."""

    def __init__(self, never: Keys) -> None:
        self._never = never
        self._words = list(_COMMON_WORDS)
        self._known = set(self._words)

    def read(self, text: str) -> int:
        """Returns how many of its words are new."""
        fresh = [
            word for word in dict.fromkeys(_WORD.findall(text.lower())) if word not in self._known
        ]
        self._known.update(fresh)
        self._words = (self._words + fresh)[-MAX_WORDS:]
        return len(fresh)

    def word(self, rng: Random) -> str:
        """Picks a word that the game has shown. Recent ones are likelier."""
        return self._words[-1 - int(len(self._words) * rng.random() ** 3)]

    def type(self, form: str, rng: Random) -> Steps:
        line = FORMS[form](self, rng)
        self._known.update(line.split())  # Their echo must not count as new.
        return presses((*(key for key in typing(line) if key not in self._never), "Enter"))


def _letter(rng: Random) -> str:
    return rng.choice(string.ascii_lowercase)


def _number(rng: Random) -> int:
    return rng.randrange(rng.choice((5, 10, 21, 400)))


# The forms of a line. They are named so that none is also a key.
FORMS: dict[str, Callable[[Typist, Random], str]] = {
    "a word": Typist.word,
    "a common word": lambda _, rng: rng.choice(_COMMON_WORDS),
    "two words": lambda typist, rng: f"{typist.word(rng)} {typist.word(rng)}",
    "a letter": lambda _, rng: _letter(rng),
    "a number": lambda _, rng: f"{_number(rng)}",
    "two numbers": lambda _, rng: f"{_number(rng)} {_number(rng)}",
    "a square": lambda _, rng: f"{_letter(rng)}{_number(rng)}",
    "a word and a number": lambda typist, rng: f"{typist.word(rng)} {_number(rng)}",
}


def barred(keys: KeyMap) -> Keys:
    """Lists the keys that no bot may press.

    They include saving and loading, since a bot would find the check's save in only one of two
    runs. They also include a function key that a terminal spells with a barred letter, since a
    game that knows no function keys would obey that letter.
    """
    needed = {*WAYS_ON, *_ARROWS, *keys.moves, *keys.extra, *keys.hold, *keys.restart}
    named = (*keys.never, *(key for key in (*keys.save, *keys.load) if key not in needed))
    spelt = (_SPELT_WITH[key] for key in named if key in _SPELT_WITH)
    return (*named, *(key for key in spelt if key not in needed))


@functools.cache
def priors(keys: KeyMap, lines: bool) -> dict[str, float]:
    """Guesses the value of each move, which is a key or a form of line, before any try."""
    if lines:
        guessed = {**dict.fromkeys((*FORMS, "Enter"), 0.3), "Ctrl+C": 0.0, "Ctrl+D": 0.0}
    else:
        guessed = {
            **dict.fromkeys((*KEYS, *FORMS), 0.1),
            **dict.fromkeys((*_LIKELY, *keys.moves, *keys.extra), 0.35),
            **dict.fromkeys((*WAYS_ON, *keys.dismiss, *keys.restart), 0.45),
        }
    unwanted = {*barred(keys), *(FORMS if "Enter" in keys.never else ())}
    return {move: worth for move, worth in guessed.items() if move not in unwanted}
