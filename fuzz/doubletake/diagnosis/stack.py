"""The stack of a crash or a hang, with source lines: from the game's own words, or from a rerun."""

import contextlib
import json
import os
import shlex
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import psutil

from ..drivers.launcher import Launch, Launcher
from ..model.frames import Frame, culprit, from_log, statement_at
from ..model.outcome import Failure
from ..model.trial import Trial
from ..support.family import children_of, family_of
from ..support.process import Process
from ..trials.judge import Judge

MAX_FRAMES = 24
MAX_PROBES = 8  # Reruns under gdb, for a flaky failure.
PYTHON_SECONDS = 3.0  # How long each probe may take to find a loop.
GDB_SECONDS = 20.0
PROBES = Path(__file__).with_name("probes")
_WRAPPERS = ("sh", "bash", "dash", "zsh", "env")


def gdb_command(launch: Launch, first_command: str) -> list[str]:
    """Runs the game under gdb for a person. `first_command` is `run` or `start`."""
    if launch.hosted or _is_script(launch.command[0]):
        return gdb_behind_env(launch, f"hand_over({first_command == 'start'})")
    return _gdb(launch, "-ex", first_command, "--args", *launch.command)


def stack_of(judge: Judge, trial: Trial, failure: Failure) -> list[Frame]:
    """Innermost first. Empty if the game tells nothing and gdb is missing or cannot.

    For a hang, the game's innermost frame is at the lowest line that its loop executes.
    """
    hang = failure.kind == "hang"
    frames = [] if hang else from_log(failure.details)
    for _ in range(0 if frames else min(judge.attempts + 1, MAX_PROBES)):
        with judge.launcher() as plain:
            launcher = _Probing(plain, hang)
            failed = judge.perform(launcher, trial.up_to(failure.moment.steps)).failure
            stacks = launcher.stacks()
        frames = max(stacks, key=lambda stack: (bool(culprit(stack)), bool(stack)), default=[])
        if frames or (failed and failed.kind == failure.kind):  # Else gdb may have stalled.
            break
    return frames[:MAX_FRAMES]


def _is_script(program: str) -> bool:
    with contextlib.suppress(OSError), open(shutil.which(program) or program, "rb") as file:
        return file.read(2) == b"#!" or Path(program).name in _WRAPPERS
    return False


def _gdb(launch: Launch, *options: str) -> list[str]:
    """The variables reach the game alone, since gdb has its own needs."""
    wrapper = shlex.join(["env", *(f"{name}={value}" for name, value in launch.variables.items())])
    settings = ["debuginfod enabled off", "print thread-events off", f"exec-wrapper {wrapper}"]
    first = (word for setting in settings for word in ("-iex", f"set {setting}"))
    return [*launch.in_home, "gdb", "-q", *first, *options]


def gdb_behind_env(launch: Launch, call: str, *options: str) -> list[str]:
    """gdb cannot load a script, but it can follow `env` into one."""
    probe = ["-x", str(PROBES / "doubletake_in_gdb.py"), "-ex", f"python {call}"]
    if "-batch" in options:  # With no person at gdb, a Ctrl+C is one of the game's keys.
        probe[:0] = "-ex", "handle SIGINT nostop noprint pass"
    return _gdb(launch, *probe, *options, "--args", "env", *launch.command)


def _read_report(path: Path, hang: bool) -> list[Frame]:
    try:
        entries = json.loads(path.read_bytes())
    except ValueError:  # Its writer was killed.
        return []
    frames = [Frame(entry["function"], entry["file"], entry["line"]) for entry in entries]
    if hang and (stuck := culprit(frames)):
        entry, source = entries[index := frames.index(stuck)], ""
        with contextlib.suppress(OSError):
            source = Path(entry["path"]).read_text(errors="replace")
        statement = statement_at(source, entry["function_line"], stuck.line)
        return [replace(stuck, statement=statement), *frames[index + 1 :]]
    return frames


class _Probing(Launcher):
    """Runs each process under gdb, and asks the game's runtime to say more than it usually does."""

    def __init__(self, launcher: Launcher, hang: bool) -> None:
        super().__init__(launcher.scratch, 1.0 if hang else 10.0)
        self._hang = hang
        self._reports = self.scratch.new_path()
        self._reports.mkdir()
        self.shared.append(self._reports)
        self._processes: list[Process] = []

    def spawn_in_debugger(self, launch: Launch) -> Process:
        launch = replace(launch, variables={**launch.variables, **self._variables(launch)})
        command = [*launch.in_home, *launch.command]
        environment = {**launch.environment, **launch.variables}
        if shutil.which("gdb"):
            call = f"report({str(self._reports / f'gdb-{self.started}.json')!r}, {self._hang})"
            # gdb's own complaints must not pass for a crash of the game's.
            command = gdb_behind_env(launch, call, "-nx", "-batch", "-ex", "quit 0")
            environment = launch.environment
        self._processes.append(Process(command, launch.folder, environment))
        return self._processes[-1]

    def _variables(self, launch: Launch) -> dict[str, str]:
        if not self._hang:
            return {"RUST_BACKTRACE": "1", "PYTHONFAULTHANDLER": "1"}
        path = {**launch.environment, **launch.variables}.get("PYTHONPATH")
        return {
            "PYTHONPATH": os.pathsep.join(filter(None, (path, str(PROBES)))),
            "PYTHONWARNINGS": "ignore::doubletake_in_python.Load",
            "DOUBLETAKE_STACKS": str(self._reports),
        }

    def on_hang(self, process: Process) -> None:
        pythons = [pid for pid in family_of(process.pid) if _listens(pid, self._reports)]
        # A Python with children may be a mere launcher, so gdb looks at those instead.
        if pythons and not children_of(pythons[-1]):
            _ask(pythons[-1], signal.SIGUSR2, process, PYTHON_SECONDS)
        if shutil.which("gdb"):
            for pid in children_of(process.pid):
                _ask(pid, signal.SIGSTOP, process, GDB_SECONDS)

    def stacks(self) -> list[list[Frame]]:
        """All that were reported or printed, the likeliest first."""
        reports = sorted(self._reports.glob("*.json"), key=os.path.getmtime, reverse=True)
        logs = [] if self._hang else [from_log(p.log) for p in reversed(self._processes)]
        return [*(_read_report(path, self._hang) for path in reports), *logs]


def _listens(pid: int, reports: Path) -> bool:
    """Whether it has loaded the Python probe, which keeps a file open there."""
    with contextlib.suppress(psutil.Error):
        return any(Path(file.path).parent == reports for file in psutil.Process(pid).open_files())
    return False


def _ask(pid: int, request: signal.Signals, until_end_of: Process, seconds: float) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, request)
        until_end_of.wait(seconds)
