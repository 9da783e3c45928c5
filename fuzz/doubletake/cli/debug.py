"""`repro --gdb`: hands the game to gdb just before it goes wrong, with no time limits."""

import contextlib
import math
import shutil
import signal
import time
from typing import Iterator

import psutil

from ..checks import make_plan
from ..diagnosis.confirm import KNOWN_HANG_TIMEOUT_SCALE
from ..diagnosis.stack import gdb_command
from ..drivers import replays
from ..drivers.launcher import Launch, Launcher
from ..model.bug import Bug
from ..model.moment import START
from ..model.observation import number_in
from ..support.console import say
from ..support.errors import UserError
from ..support.family import children_of
from ..support.process import Process
from ..runs.judge import Judge
from ..runs.run import Run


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
        """Stops the game, and waits until it has, so that the next step cannot slip in before."""
        if not self.gdb:
            return
        for pid in children_of(self.gdb.pid):
            with contextlib.suppress(psutil.Error):
                (game := psutil.Process(pid)).send_signal(signal.SIGINT)
                for _ in range(500):
                    if game.status() == psutil.STATUS_TRACING_STOP:
                        break
                    time.sleep(0.01)


@contextlib.contextmanager
def _leaving_ctrl_c_to_gdb() -> Iterator[None]:
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _debug_replay(judge: Judge, launcher: Launcher, bug: Bug) -> None:
    live = judge.play(launcher, bug.trial, "a")
    if not live.recording:
        raise UserError("run a left no recording to replay. Debug it with --side a.")
    step = number_in(live.checkpoints.get(bug.moment), "step")
    arguments = judge.game.target.break_args
    stops = bool(step and arguments and bug.kind == "desync")
    debugger = _Debugger(launcher, 1, "run" if stops else "start")
    say(f"gdb stops {f'before step {step} of' if stops else 'as it starts'} the replay.")
    plan = make_plan(judge.game, bug.trial, "b")
    more = arguments if stops else ()
    replays.verify(debugger, plan, live.recording, len(plan.steps), more, step or 0)


def _debug_live(judge: Judge, launcher: Launcher, bug: Bug, side: str) -> None:
    plan, looks = make_plan(judge.game, bug.trial, side), frozenset(bug.trial.moments())
    # A load may move the game to a new process; a rehearsal tells which one is wanted.
    rehearsal = Launcher(launcher.scratch, KNOWN_HANG_TIMEOUT_SCALE if bug.kind == "hang" else 1.0)
    with contextlib.closing(Run(rehearsal, plan, looks)) as run:
        run.advance(bug.moment.earlier)
        before = rehearsal.started
        run.advance(bug.moment)
    running = bug.moment != START and rehearsal.started == before
    debugger = _Debugger(launcher, rehearsal.started, "run" if running else "start")
    say(f"gdb stops run {side} just before it goes wrong. Set breakpoints, then continue.")
    with contextlib.closing(Run(debugger, plan, looks, stepwise=True)) as run:
        if running:
            run.advance(bug.moment.earlier)
            debugger.interrupt()
        run.advance(bug.trial.end)
        if debugger.gdb and debugger.gdb.wait(0) is None:
            say("All steps have been played.")
            debugger.interrupt()
            debugger.gdb.wait(None)


def run(judge: Judge, bug: Bug, side: str | None) -> None:
    if not shutil.which("gdb"):
        raise UserError("--gdb needs gdb: apt-get install gdb")
    if not side:
        # A desync is usually the doing of the run that was varied.
        varied = bug.trial.b and bug.trial.a.keys() != bug.trial.b.keys()
        side = bug.side if bug.kind != "desync" or varied else "a"
    with judge.launcher() as launcher, _leaving_ctrl_c_to_gdb():
        if side == "b" and bug.trial.replayed:
            _debug_replay(judge, launcher, bug)
        else:
            _debug_live(judge, launcher, bug, side)
