"""Reruns a kept bug, and never says "fixed" lightly."""

import enum
import itertools
from dataclasses import dataclass, replace
from typing import Iterator, Sequence

from ..checks import CHECKS, make_plan, synonyms
from ..model import frames
from ..model.bug import NAMING, Bug
from ..model.cause import Cause, Identity, Signature, first_parts, id_of
from ..model.game import PREVIOUS
from ..model.outcome import DIFFERENCES, Failure
from ..model.step import presses
from ..model.trial import Trial
from ..support.errors import Unavailable, UserError
from ..support.text import plural
from ..trials.judge import Judge
from ..trials.prepare import Order
from .confirm import STEADY_RUNS, attempts_for, fitted
from .examine import SLACK_STEPS, as_filed_today
from .identify import identify, stop_traits, vague_signature
from .locate import Locator

DOUBT = 0.001  # The accepted chance of calling a living flaky bug fixed.


class Status(enum.Enum):
    FIXED = "fixed"
    ALIVE = "still fails"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Recheck:
    status: Status
    words: str
    failed: tuple[Trial, Failure] | None = None


def order_for(bugs: Sequence[Bug], ref: str | None) -> Order:
    """What to build for bugs that share a verifier and a previous release."""
    settings = [s for bug in bugs for trial in (bug.trial, bug.original) for s in trial.settings()]
    builds = {build for _, name, setting in settings for build in CHECKS[name].builds_of(setting)}
    against = bugs[0].origin.against if PREVIOUS in builds else None
    return Order(ref, against, tuple(sorted(builds)), bugs[0].origin.verifier)


def _longer_trials(judge: Judge, bug: Bug) -> Iterator[tuple[Trial, str]]:
    original = bug.original
    yield original, "the original keys"
    if bug.kind not in DIFFERENCES:  # They end where the game stopped, which may only be put off.
        steps = itertools.cycle(original.steps or presses(judge.game.target.keys.moves))
        longer = original.steps + tuple(itertools.islice(steps, SLACK_STEPS))
        yield replace(original, steps=longer), f"the original keys and {SLACK_STEPS} more"


def _require_readable(judge: Judge, bug: Bug) -> None:
    """A folder may have been edited, and only the checks know what their settings may hold."""
    for trial, side in itertools.product((bug.trial, bug.original), "ab"):
        try:
            make_plan(judge.game, trial, side)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise UserError(
                f"the folder of {bug.id} is damaged: a variation is wrong ({error!r}). "
                "Copy it again from its campaign."
            ) from error
        except Unavailable:
            continue  # The run that needs it will say so.


def _rerun(judge: Judge, bug: Bug) -> Recheck:
    if judge.game.target.name != bug.origin.target_name:
        raise Unavailable(f"it was found in '{bug.origin.target_name}', not in this game.")
    if bug.kind == "desync" and not bug.trial.replayed and not judge.game.comparable:
        raise Unavailable("the game offers no checkpoints, and its screens are not compared.")
    _require_readable(judge, bug)
    runs = max(STEADY_RUNS, attempts_for(bug.hits, bug.tries, DOUBT))
    doubt = ""
    for run in range(1, runs + 1):
        if failure := (outcome := judge.outcome(bug.trial)).failure:
            again = f" on run {run} of at most {runs}" if bug.flaky else ""
            turn = "" if failure.turn is None else f", turn {failure.turn}"
            words = f"{failure.kind} at key {failure.moment.steps}{turn}{again}: {failure.summary}"
            return Recheck(Status.ALIVE, words, (bug.trial, failure))
        if doubt := outcome.shortfall or next(iter(outcome.undone.values()), ""):
            break
    # A change may dodge the shrunk keys by luck, or only move the bug.
    for trial, keys in _longer_trials(judge, bug):
        if failure := (outcome := judge.outcome(trial)).failure:
            status, words = Status.INCONCLUSIVE, f"{keys} still fail, though in another way"
            if _is_same(bug, identify(judge, trial, failure)):
                status, words = Status.ALIVE, f"only with {keys}"
            elif trial != bug.original and failure.kind != bug.kind:
                break
            return Recheck(status, f"{words}: {failure.summary}", (trial, failure))
        doubt = doubt or outcome.shortfall
    if doubt:
        return Recheck(Status.INCONCLUSIVE, doubt)
    if not bug.hits:
        return Recheck(Status.INCONCLUSIVE, f"{runs} runs passed, but so did every earlier rerun")
    return Recheck(Status.FIXED, f"{plural(runs, 'run')} passed, and so did the original keys")


def recheck(judge: Judge, bug: Bug) -> Recheck:
    try:
        return _rerun(judge.suited_to(bug.kind), bug)
    except Unavailable as error:
        return Recheck(Status.INCONCLUSIVE, str(error))


def _signature(bug: Bug) -> Signature:
    return synonyms.usual(tuple(bug.signature))


def _as_kept(bug: Bug) -> Identity:
    exact = _signature(bug) != vague_signature(bug.trial)
    traits: frozenset[str] = frozenset()
    if bug.kind in ("crash", "sanitizer", "hang"):
        exact = bool(bug.site)
        traits = traits if bug.kind == "hang" else stop_traits(bug.site, bug.details, bug.stack)
    return Identity.of(id_of(_signature(bug)), bug.kind, bug.summary, exact, traits, bug.flaky)


def _is_same(bug: Bug, cause: Cause) -> bool:
    culprit = frames.culprit(cause.stack)
    if _signature(bug) == cause.signature:
        texts = {frame.statement for frame in (bug.site, culprit) if frame and frame.statement}
        return len(texts) < 2 or bug.kind == "invariant"
    if bug.naming == NAMING or bug.kind == "desync" or bug.kind != cause.failure.kind:
        return False
    if stack := [frame.function for frame in (*bug.stack, *frames.from_log(bug.details))]:
        return culprit is not None and culprit.function in stack
    return bug.kind == "hang" or bug.summary == cause.failure.summary


def _as_it_is_now(judge: Judge, bug: Bug, trial: Trial, failure: Failure) -> Identity | None:
    """None if its keys now lead to what may be another bug."""
    judge = fitted(judge, failure.kind, bug.hits, bug.tries)
    cause = replace(identify(judge, trial, failure), hits=bug.hits, tries=bug.tries)
    if not _is_same(bug, cause):
        return None
    cause = as_filed_today(judge, cause, bug.original)
    if cause.divergence and not cause.exact:  # Another case may show it where this one spreads to.
        with judge.launcher() as launcher:
            spread = first_parts(Locator(judge, launcher, bug.original).at(bug.original.end))
        cause = replace(cause, traits=cause.traits and cause.traits | spread)
    return cause.identity


def recall(judge: Judge, bug: Bug) -> tuple[Status, Identity | None]:
    """For --known: whether a kept bug lives, and how a case that hits it would look today."""
    found = recheck(judge, bug)
    if judge.game.target.name != bug.origin.target_name:
        return found.status, None
    if found.failed and (identity := _as_it_is_now(judge, bug, *found.failed)):
        return found.status, identity
    kept = _as_kept(bug)
    # With keys that pass, only a signature that names the very place can vouch for a failure.
    untested = found.status is Status.INCONCLUSIVE and not found.failed
    return found.status, kept if kept.exact or untested else None
