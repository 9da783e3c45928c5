"""`repro --gdb`: hands the game to gdb just before it goes wrong, with no time limits."""

import contextlib
import math
import os
import shutil
import signal
import time
from pathlib import Path
from typing import Iterator

from ..bug import Bug
from ..checks import plan_side
from ..compare import step_of
from ..console import say
from ..driving import replays
from ..driving.launcher import Launch, Launcher
from ..driving.process import Process
from ..driving.run import Run
from ..errors import UserError
from ..lab import Lab
from .stack import children_of, gdb_command


class _Debugger(Launcher):
    """Starts the `chosen`-th process of a run under gdb, on the user's terminal."""

    def __init__(self, launcher: Launcher, chosen: int, first_command: str) -> None:
        super().__init__(launcher.scratch, math.inf)
        self._chosen, self._first_command = chosen, first_command
        self.gdb: Process | None = None

    def spawn_in_debugger(self, launch: Launch) -> Process | None:
        if self.started != self._chosen:
            return None
        words = gdb_command(launch, self._first_command)
        self.gdb = Process(words, launch.folder, launch.environment, on_terminal=True)
        return self.gdb

    def interrupt(self) -> None:
        """Stops the game, and waits until it has, so that the next key cannot slip in before."""
        for pid in children_of(self.gdb.pid) if self.gdb else ():
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGINT)
                for _ in range(500):
                    if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "t":
                        break
                    time.sleep(0.01)


@contextlib.contextmanager
def _leaving_ctrl_c_to_gdb() -> Iterator[None]:
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _debug_replay(lab: Lab, launcher: Launcher, bug: Bug) -> None:
    recording = lab.play(launcher, bug.trial, "a")
    if not recording.replay:
        raise UserError("run a left no recording to replay. Debug it with --side a.")
    step, arguments = step_of(recording.looks.get(bug.point)), lab.game.target.break_args
    stops = bool(step and arguments and bug.kind == "desync")
    debugger = _Debugger(launcher, 1, "run" if stops else "start")
    say(f"gdb stops {f'before step {step} of' if stops else 'as it starts'} the replay.")
    plan = plan_side(lab.game, bug.trial, "b")
    replays.verify(debugger, plan, recording.replay, arguments if stops else (), step or 0)


def _debug_live(lab: Lab, launcher: Launcher, bug: Bug, side: str) -> None:
    plan, points = plan_side(lab.game, bug.trial, side), frozenset(bug.trial.points())
    # A load may move the game to a new process; a rehearsal tells which one is wanted.
    rehearsal = Launcher(launcher.scratch, 0.25 if bug.kind == "hang" else 1.0)
    with contextlib.closing(Run(rehearsal, plan, points)) as run:
        run.advance(bug.point - 1)
        before = rehearsal.started
        run.advance(bug.point)
    running = bug.point > 0 and rehearsal.started == before
    debugger = _Debugger(launcher, rehearsal.started, "run" if running else "start")
    say(f"gdb stops run {side} just before it goes wrong. Set breakpoints, then continue.")
    with contextlib.closing(Run(debugger, plan, points, stepwise=True)) as run:
        if running:
            run.advance(bug.point - 1)
            debugger.interrupt()
        run.advance(bug.trial.last_point)
        if debugger.gdb and debugger.gdb.wait(0) is None:
            say("All keys have been played.")
            debugger.interrupt()
            debugger.gdb.wait(None)


def run(lab: Lab, bug: Bug, side: str | None) -> None:
    if not shutil.which("gdb"):
        raise UserError("--gdb needs gdb: apt-get install gdb")
    if not side:
        # A desync is usually the doing of the run that was varied.
        varied = bug.trial.b and bug.trial.a.keys() != bug.trial.b.keys()
        side = bug.side if bug.kind != "desync" or varied else "a"
    with lab.launcher() as launcher, _leaving_ctrl_c_to_gdb():
        if side == "b" and bug.trial.replayed:
            _debug_replay(lab, launcher, bug)
        else:
            _debug_live(lab, launcher, bug, side)
