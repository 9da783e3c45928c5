"""Lets a person play, pause and step through a run in the terminal."""

from typing import Callable

from .keyboard import open_keyboard

HINT = "q quit  Space play/pause  Left/Right step  +/- speed  g/G start/end"
SLOWEST, FASTEST = 1 / 8, 256

_FAR = 10**9
_MOVES = {"Right": 1, "L": 1, "Left": -1, "H": -1, "G": -_FAR, "Shift+G": _FAR}
_SPEEDS = {"Shift+Equal": 2.0, "Equal": 2.0, "Minus": 0.5}
_SHORTEST_WAIT = 1 / 30  # Seconds. At a higher speed, some steps are not shown.


def browse(
    show: Callable[[int, str], None],
    last: int,
    index: int,
    seconds_of: Callable[[int], float],
    speed: float = 1.0,
    playing: bool = False,
) -> None:
    """Calls `show` with an index from 0 to `last`, and "playing" or "paused", until they quit.

    `seconds_of` says how long the step after an index takes.
    """
    with open_keyboard() as keyboard:
        while not keyboard.has_ended:
            playing = playing and index < last
            state = "playing" if speed == 1 else f"playing at {speed:g}x"
            show(index, state if playing else "paused")
            following, seconds = index, 0.0
            while following < last and seconds < _SHORTEST_WAIT:
                following, seconds = following + 1, seconds + seconds_of(following) / speed
            key = keyboard.read(seconds if playing else None)
            if key in ("Q", "Shift+Q", "Esc"):
                return
            if key is None:
                index = following
            elif key in _SPEEDS:
                speed = max(SLOWEST, min(FASTEST, speed * _SPEEDS[key]))
            else:
                index = max(0, min(last, index + _MOVES.get(key, 0)))
                playing = key == "Space" and not playing
