"""Shrinks a cause, and gathers all the evidence about it."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from .. import checks
from ..bug import Bug, Draw, Origin
from ..checks import CHECKS
from ..compare import Failure
from ..frames import Frame, culprit
from ..lab import Lab
from ..text import last_lines
from ..trial import Trial
from . import stills
from .cause import CERTAIN_RUNS, Cause, confirm, examine, lab_for, stray_draw
from .diff import representative
from .locate import Divergence, Microscope
from .shrink import Shrinker

MAX_DIFFERENCES = 40
DRAWS_BEFORE, DRAWS_AFTER = 3, 5
KEYS_TO_SURFACE = 4


@dataclass(frozen=True)
class Explanation:
    bug: Bug
    files: dict[str, bytes]  # Replays, states and logs, by their names in the failure folder.


def _shrunk(lab: Lab, cause: Cause, seconds: float) -> Cause:
    """The least trial that has the same cause."""
    bench, wanted = lab_for(lab, cause.failure.kind, cause.hits, cause.tries), cause.failure

    def same_symptom(trial: Trial) -> Failure | None:
        found = bench.judge(trial)
        if not found or (found.kind, found.side) != (wanted.kind, wanted.side):
            return None
        words = (re.sub(r"\d+", "", failure.summary).split(":")[0] for failure in (found, wanted))
        return found if found.kind == "desync" or next(words) == next(words) else None

    def same_cause(trial: Trial) -> Failure | None:
        found = same_symptom(trial)
        return found if found and examine(bench, trial, found).id == cause.id else None

    # The symptom is far quicker to test, and nearly always leads to the same cause.
    for fails in (same_symptom, same_cause):
        keys = lab.game.target.keys
        trial, failure = Shrinker(cause.trial, cause.failure, fails, keys, seconds).run()
        smaller = replace(examine(bench, trial, failure), hits=cause.hits, tries=cause.tries)
        if smaller.id == cause.id and (failure.kind != "hang" or lab.judge(trial)):
            return smaller
    return cause


def _rated(lab: Lab, cause: Cause) -> Cause:
    """A few failures in a row may be luck, and `repro` would then call the bug fixed too soon."""
    if cause.hits < cause.tries or cause.failure.kind == "hang":
        return cause
    _, hits, tries = confirm(lab, cause.trial, cause.failure.kind, CERTAIN_RUNS)
    return replace(cause, hits=max(1, hits), tries=tries)


def _site(cause: Cause) -> Frame | None:
    # An assertion stands where something went wrong; a checker of invariants runs afterwards.
    asserted = any("assert" in frame.function for frame in cause.stack)
    aborted = any("abort" in frame.function for frame in cause.stack)
    checker = cause.failure.kind == "invariant" and aborted and not asserted
    return None if checker else culprit(cause.stack)


def _pinned(trial: Trial) -> Trial:
    for name, setting in trial.b.items():
        if name not in trial.a and (pin := CHECKS[name].pin(setting)):
            trial = trial.with_setting("a", name, pin)
    return trial


def _draws(draws: list[Any] | None, first: int) -> list[Draw]:
    return [
        Draw(str(d.get("function")), str(d.get("file")), int(d.get("line", 0)), str(d.get("value")))
        for d in (draws or [])[max(0, first - DRAWS_BEFORE) : first + DRAWS_AFTER]
    ]


def _plays_aside(trial: Trial, point: int) -> bool:
    """Whether a variation plays turns of its own at the point. Their draws are nobody's fault."""
    return bool(point & 1) and any(
        point // 2 in setting.events and not CHECKS[n].cosmetic and CHECKS[n].extra_keys(setting)
        for side in (trial.a, trial.b)
        for n, setting in side.items()
    )


def _with_surfaced(lab: Lab, bug: Bug, whole: Trial) -> Bug:
    """Adds the first fields in which a difference shows that the dumps lack, or undo."""
    count = bug.point // 2
    keys = (bug.trial.keys + whole.keys[len(bug.trial.keys) :])[: count + KEYS_TO_SURFACE]
    with lab.launcher() as launcher:
        microscope = Microscope(lab, launcher, replace(bug.trial, keys=keys))
        for later in range(count + 1, len(keys) + 1):
            if (seen := microscope.at(2 * later)).fields and not seen.hidden:
                return replace(
                    bug,
                    summary=f"{bug.summary}; the dumps agree until key {later}",
                    differences=representative(seen.fields, MAX_DIFFERENCES),
                    difference_count=len(seen.fields),
                )
    return bug


