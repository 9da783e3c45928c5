"""A plan: one side of a trial, in the terms of the code that runs it. Checks fill it in."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Callable

from ..game import Game
from ..target import MAIN
from .process import Process
from .scratch import Scratch

if TYPE_CHECKING:
    from .run import Run

Action = Callable[["Run"], None]

_SANITIZER_OPTIONS = {
    # ASan's own status, 1, would read as a desync.
    "ASAN_OPTIONS": "exitcode=86:detect_leaks=0:hard_rss_limit_mb={memory_mb}",
    "UBSAN_OPTIONS": "exitcode=86:halt_on_error=1:print_stacktrace=1",
}


@dataclass
class Plan:
    game: Game
    seed: int
    cheat: bool
    keys: tuple[str, ...] = ()
    build: str = MAIN
    later_build: str | None = None  # For processes after the first, if not the same.
    environment: dict[str, str] = field(default_factory=dict)
    preload: list[str] = field(default_factory=list)
    folder_name: str = "work"
    window: dict[str, int | bool] = field(default_factory=lambda: {"draw": False})
    pace: str = ""  # The suffix of every key in a script, such as "@3x16"...
    paces: dict[int, str] = field(default_factory=dict)  # ...but of these, counted from 1.
    asides: dict[int, str] = field(default_factory=dict)  # Keys that must change nothing.
    view_radius: int | None = None  # Ask for this view after every key.
    only_last_look: bool = False
    prelude: list[Action] = field(default_factory=list)
    actions: defaultdict[int, list[Action]] = field(default_factory=lambda: defaultdict(list))


class Launcher:
    """Starts a plan's processes, and knows how long to wait. Debuggers override it."""

    def __init__(self, scratch: Scratch, patience: float = 1.0) -> None:
        self.scratch = scratch
        self.patience = patience  # Scales the target's time limits.
        self.started = 0

    def prepare(self, plan: Plan, build: str) -> tuple[Path, dict[str, str]]:
        """A new working folder, and the variables that the plan adds to the environment."""
        self.started += 1
        folder = self.scratch.new_path() / plan.folder_name
        folder.mkdir(parents=True)
        variables = dict(plan.environment)
        if build in plan.game.sanitized:
            for name, options in _SANITIZER_OPTIONS.items():
                variables[name] = options.format(memory_mb=plan.game.target.limits.memory_mb)
        elif plan.preload:  # A sanitizer must be the first library, and brings its own malloc.
            variables["LD_PRELOAD"] = ":".join(plan.preload)
        return folder, variables

    def start(
        self,
        plan: Plan,
        build: str,
        command: list[str],
        endpoint: str = "",
        stdout: Path | None = None,
    ) -> Process:
        folder, variables = self.prepare(plan, build)
        environment = {**self.scratch.environment(), **variables, "DOUBLETAKE_ENDPOINT": endpoint}
        if stdout:
            with stdout.open("wb") as file:
                process = Process(command, folder, environment, stdout=file)
        else:
            process = Process(command, folder, environment)
        limits = plan.game.target.limits
        process.limit(None if build in plan.game.sanitized else limits.memory_mb, limits.file_mb)
        return process

    def on_hang(self, process: Process) -> None:
        """The last chance to look at a process that has stopped answering."""
