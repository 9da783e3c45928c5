"""`repro --watch`: steps through the failing run in the terminal."""

import contextlib
import os
import select
import sys
import termios
import tty
from typing import Iterator

from ..diagnosis import screenshots
from ..diagnosis.locate import Locator
from ..model.bug import Bug
from ..model.outcome import DIFFERENCES
from ..model.script import spell_step
from ..model.target import Target
from ..reports import facts, words
from ..reports.terminal import print_labelled, print_screenshot
from ..support.console import console, say
from ..trials.judge import Judge
from . import window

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


def _draw(bug: Bug, locator: Locator, target: Target, index: int, sides: str, state: str) -> None:
    moment = locator.moments[index]
    shot = screenshots.at(locator, moment, target)
    ahead = sum(moment < later <= bug.moment for later in locator.moments)
    where = {0: "at the failure" if moment == bug.moment else "past the failure"}.get(
        ahead, "just before the failure" if ahead == 1 else f"{ahead} steps before the failure"
    )
    spelt = enumerate(map(spell_step, bug.trial.steps), 1)
    keys = [f"[{key}]" if n == moment.steps else key for n, key in spelt]
    lines = [(f"Run {side}", facts.side(bug, side)) for side in sides]
    lines.append(("Keys", " ".join(keys[max(0, moment.steps - 8) :][:16]) or "none"))
    lines += [("Differs", words.difference(found)) for found in shot.differences[:3]]
    if bug.kind not in DIFFERENCES and moment >= bug.moment:
        lines.append(("Stopped", bug.summary))
    console.clear()
    say(f"{bug.id}: {state} {where}, after {shot.label}", "bold")
    used = print_labelled(lines)
    print_screenshot(shot, sides, max(5, console.height - used - 4), target.screen.masks)


def run(judge: Judge, bug: Bug, side: str | None) -> None:
    if judge.game.real_time and judge.game.can("pixels"):
        if opened := window.open_window(bug, side or "a"):
            return window.play(judge, bug, side or "a", opened)
    sides, target = side or ("ab" if bug.side == "b" else "a"), judge.game.target
    with judge.launcher() as launcher:
        locator = Locator(judge.suited_to(bug.kind), launcher, bug.trial)
        last = len(locator.moments) - 1
        index = max(0, sum(moment < bug.moment for moment in locator.moments) - 1)
        if not (sys.stdin.isatty() and console.is_terminal):
            _draw(bug, locator, target, index, sides, "paused")
            return
        playing = False
        with _single_keys(), console.screen():
            while True:
                _draw(bug, locator, target, index, sides, "playing" if playing else "paused")
                say(HINT, "dim")
                key = _read_key(PLAY_SECONDS if playing else None)
                if key in ("q", "Q", "\x1b"):
                    return
                index = max(0, min(last, index + (1 if key is None else STEPS.get(key, 0))))
                playing = index < last and (playing if key is None else key == " " and not playing)
