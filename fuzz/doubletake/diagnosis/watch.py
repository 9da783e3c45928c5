"""`repro --watch`: steps through the failing run in the terminal."""

import contextlib
import os
import select
import sys
import termios
import tty
from typing import Iterator

from ..bug import Bug
from ..console import console, say
from ..lab import Lab
from ..reports import words
from ..reports.terminal import print_labelled, print_still
from .locate import Microscope
from .stills import still_of

PLAY_SECONDS = 0.25
STEPS = {"\x1b[C": 1, "\x1bOC": 1, "l": 1, "\x1b[D": -1, "\x1bOD": -1, "h": -1, "g": -(10**9)}
HINT = "Left/Right step   Space play/pause   g start   q quit"


@contextlib.contextmanager
def _single_keys() -> Iterator[None]:
    saved = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, saved)


def _read_key(seconds: float | None) -> str | None:
    if not select.select([sys.stdin], [], [], seconds)[0]:
        return None
    first = os.read(sys.stdin.fileno(), 1)
    if first == b"\x1b" and select.select([sys.stdin], [], [], 0.05)[0]:
        first += os.read(sys.stdin.fileno(), 2)
    return first.decode(errors="replace") or "q"


def _draw(bug: Bug, microscope: Microscope, index: int, sides: str, state: str) -> None:
    point = microscope.points[index]
    still = still_of(bug.trial, microscope.at(point))
    ahead = sum(point < later <= bug.point for later in microscope.points)
    where = {0: "at the failure" if point == bug.point else "past the failure"}.get(
        ahead, "just before the failure" if ahead == 1 else f"{ahead} steps before the failure"
    )
    keys = [f"[{key}]" if n == point // 2 else key for n, key in enumerate(bug.trial.keys, 1)]
    lines = [(f"Run {side}", words.side(bug, side)) for side in sides]
    lines.append(("Keys", " ".join(keys[max(0, point // 2 - 8) :][:16]) or "none"))
    lines += [("Differs", words.difference(found)) for found in still.differences[:3]]
    console.clear()
    say(f"{bug.id}: {state} {where}, after {still.label}", "bold")
    used = print_labelled(lines)
    print_still(still, sides, max(5, console.height - used - 4))


def run(lab: Lab, bug: Bug, side: str | None) -> None:
    sides = side or ("ab" if bug.side == "b" else "a")
    with lab.launcher() as launcher:
        microscope = Microscope(lab.suited_to(bug.kind), launcher, bug.trial)
        last = len(microscope.points) - 1
        index = max(0, sum(point < bug.point for point in microscope.points) - 1)
        if not (sys.stdin.isatty() and console.is_terminal):
            _draw(bug, microscope, index, sides, "paused")
            return
        playing = False
        with _single_keys(), console.screen():
            while True:
                _draw(bug, microscope, index, sides, "playing" if playing else "paused")
                say(HINT, "dim")
                key = _read_key(PLAY_SECONDS if playing else None)
                if key in ("q", "Q", "\x1b"):
                    return
                index = max(0, min(last, index + (1 if key is None else STEPS.get(key, 0))))
                playing = index < last and (playing if key is None else key == " " and not playing)
