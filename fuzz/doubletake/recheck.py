"""Reruns a kept bug, and never says "fixed" lightly."""

import enum
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Sequence

from . import git, prepare
from .bug import Bug
from .checks.cross_build import CrossBuild
from .diagnosis.cause import STEADY_RUNS, attempts_for, examine
from .driving.run import Recording
from .errors import Unavailable, UserError
from .game import PREVIOUS
from .lab import Lab, Outcome
from .prepare import Order
from .target import Target
from .text import plural

DOUBT = 0.001  # The accepted chance of calling a living flaky bug fixed.


class Status(enum.Enum):
    FIXED = "fixed"
    ALIVE = "still fails"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Finding:
    status: Status
    words: str


def target_of(bug: Bug, folder: Path, named: Path | None) -> Target:
    """The working tree's target file. The folder's own copy is for reading, never for running."""
    origin = bug.origin
    if named or origin.default_target:
        return prepare.load_target(named)
    places = [Path(origin.target_path)]
    if origin.target_in_repository:
        for top in (git.repository(folder), git.repository(Path.cwd())):
            if top:
                places.insert(0, top / origin.target_in_repository)
    else:
        places.insert(0, Path.cwd() / places[0].name)
    if str(folder.resolve()) == origin.folder:
        places.insert(0, places.pop())  # The folder has not moved, so neither has the game.
    for path in places:
        if path.is_file() and folder.resolve() not in path.resolve().parents:
            if (target := prepare.load_target(path)).name == origin.target_name:
                return target
    raise UserError(
        f"{folder} is a failure of '{origin.target_name}', whose target file is not at "
        f"{origin.target_path} or in this checkout. Name it with --target."
    )


def order_for(bugs: Sequence[Bug], ref: str | None) -> Order:
    """What to build for bugs that share a verifier and a previous release."""
    sides = [side for bug in bugs for t in (bug.trial, bug.original) for side in (t.a, t.b)]
    builds = {side[CrossBuild.name].options["build"] for side in sides if CrossBuild.name in side}
    against = bugs[0].origin.against if PREVIOUS in builds else None
    return Order(ref, against, tuple(sorted(builds)), bugs[0].origin.verifier)


def _doubt(bug: Bug, outcome: Outcome) -> str:
    if bug.trial.replayed and not outcome.b:
        return "the game did not quit, so its recording could not be replayed"
    runs = [run for run in (outcome.a, outcome.b) if isinstance(run, Recording)]
    return next((run.doubt for run in runs if run.doubt), "")


def _rerun(lab: Lab, bug: Bug) -> Finding:
    if lab.game.target.name != bug.origin.target_name:
        raise Unavailable(f"it was found in '{bug.origin.target_name}', not in this game.")
    if bug.kind == "desync" and not bug.trial.replayed and not lab.game.comparable:
        raise Unavailable("the game offers no checkpoints, and its screens are not compared.")
    runs = max(STEADY_RUNS, attempts_for(bug.hits, bug.tries, DOUBT))
    for run in range(1, runs + 1):
        with lab.launcher() as launcher:
            outcome = lab.perform(launcher, bug.trial)
        if failure := outcome.failure:
            again = f" on run {run} of at most {runs}" if bug.flaky else ""
            turn = "" if failure.turn is None else f", turn {failure.turn}"
            place = f"key {failure.point // 2}{turn}"
            return Finding(Status.ALIVE, f"{failure.kind} at {place}{again}: {failure.summary}")
        if doubt := _doubt(bug, outcome):
            return Finding(Status.INCONCLUSIVE, doubt)
    # A change may dodge the shrunk keys by luck. The long case may also meet other bugs.
    if (failure := lab.judge(bug.original)) and examine(lab, bug.original, failure).id == bug.id:
        return Finding(Status.ALIVE, f"only with the original keys: {failure.summary}")
    if not bug.hits:
        return Finding(Status.INCONCLUSIVE, f"{runs} runs passed, but so did every earlier rerun")
    return Finding(Status.FIXED, f"{plural(runs, 'run')} passed, and so did the original keys")


def recheck(lab: Lab, bug: Bug) -> Finding:
    try:
        return _rerun(replace(lab.suited_to(bug.kind), attempts=1), bug)
    except Unavailable as error:
        return Finding(Status.INCONCLUSIVE, str(error))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        return Finding(Status.INCONCLUSIVE, f"its variation is damaged: {error!r}")
