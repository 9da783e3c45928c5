"""Finds the stack of a crash or a hang, with its lines of source.

Many games print a stack as they crash, and then that is taken. Otherwise the failure is run again
with a probe in the game, which tells the stack. The game's innermost frame identifies the bug.
"""

import contextlib
import shutil
from dataclasses import replace
from pathlib import Path

from ..drivers.launcher import Launch
from ..model.frames import Frame, from_log, innermost_own, statement_at
from ..model.outcome import Failure
from ..model.trial import Trial
from ..runs.judge import Judge
from .probes.shared import Stack
from .probing import Job, gdb_with_probe, gdb_with_variables, probing

# All of these were chosen by judgement.
MAX_FRAMES = 24
MAX_RERUNS = 8  # For a flaky failure.
# The time limits of a rerun are the target's, multiplied by these. A hang has to be waited out.
CRASH_TIMEOUT_SCALE = 20.0
HANG_TIMEOUT_SCALE = 1.0
SLOW_HANG_TIMEOUT_SCALE = 8.0

_WRAPPERS = ("sh", "bash", "dash", "zsh", "env")


def gdb_command(launch: Launch, first_command: str) -> list[str]:
    """Returns the command that gives a person gdb. `first_command` is `run` or `start`."""
    if launch.hosted or _is_script(launch.command[0]):
        return gdb_with_probe(launch, "stack_in_gdb", f"hand_over({first_command == 'start'})")
    return gdb_with_variables(launch, "-ex", first_command, "--args", *launch.command)


def stack_of(judge: Judge, trial: Trial, failure: Failure) -> list[Frame]:
    """Returns the frames, innermost first. There are none if neither the game nor gdb tells any.

    For a hang, the game's innermost frame is at the lowest line that its loop executes.
    """
    is_hang = failure.kind == "hang"
    if not is_hang and (printed := from_log(failure.details)):
        return printed[:MAX_FRAMES]
    trial = trial.up_to(failure.moment.steps)
    for _ in range(min(judge.attempts + 1, MAX_RERUNS)):
        if is_hang:
            again, frames = _rerun(judge, trial, "hang", HANG_TIMEOUT_SCALE)
            # On a busy machine, an earlier step may be so slow under gdb that it passes for it.
            if again and again.moment.steps < failure.moment.steps:
                again, frames = _rerun(judge, trial, "hang", SLOW_HANG_TIMEOUT_SCALE)
        else:
            again, frames = _rerun(judge, trial, "crash", CRASH_TIMEOUT_SCALE)
        # If the same failure came with no stack, another rerun would give none either.
        if frames or (again and again.kind == failure.kind):
            return frames[:MAX_FRAMES]
    return []


def _is_script(program: str) -> bool:
    with contextlib.suppress(OSError), open(shutil.which(program) or program, "rb") as file:
        return file.read(2) == b"#!" or Path(program).name in _WRAPPERS
    return False


def _rerun(
    judge: Judge, trial: Trial, job: Job, timeout_scale: float
) -> tuple[Failure | None, list[Frame]]:
    """Returns how the trial fails with a probe, and the best stack that was told or printed."""
    with probing(judge, job, timeout_scale) as launcher:
        failure = judge.perform(launcher, trial).failure
        # The latest stack is the likeliest, since a runtime may handle some signals and go on.
        stacks = [_frames(event["stack"], job) for event in reversed(launcher.events())]
        if job == "crash":
            stacks += [from_log(probed.process.log) for probed in reversed(launcher.probed)]
    return failure, max(
        stacks, key=lambda stack: (bool(innermost_own(stack)), bool(stack)), default=[]
    )


def _frames(told: Stack, job: Job) -> list[Frame]:
    """A hang's stack starts at the game's loop, whose statement tells it from other loops."""
    frames = [Frame(entry["function"], entry["file"], entry["line"]) for entry in told]
    loop = innermost_own(frames)
    if job != "hang" or not loop:
        return frames
    depth, source = frames.index(loop), ""
    with contextlib.suppress(OSError):
        source = Path(told[depth]["path"]).read_text(errors="replace")
    statement = statement_at(source, told[depth]["function_line"], loop.line)
    return [replace(loop, statement=statement), *frames[depth + 1 :]]
