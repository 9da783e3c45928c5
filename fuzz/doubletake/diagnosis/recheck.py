"""Reruns a bug that was filed earlier, and says whether it is fixed."""

import enum
import itertools
from dataclasses import dataclass, replace
from typing import Iterator, Sequence

from .. import checks
from ..checks.chance import usual_signature
from ..model import frames
from ..model.bug import Bug
from ..model.cause import Cause, first_parts
from ..model.game import PREVIOUS, Found
from ..model.identity import Identity, Match, id_of, match, sort_of
from ..model.outcome import DIFFERENCES, Failure
from ..model.rate import Until
from ..model.step import presses
from ..model.trial import Trial
from ..support.errors import Unavailable, UserError
from ..support.text import plural
from ..runs import canary
from ..runs.judge import Judge
from ..runs.prepare import BuildOrder
from .confirm import SLACK_STEPS, STEADY_RUNS, attempts_for, judge_for
from .identify import identify, places_of_stop, vague_signature
from .locate import Locator
from .simplest import Experiments, under_simplest_check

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


def order_for(bugs: Sequence[Bug], ref: str | None) -> BuildOrder:
    """Returns what to build for bugs that share a verifier and a previous release."""
    trials = [trial for bug in bugs for trial in (bug.trial, bug.original)]
    builds = {build for trial in trials for own in checks.effects(trial) for build in own.builds}
    against = bugs[0].origin.against if PREVIOUS in builds else None
    return BuildOrder(ref, against, tuple(sorted(builds)), bugs[0].origin.verifier)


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
            checks.make_plan(judge.game, trial, side)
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
    rate = judge.recurs(bug.trial, runs, Until.FAILURE)
    if failure := rate.last.failure:
        again = f" on run {rate.tries} of at most {runs}" if bug.flaky else ""
        turn = "" if failure.turn is None else f", turn {failure.turn}"
        words = f"{failure.kind} at step {failure.moment.steps}{turn}{again}: {failure.summary}"
        return Recheck(Status.ALIVE, words, (bug.trial, failure))
    doubt = rate.last.shortfall or next(iter(rate.last.undone.values()), "")
    # A change may dodge the shrunk keys by luck, or only move the bug.
    for trial, keys in _longer_trials(judge, bug):
        outcome = judge.outcome(trial)
        if failure := outcome.failure:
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


def as_found_by(judge: Judge, bug: Bug) -> Judge:
    """Returns a judge that reads the state that was found for the bug, if the user names none."""
    if not bug.trial.state or judge.game.target.state.fields:
        return judge
    game = replace(judge.game, found=Found(bug.trial.state.clock))
    return canary.with_traits(replace(judge, game=game).reading(bug.trial.state))


def recheck(judge: Judge, bug: Bug) -> Recheck:
    try:
        judge = as_found_by(judge, bug)
        return _rerun(judge.suited_to(bug.kind), bug)
    except Unavailable as error:
        return Recheck(Status.INCONCLUSIVE, str(error))


def _as_filed(bug: Bug) -> Identity:
    """Returns the identity that the folder gives, with no run."""
    signature = usual_signature(tuple(bug.signature))
    identity = Identity(id_of(signature), sort_of(bug.kind, bug.summary), flaky=bug.flaky)
    if bug.kind not in ("crash", "sanitizer", "hang"):
        return replace(identity, exact=signature != vague_signature(bug.trial))
    places = () if bug.kind == "hang" else places_of_stop(bug.site, bug.details, bug.stack)
    statement = bug.site.statement if bug.site else ""
    return replace(identity, exact=bool(bug.site), places=tuple(places), statement=statement)


def _is_same(bug: Bug, cause: Cause) -> bool:
    # The source has been edited since, so the number of a line says nothing. Its text does.
    if match(replace(_as_filed(bug), places=()), cause.identity) is Match.SAME:
        return True
    if not bug.loose_signature or bug.kind != cause.failure.kind:
        return False
    if stack := [frame.function for frame in (*bug.stack, *frames.from_log(bug.details))]:
        site = frames.innermost_own(cause.stack)
        return site is not None and site.function in stack
    return bug.kind == "hang" or bug.summary == cause.failure.summary


def _as_filed_today(judge: Judge, cause: Cause, original: Trial) -> Cause:
    """Tonight's campaign has other checks than the one that filed the bug, and may name it anew."""
    if cause.failure.kind != "desync" or checks.isolated_source(cause.trial):
        return cause
    experiments = Experiments(judge, original, original.steps)
    if not cause.trial.checks <= {*judge.checks}:
        plain = experiments.in_plain_replay(cause.trial)
        if plain and match(cause.identity, plain.identity) >= Match.POSSIBLE:
            cause = plain
    by_chance = experiments.cause_of(experiments.confirm_without_chance(cause.failure))
    return by_chance or under_simplest_check(experiments, cause)


def _as_it_is_now(judge: Judge, bug: Bug, trial: Trial, failure: Failure) -> Identity | None:
    """Returns None if its keys now lead to what may be another bug."""
    judge = judge_for(judge, Cause(trial, failure, (), hits=bug.hits, tries=bug.tries))
    cause = replace(identify(judge, trial, failure), hits=bug.hits, tries=bug.tries)
    if not _is_same(bug, cause):
        return None
    cause = _as_filed_today(judge, cause, bug.original)
    if cause.divergence and cause.places:  # Another case may show it where this one spreads to.
        with judge.launcher() as launcher:
            spread = first_parts(Locator(judge, launcher, bug.original).at(bug.original.end))
        cause = replace(cause, places=cause.places | spread)
    return cause.identity


def recall(judge: Judge, bug: Bug) -> tuple[Status, Identity | None]:
    """For --known: returns whether a bug lives, and how a case that hits it would look today."""
    found = recheck(judge := as_found_by(judge, bug), bug)
    if judge.game.target.name != bug.origin.target_name:
        return found.status, None
    identity = _as_it_is_now(judge, bug, *found.failed) if found.failed else None
    if not identity:
        # If its keys pass, it covers a failure only at its very line or field. A vague signature
        # would also cover every new bug that needs the same check.
        is_untested = found.status is Status.INCONCLUSIVE and not found.failed
        identity = _as_filed(bug)
        if not (identity.exact or is_untested):
            return found.status, None
    return found.status, replace(identity, mistake=bug.culprit)
