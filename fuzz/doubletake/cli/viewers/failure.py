"""`repro --watch`: shows the failing run.

A game that shows pixels in real time is played in a window, at its own speed. Any other game, and
one for which no window can be opened, is shown in the terminal, step by step.
"""

import contextlib
import sys

from ...diagnosis import screenshots
from ...diagnosis.locate import Locator
from ...drivers.session import Session
from ...model.bug import Bug
from ...model.capture import Captures
from ...model.moment import Moment
from ...model.outcome import DIFFERENCES
from ...model.script import spell_step
from ...model.ticks import SECONDS_PER_FRAME, count_ticks
from ...reports import facts, words
from ...reports.terminal import print_labelled, print_screenshot
from ...runs.judge import Judge
from ...support.console import console, say
from .browser import HINT, browse
from .pace import Pace
from .window import Closed, Frame, Viewer, open_window

SECONDS_PER_STEP = 0.25  # Chosen by judgement, for the viewer's comfort.


def _where(bug: Bug, locator: Locator, moment: Moment) -> str:
    ahead = sum(moment < later <= bug.moment for later in locator.moments)
    if not ahead:
        return "at the failure" if moment == bug.moment else "past the failure"
    return "just before the failure" if ahead == 1 else f"{ahead} steps before the failure"


def _print(bug: Bug, locator: Locator, moment: Moment, sides: str, state: str) -> None:
    shot = screenshots.at(locator, moment)
    spelt = enumerate(map(spell_step, bug.trial.steps), 1)
    steps = [f"[{step}]" if n == moment.steps else step for n, step in spelt]
    lines = [(f"Run {side}", facts.side(bug, side)) for side in sides]
    lines.append(("Keys", " ".join(steps[max(0, moment.steps - 8) :][:16]) or "none"))
    lines += [("Differs", words.difference(found)) for found in shot.differences[:3]]
    if bug.kind not in DIFFERENCES and moment >= bug.moment:
        lines.append(("Stopped", bug.summary))
    console.clear()
    say(f"{bug.id}: {state} {_where(bug, locator, moment)}, after {shot.label}", "bold")
    height = max(5, console.height - print_labelled(lines) - 4)
    print_screenshot(shot, sides, height, locator.game.target.screen.masks)


def _show_in_terminal(bug: Bug, locator: Locator, sides: str) -> None:
    """Starts just before the failure. Without a terminal, it prints only that moment."""
    moments = locator.moments
    index = max(0, sum(moment < bug.moment for moment in moments) - 1)
    if not (sys.stdin.isatty() and console.is_terminal):
        return _print(bug, locator, moments[index], sides, "paused")

    def show(index: int, state: str) -> None:
        _print(bug, locator, moments[index], sides, state)
        say(HINT, "dim")

    with console.screen():
        browse(show, len(moments) - 1, index, lambda _: SECONDS_PER_STEP)


def _title(bug: Bug, side: str, tick: int) -> str:
    title = f"doubletake {bug.id}, run {side}: tick {tick}"
    if bug.tick is None or tick < bug.tick:
        return title
    return title + (", the failure" if tick == bug.tick else ", past the failure")


def _show_in_window(bug: Bug, locator: Locator, side: str, viewer: Viewer, timed: Captures) -> None:
    """Plays to just past the failure. Until near it, a picture that comes late is left out."""
    failure = count_ticks(bug.trial.steps) if bug.tick is None else bug.tick
    last, pace = failure + screenshots.TICKS_AROUND, Pace()

    def show(session: Session) -> None:
        tick = session.ticks
        seconds = timed[tick].ms / 1000 if tick < len(timed) else tick * SECONDS_PER_FRAME
        if pace.wait_for(seconds) or tick >= failure - screenshots.TICKS_AROUND:
            viewer.show(Frame(_title(bug, side, tick), seconds, session.image()))

    with contextlib.suppress(Closed):
        locator.observe(side, range(last + 1), show)
        say(f"Played run {side} to tick {last}, just past the failure.")
        if sys.stdin.isatty():
            viewer.stay_open()


def show(judge: Judge, bug: Bug, side: str | None) -> None:
    trial = bug.trial
    window = open_window() if judge.game.shows_moving_pictures else None
    with judge.launcher() as launcher:
        locator = Locator(judge.suited_to(bug.kind), launcher, trial)
        if not window:
            return _show_in_terminal(bug, locator, side or ("ab" if bug.side == "b" else "a"))
        if not side or (trial.replayed and not locator.alignment):  # Its playback is not seen.
            side = "a"
        live = locator.recorded or judge.play(launcher, trial, side)
        _show_in_window(bug, locator, side, Viewer(window), live.captures)
