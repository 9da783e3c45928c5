"""Rules out that we caused a failure: by the sandbox, by a limit, or by doing without the sandbox.

Such a failure says nothing about the game, so the campaign ends with no verdict and a remedy.
"""

import hashlib
from dataclasses import replace
from pathlib import Path

import psutil

from ..drivers import sandbox
from ..model.outcome import DIFFERENCES, Failure
from ..model.rate import Until
from ..model.target import Limits
from ..model.trial import Trial
from ..support.errors import UserError
from ..runs.judge import Judge
from .confirm import STEADY_RUNS

MORE_ROOM = 4  # A game that fails with this many times the limit is taken to grow without end.
LEAST_ROOM_MB = 2048  # Both are chosen by judgement.
# By chance, this many passes with more room and failures without come at most, 1 time in 65,536.
ROUNDS = 8
DOCKER = "In Docker, add `--security-opt seccomp=unconfined` to `docker run`"


def _with_limits(judge: Judge, limits: Limits) -> Judge:
    target = replace(judge.game.target, limits=limits)
    return replace(judge, game=replace(judge.game, target=target))


def _limit_at_fault(judge: Judge, trial: Trial) -> str:
    """A game that is denied memory or disk space may crash with no word of why."""
    limits = judge.game.target.limits
    spare_mb = psutil.virtual_memory().available / 2**20 / 2
    memory_mb = min(max(MORE_ROOM * limits.memory_mb, LEAST_ROOM_MB), spare_mb)
    larger_files = replace(limits, file_mb=max(MORE_ROOM * limits.file_mb, LEAST_ROOM_MB))
    roomy = _with_limits(judge, replace(larger_files, memory_mb=max(memory_mb, limits.memory_mb)))
    if roomy.recurs(trial, ROUNDS, Until.FAILURE).hits:
        return ""
    if not judge.recurs(trial, ROUNDS, Until.PASS).always:
        return ""
    key = "memory_mb" if _with_limits(judge, larger_files).failure(trial) else "file_mb"
    return f"The game passes with a higher limit. Raise {key} under [limits]"


def _shared_files(judge: Judge, trial: Trial) -> tuple[list[Path], bool]:
    """Returns the real files that the trial both writes and reads, and whether it failed."""
    with judge.launcher() as launcher:
        launcher.trace = launcher.scratch.new_path()
        launcher.trace.touch()
        failed = bool(judge.perform(launcher, trial).failure)
        lines = launcher.trace.read_text(errors="surrogateescape").splitlines()
    read, written = ({Path(line[2:]) for line in lines if line[:1] == use} for use in "rw")
    ours = judge.scratch.root.resolve()
    shared = (path for path in read & written if not path.is_relative_to(ours))
    return sorted(path for path in shared if "__pycache__" not in path.parts), failed


def _digest(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return b""


def _real_file_at_fault(judge: Judge, trial: Trial, failure: Failure) -> str:
    """Unconfined, one run may read the scores or the save that another has left."""
    if not sandbox.is_unconfined(judge.game.target) or not sandbox.can_trace():
        return ""
    paths, failed = _shared_files(judge, trial)
    if paths and failed:
        if failure.kind not in DIFFERENCES:
            return ""
        before = {path: _digest(path) for path in paths}
        judge.failure(trial)
        paths = [path for path in paths if _digest(path) != before[path]]
    if not paths:
        return ""
    return (
        f"The game ran unconfined, so each run read {paths[0]} as another had left it. Run it in "
        "the sandbox (see docs/hosting.md), or have it keep that file in its home"
    )


def _addresses_at_fault(judge: Judge, trial: Trial, failure: Failure) -> str:
    """The host turns ASLR off, since some correct games and runtimes seed from an address."""
    if failure.kind not in DIFFERENCES or not judge.game.facts.virtual_system:
        return ""
    if sandbox.without_aslr():
        return ""
    if not judge.recurs(trial.twice_a(), STEADY_RUNS, Until.FAILURE).hits:
        return ""
    return (
        "This machine does not let the host turn address randomization (ASLR) off, so two runs "
        f"of a game that seeds itself from an address differ. {DOCKER}"
    )


def rule_out(judge: Judge, trial: Trial, failure: Failure) -> None:
    """Raises UserError if the failure that was seen in `trial` is our doing."""
    reason = ""
    if refusal := sandbox.refusal_before_end(f"{failure.details}\n{failure.summary}"):
        # A verifier's complaint may follow a refusal that it had coped with long before.
        if failure.kind not in DIFFERENCES:
            reason = f"The sandbox is the likely cause: {refusal}"
    if not reason and failure.kind != "hang":
        judge = judge.suited_to(failure.kind)
        reason = (
            _real_file_at_fault(judge, trial, failure)
            or _addresses_at_fault(judge, trial, failure)
            or _limit_at_fault(judge, trial)
        )
    if reason:
        raise UserError(f"no verdict on a {failure.kind} ({failure.summary}). {reason}.")
