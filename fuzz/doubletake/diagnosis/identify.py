"""Gives a reduced failure its signature, so that one bug is one row however it showed itself.

A symptom is no good as a name: one bug shows at any turn, in any field, under several checks.
What holds still is which variations the failure needs, and, where the evidence is direct, the
field, random draw or function at its origin.
"""

import contextlib
import re
from dataclasses import replace
from typing import Any, Sequence

from .. import checks
from ..checks import CHECKS
from ..checks.chance import usual_signature
from ..model import frames
from ..model.cause import Cause, first_parts
from ..model.divergence import Divergence
from ..model.frames import Frame
from ..model.identity import Signature
from ..model.moment import START, Moment
from ..model.outcome import VISUAL, Failure
from ..model.step import presses
from ..model.target import Target
from ..model.trial import Setting, Trial
from ..support.text import last_lines, without_numbers
from ..runs.judge import Judge
from .locate import Locator
from .stack import stack_of

# These are chosen by judgement.
GENERATOR_DIGITS = 8  # A value as long as this may well be the state of an RNG.
# An extra draw was undone if this many draws agree within that many further steps.
AGREEING_DRAWS, STEPS_TO_DRAW = 6, 4
_COMPLAINT = re.compile(r"error|fail|fatal|panic|abort|assert|exception|cannot|invalid", re.I)


def stray_draw(trial: Trial, divergence: Divergence) -> Any:
    """Returns the draw that only one side made, if that is all that went wrong."""
    index = divergence.first_differing_draw()
    cosmetic = all(CHECKS[name].cosmetic for name in trial.checks)
    if index is None or len(divergence.sections) > 1 or not cosmetic:
        return None
    return max(divergence.a.draws or [], divergence.b.draws or [], key=len)[index]


def _was_undone(judge: Judge, trial: Trial, seen: Divergence) -> bool:
    """Whether the next draws agree, as when a game predicts and then puts its RNG back."""
    if any(len(text) >= GENERATOR_DIGITS for own in seen.fields for text in (own.a, own.b)):
        return False
    count, moves = seen.moment.steps, presses(judge.game.target.keys.moves)
    longer = replace(trial, steps=trial.steps + moves * STEPS_TO_DRAW)
    agreed = 0
    with judge.launcher() as launcher:
        locator = Locator(judge, launcher, longer)
        for later in range(count + 1, min(count + STEPS_TO_DRAW, len(longer.steps)) + 1):
            following = locator.at(Moment(later))
            for a, b in zip(following.a.draws or (), following.b.draws or ()):
                if a != b:
                    return False
                agreed += 1
                if agreed == AGREEING_DRAWS:
                    return True
    return False


def vague_signature(trial: Trial) -> Signature:
    """Returns the signature of a desync of which only the variation that it needs is known."""
    if source := checks.isolated_source(trial):
        return "desync", *source.signature(trial.b.get(source.check, Setting()))
    needs = {
        f"{name} {CHECKS[name].effects(setting).facet}".strip()
        for _, name, setting in checks.at_fault(trial).settings()
    }
    return usual_signature(("desync", *sorted(needs)))


def _bad_start(judge: Judge, trial: Trial, divergence: Divergence) -> str:
    """A recording may be wrong before any step. That shows in many ways, so it gets one name."""
    if not trial.replayed or trial.checks or (divergence.moment != START and divergence.fields):
        return ""
    if judge.failure(replace(trial, steps=(), cheat=False)):
        return "start"
    return "start with cheats" if trial.cheat and judge.failure(replace(trial, steps=())) else ""


def _born_in(trial: Trial, divergence: Divergence) -> str:
    """Returns the field that the variation itself changed, if that tells one bug from another."""
    named = [own.names_field for own in checks.effects(checks.at_fault(trial))]
    return divergence.field_at_birth if any(named) or not named else ""


def _desync(judge: Judge, trial: Trial, failure: Failure) -> Cause:
    with judge.launcher() as launcher:
        divergence = Locator(judge, launcher, trial).locate(failure.moment)
    if stray_draw(trial, divergence) and _was_undone(judge, trial, divergence):
        divergence = replace(divergence, b=replace(divergence.b, draws=None))
    vague = vague_signature(trial)
    if not checks.isolated_source(trial):
        if draw := stray_draw(trial, divergence):
            signature = "desync", "draw", str(draw.get("function"))
            return Cause(trial, failure, signature, divergence=divergence)
        if origin := _bad_start(judge, trial, divergence) or _born_in(trial, divergence):
            return Cause(trial, failure, (*vague, origin), divergence=divergence)
    return Cause(trial, failure, vague, False, first_parts(divergence), divergence=divergence)


def places_of_stop(site: Frame | None, log: str, stack: Sequence[Frame]) -> frozenset[str]:
    """Returns what tells two stops with one signature apart: a line, an address or last words."""
    if site:
        return frozenset([f"{site.file.rpartition('/')[2]}:{site.line}"])
    if stripped := [frame.function for frame in stack if "+0x" in frame.function]:
        return frozenset(stripped[:1])
    said = re.sub(r"\S*/\S*|'[^']*'|\"[^\"]*\"", "", without_numbers(last_lines(log, 1)))
    return frozenset([said] if _COMPLAINT.search(said) else [])


def _quoted(target: Target, frame: Frame) -> Frame:
    """Adds the line's text, by which a kept crash is known again when the line has moved."""
    for folder in (target.root, target.tree):
        with contextlib.suppress(OSError):
            source = (folder / frame.file).read_text(errors="replace")
            return replace(frame, statement=frames.statement_at(source, frame.line, frame.line))
    return frame


def identify(judge: Judge, trial: Trial, failure: Failure) -> Cause:
    """Locates the failure, and gives it the signature that follows from that."""
    if failure.kind == "desync":
        return _desync(judge, trial, failure)
    if failure.kind == VISUAL:
        return Cause(trial, failure, (VISUAL, *vague_signature(trial)[1:]), exact=False)
    stack = stack_of(judge, trial, failure)
    if failure.kind == "invariant":
        words = without_numbers(failure.summary.split(":")[0])
        return Cause(trial, failure, ("invariant", words), stack=stack)
    # A sanitizer stops the same bug that would otherwise crash.
    kind, frame = "hang" if failure.kind == "hang" else "crash", frames.innermost_own(stack)
    signature = kind, frames.place(frame) if frame else without_numbers(failure.summary)
    places = frozenset() if kind == "hang" else places_of_stop(frame, failure.details, stack)
    if frame and kind != "hang":
        stack = [_quoted(judge.game.target, own) if own is frame else own for own in stack]
    return Cause(trial, failure, signature, bool(frame), places, stack=stack)
