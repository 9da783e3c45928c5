"""Compares the lines that the two runs execute, in the step in which they part.

Coverage tells only when a line first runs. So a line counts if one run first reaches it in that
step, and the other has not reached it at all. It needs no debugger and no state.
"""

import contextlib
from dataclasses import replace
from pathlib import PurePath
from typing import Sequence

from ...drivers import coverage
from ...drivers.connection import Stopped
from ...model.bug import Bug
from ...model.code_map import LINES, CodeMap
from ...model.frames import Frame, innermost_own
from ...model.moment import START, Moment
from ...model.suspect import Suspect
from ...model.trial import Trial
from ...checks import CHECKS
from ...runs.judge import Judge
from ...support.errors import UserError
from . import quoting
from .prober import other_side


def code_of(judge: Judge) -> CodeMap | None:
    """Returns the game's lines, if they are known."""
    with judge.launcher() as launcher:
        code = coverage.code_map(launcher, judge.game)
    return code if code and code.unit == LINES else None


def lines_of(code: CodeMap, points: Sequence[int]) -> list[Frame]:
    """Returns those of the points that are in the game's own source, in their order."""
    lines = {
        point: (file.path, line)
        for file in code.files
        for point, line in enumerate(file.lines, file.first)
    }
    names = {point: function.name for function in code.functions for point in function.points}
    found = (Frame(names.get(point, ""), *lines[point]) for point in points if point in lines)
    return [frame for frame in found if innermost_own([frame])]


def reached_live(
    judge: Judge, code: CodeMap, trial: Trial, side: str, moment: Moment
) -> tuple[list[int], list[int]]:
    """Returns the points that a side first reaches before the moment's own step, and during it."""
    with judge.launcher() as plain:
        launcher = coverage.TrackedLauncher(plain, code)
        with judge.start(launcher, trial, side) as run:
            run.advance(moment.earlier)
            earlier = launcher.tracker.hits()
            run.advance(moment)
            return earlier, launcher.tracker.hits()[len(earlier) :]


def reached_in_playback(judge: Judge, code: CodeMap, trial: Trial) -> list[int]:
    with judge.launcher() as plain:
        launcher, live = coverage.TrackedLauncher(plain, code), judge.play(plain, trial, "a")
        if live.recording:
            judge.replay(launcher, trial, live)
        return launcher.tracker.hits()


def _one_sided(judge: Judge, code: CodeMap, bug: Bug) -> dict[str, list[Frame]]:
    """Returns the lines that only one side executes. A playback's steps cannot be told apart."""
    trial, live_sides = bug.trial, "a" if bug.trial.replayed else "ab"
    reached = {side: reached_live(judge, code, trial, side, bug.moment) for side in live_sides}
    if trial.replayed:
        reached["b"] = reached_in_playback(judge, code, trial), []
    found = {}
    for side in reversed(live_sides):
        earlier, during = reached[other_side(side)]
        shared = {*earlier, *during}
        if shared:  # A run that logged nothing has shown nothing.
            found[side] = lines_of(code, [own for own in reached[side][1] if own not in shared])
    return found


def _is_at(suspect: Suspect, line: Frame) -> bool:
    return suspect.line == line.line and PurePath(suspect.file).name == PurePath(line.file).name


def with_coverage(judge: Judge, bug: Bug, suspects: Sequence[Suspect]) -> list[Suspect]:
    """Adds to the evidence against the suspects. With no culprit, it adds where the runs part."""
    is_traced = any(suspect.why not in ("writes", "draws", "calls") for suspect in suspects)
    builds = any(CHECKS[name].effects(own).builds for _, name, own in bug.trial.settings())
    lines: dict[str, list[Frame]] = {}
    if not (is_traced or builds or bug.moment == START):
        with contextlib.suppress(Stopped, UserError):
            lines = _one_sided(judge, code, bug) if (code := code_of(judge)) else {}
    found = []
    for suspect in suspects:
        for side in lines:
            if any(_is_at(suspect, line) for line in lines[side]):
                more = f"Coverage shows that run {other_side(side)} has never reached this line."
                suspect = replace(suspect, evidence=f"{suspect.evidence} {more}".lstrip())
        found.append(suspect)
    # A menu, a load and a recorder are one-sided by design, so there a line alone is no evidence.
    is_fair = not (bug.trial.replayed or bug.moment.late)
    if is_fair and all(suspect.is_symptom for suspect in suspects):
        for side, own in lines.items():
            evidence = f"Only run {side} reaches it, in the step in which the runs part."
            found += [quoting.at(judge.game.target, line, "branches", evidence) for line in own[:1]]
    return found
