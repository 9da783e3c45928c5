"""Starts a plan's processes, each in a working folder of its own."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from .plan import Plan
from .process import Process
from .scratch import Scratch

_SANITIZER_OPTIONS = {
    # ASan's own status, 1, would read as a desync.
    "ASAN_OPTIONS": "exitcode=86:detect_leaks=0:hard_rss_limit_mb={memory_mb}",
    "UBSAN_OPTIONS": "exitcode=86:halt_on_error=1:print_stacktrace=1",
}


@dataclass(frozen=True)
class Launch:
    command: list[str]
    folder: Path
    environment: dict[str, str]  # The harness's own...
    variables: dict[str, str]  # ...and what the plan adds to it.
    stdout: Path | None


class Launcher:
    """Also knows how long to wait. Debuggers override the last two methods."""

    def __init__(self, scratch: Scratch, patience: float = 1.0) -> None:
        self.scratch = scratch
        self.patience = patience  # Scales the target's time limits.
        self.started = 0

    def start(
        self,
        plan: Plan,
        build: str,
        command: list[str],
        endpoint: str = "",
        stdout: Path | None = None,
    ) -> Process:
        self.started += 1
        folder = self.scratch.new_path() / plan.folder_name
        folder.mkdir(parents=True)
        if stdout:
            stdout.touch()
        variables, limits = dict(plan.environment), plan.game.target.limits
        sanitized = build in plan.game.sanitized
        if sanitized:
            for name, options in _SANITIZER_OPTIONS.items():
                variables[name] = options.format(memory_mb=limits.memory_mb)
        elif plan.preload:  # A sanitizer must be the first library, and brings its own malloc.
            variables["LD_PRELOAD"] = ":".join(plan.preload)
        environment = {**self.scratch.environment(), "DOUBLETAKE_ENDPOINT": endpoint}
        launch = Launch(command, folder, environment, variables, stdout)
        if debugged := self.spawn_in_debugger(launch):
            return debugged
        with contextlib.ExitStack() as files:
            file = files.enter_context(stdout.open("wb")) if stdout else None
            process = Process(command, folder, {**environment, **variables}, stdout=file)
        process.limit(None if sanitized else limits.memory_mb, limits.file_mb)
        return process

    def spawn_in_debugger(self, launch: Launch) -> Process | None:
        """None leaves the process to run by itself."""
        return None

    def on_hang(self, process: Process) -> None:
        """The last chance to look at a process that has stopped answering."""