def _with_divergence(bug: Bug, seen: Divergence) -> Bug:
    turn = (seen.a.look or {}).get("turn")
    bug = replace(
        bug,
        point=seen.point,
        turn=turn if type(turn) is int else bug.turn,
        differences=representative(seen.fields, MAX_DIFFERENCES),
        difference_count=len(seen.fields),
    )
    if (first := seen.first_differing_draw()) is None or _plays_aside(bug.trial, seen.point):
        return bug
    skipped = max(0, first - DRAWS_BEFORE)
    stray = stray_draw(bug.trial, seen)
    a, b = _draws(seen.a.draws, first), _draws(seen.b.draws, first)
    index = first - skipped
    draw = _draws([stray], 0)[0] if stray else (b[index:] or a[index:])[0]
    site = Frame(draw.function, draw.file, draw.line)
    return replace(bug, draws_a=a, draws_b=b, draws_skipped=skipped, first_draw=index, site=site)


def _evidence(lab: Lab, name: str, trial: Trial, failure: Failure) -> dict[str, bytes]:
    files = {}
    with lab.launcher() as launcher:
        outcome = lab.perform(launcher, trial)
        recording = outcome.a.replay
        if recording and recording.is_file():
            files[f"{name}.replay"] = recording.read_bytes()
    logs = {"a": outcome.a.log, "b": outcome.b.log if outcome.b else ""}
    if failure.kind != "desync":
        logs[failure.side] = failure.details
    return {**files, **{f"{side}.log": log.encode() for side, log in logs.items()}}


def _lasts(lab: Lab, cause: Cause, whole: Trial) -> bool | None:
    if not cause.divergence:
        return None
    with lab.launcher() as launcher:
        longer = replace(cause.trial, keys=whole.keys)
        return Microscope(lab, launcher, longer).lasts(cause.divergence.point)


def explain(
    lab: Lab, cause: Cause, whole: Trial, blamed: list[str], origin: Origin, seconds: float
) -> Explanation:
    """`whole` is the case as it was first played."""
    small = _rated(lab, _shrunk(lab, cause, seconds)) if cause.hits else cause
    bench = lab_for(lab, cause.failure.kind, small.hits, small.tries)
    trial, failure = small.trial, small.failure
    summary = failure.summary
    if failure.kind == "hang":  # Its own summary holds the short limit of the reruns.
        summary = "the game stops answering" if failure.summary.startswith("no reply") else summary
    bug = Bug(
        id=cause.id,
        signature=list(cause.signature),
        kind=failure.kind,
        checks=blamed,
        summary=summary,
        details=last_lines(failure.details, 30),
        trial=_pinned(trial),
        original=_pinned(cause.trial),
        keys=checks.length(trial),
        side=failure.side,
        point=failure.point,
        turn=failure.turn,
        hits=small.hits,
        tries=small.tries,
        origin=origin,
        lasts=_lasts(bench, cause, whole),
        site=_site(small),
        stack=small.stack,
    )
    files = {
        **_evidence(bench, "original", cause.trial, cause.failure),
        **_evidence(bench, "shrunk", trial, failure),
    }
    if small.divergence:
        bug = _with_divergence(bug, small.divergence)
        if small.divergence.hidden:
            bug = _with_surfaced(bench, bug, whole)
        for side, snapshot in (("a", small.divergence.a), ("b", small.divergence.b)):
            if state := snapshot.state or snapshot.look:
                files[f"{side}.state.json"] = json.dumps(state, indent=1).encode()
    # A game that has stopped draws nothing, so its pictures end just before.
    shown = trial if failure.kind == "desync" else replace(trial, replayed=False)
    with bench.launcher() as launcher:
        focus = bug.point if failure.kind == "desync" else max(0, bug.point - 1)
        microscope = Microscope(bench, launcher, shown, until=None if small.divergence else focus)
        return Explanation(replace(bug, stills=stills.take(microscope, shown, focus)), files)
