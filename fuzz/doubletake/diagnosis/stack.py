"""The stack of a crash or a hang, with source lines: from the game's own words, or from gdb."""

import contextlib
import os
import re
import shlex
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path

from ..compare import Failure
from ..driving.launcher import Launch, Launcher
from ..driving.process import Process
from ..lab import Lab
from ..trial import Trial

MAX_FRAMES = 24
GDB_START_PATIENCE = 1.0
FINISH_SECONDS = 2.5
_NEW_STACK = "doubletake: stack"

_GDB = re.compile(r"^#\d+ +(?:0x\w+ in )?(\S+) \(.*\)(?: at (.+):(\d+))?", re.MULTILINE)
_SANITIZER = re.compile(r"^ +#\d+ 0x\w+ in (\S+)(?: ([^(\s]\S*?):(\d+))?", re.MULTILINE)
_PYTHON = re.compile(r'^ +File "(.+)", line (\d+), in (\S+)', re.MULTILINE)
# The C library, sanitizers and assertion helpers are where a bug is noticed, not where it is.
_FOREIGN = re.compile(r"^(\.\./|\./(nptl|stdlib|assert|malloc|string|libio)/|/usr/|/build/)")


@dataclass(frozen=True)
class Frame:
    function: str
    file: str = ""
    line: int = 0


def culprit(frames: list[Frame]) -> Frame | None:
    """The innermost frame in the game's own source."""
    own = [f for f in frames if f.file and not _FOREIGN.match(f.file) and f.function[0] != "_"]
    return own[0] if own else None


def gdb_command(launch: Launch, *options: str) -> list[str]:
    """Runs the game under gdb. The variables reach the game alone, since gdb has its own needs."""
    wrapper = shlex.join(["env", *(f"{name}={value}" for name, value in launch.variables.items())])
    settings = ["debuginfod enabled off", "print thread-events off", f"exec-wrapper {wrapper}"]
    prelude = [word for setting in settings for word in ("-iex", f"set {setting}")]
    return ["gdb", "-q", *prelude, *options, "--args", *launch.command]


def children_of(pid: int) -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                found.append(int(stat.parent.name))
    return found


class _UnderGdb(Launcher):
    def __init__(self, launcher: Launcher, hang: bool) -> None:
        super().__init__(launcher.scratch, GDB_START_PATIENCE if hang else 10.0)
        # A hang is sampled in some inner call. Leaving one frame after another stalls in the
        # function that holds the loop, so the last stack printed names it.
        show = [f"echo \\n{_NEW_STACK}\\n", f"backtrace {MAX_FRAMES}"]
        self._script = ["run", *show, *["finish", *show] * (MAX_FRAMES if hang else 0)]
        # A game that ends well has no stack, and gdb's complaint of that must not pass for a crash.
        self._script.append("quit 0")
        self.processes: list[Process] = []

    def spawn_in_debugger(self, launch: Launch) -> Process:
        options = ["-nx", "-batch", "-iex", "set print frame-arguments none"]
        options += [word for line in self._script for word in ("-ex", line)]
        self.processes.append(
            Process(gdb_command(launch, *options), launch.folder, launch.environment)
        )
        return self.processes[-1]

    def on_hang(self, process: Process) -> None:
        for pid in children_of(process.pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGINT)
        process.wait(FINISH_SECONDS)


def _frames(pattern: re.Pattern[str], text: str) -> list[Frame]:
    return [Frame(name, file, int(line or 0)) for name, file, line in pattern.findall(text)]


def _from_log(log: str) -> list[Frame]:
    if "Traceback (most recent call last)" in log:
        last = log.rpartition("Traceback (most recent call last)")[2]
        return [Frame(name, file, int(line)) for file, line, name in _PYTHON.findall(last)][::-1]
    first_report = re.split(r"\n\n", log[max(0, log.find("    #0 ")) :])[0]
    return _frames(_SANITIZER, first_report)


def stack_of(lab: Lab, trial: Trial, failure: Failure) -> list[Frame]:
    """Innermost first. Empty if the game tells nothing and gdb is missing or cannot."""
    if frames := _from_log(failure.details):
        return frames[:MAX_FRAMES]
    if not shutil.which("gdb"):
        return []
    with lab.launcher() as plain:
        launcher = _UnderGdb(plain, failure.kind == "hang")
        lab.perform(launcher, trial.up_to(failure.point))
    stacks = [part for p in launcher.processes for part in p.log.split(_NEW_STACK)[1:]]
    return next((found for part in reversed(stacks) if (found := _frames(_GDB, part))), [])
