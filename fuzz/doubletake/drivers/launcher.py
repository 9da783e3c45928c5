"""Starts a game's processes, each with its limits, and a working folder and a home of its own."""

import contextlib
import copy
import os
import resource
import shutil
from dataclasses import dataclass
from pathlib import Path

from ..model.target import Limits, Target
from ..support.process import Process, cannot_run
from ..support.scratch import Scratch
from . import endings, home, hosting, native, python_lines, sandbox
from .connection import Connection, SocketConnection
from .setup import Setup

# Every process gets them, since a script may hide a sanitized game. A sanitizer's own exit
# status, 1, would read as a desync.
_SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "exitcode=86:detect_leaks=0:hard_rss_limit_mb={memory_mb}"
    ":verify_asan_link_order=0",
    "UBSAN_OPTIONS": "exitcode=86:halt_on_error=1:print_stacktrace=1",
    # It cannot see the locks inside ZeroMQ, and would report races there.
    "TSAN_OPTIONS": "exitcode=86:halt_on_error=1:ignore_noninstrumented_modules=1",
}


@dataclass(frozen=True)
class Launch:
    """All that a debugger needs to start a process in the launcher's place."""

    command: list[str]
    folder: Path
    environment: dict[str, str]  # It is the harness's own.
    variables: dict[str, str]  # The setup adds these to it.
    in_home: list[str]  # A ported game's sandbox. It goes before the command or its debugger.
    hosted: bool  # The command is the host's, and the game is a descendant of that.


def _limited(limits: Limits, capped: bool) -> list[str]:
    wanted = [("core", resource.RLIMIT_CORE, 0.0), ("fsize", resource.RLIMIT_FSIZE, limits.file_mb)]
    if capped:
        wanted.append(("data", resource.RLIMIT_DATA, limits.memory_mb))
    words = ["prlimit"]
    for name, which, megabytes in wanted:
        size, most = int(megabytes * 2**20), resource.getrlimit(which)[1]
        words.append(f"--{name}={size if most == resource.RLIM_INFINITY else min(size, most)}")
    return [*words, "--"]


def _for_coverage(log: Path, environment: dict[str, str]) -> dict[str, str]:
    """Returns the variables by which the shim, or the tracer of a Python game, finds the log."""
    variables = {"DOUBLETAKE_COVERAGE": str(log)}
    if log.with_name(python_lines.TRACER).exists():
        variables["PYTHONPATH"] = f"{log.parent}:{environment.get('PYTHONPATH', '')}".rstrip(":")
    return variables


def _require_program(program: str, folder: Path) -> None:
    path = str(folder / program) if "/" in program else program
    if not shutil.which(path):
        cause = "Permission denied" if os.path.exists(path) else "No such file or directory"
        raise cannot_run(program, cause)


class Launcher:
    """Starts processes, and knows how long to wait. A debugger overrides the last two methods."""

    def __init__(self, scratch: Scratch, timeout_scale: float = 1.0) -> None:
        self.scratch = scratch
        self.timeout_scale = timeout_scale  # Scales the target's time limits.
        self.started = 0
        self.shared: list[Path] = []  # Further folders that a hosted game may write to.
        self.trace: Path | None = None  # Where an unconfined game's use of files is listed.
        self.shim_settings: dict[str, str] = {}  # With any, every process gets the shim.

    def with_timeout_scale(self, timeout_scale: float) -> "Launcher":
        other = copy.copy(self)
        other.timeout_scale = timeout_scale
        return other

    def new_folder(self, name: str = "") -> Path:
        folder = self.scratch.new_path() / name
        folder.mkdir(parents=True)
        return folder

    def new_recording(self, target: Target, folder: Path | None = None) -> Path:
        """A game that insists on a name may well write it into its working `folder`."""
        if not (target.replay_name or target.host):
            return self.scratch.new_path(".replay")
        return (folder or self.new_folder()) / (target.replay_name or "game.replay")

    def connect(self, setup: Setup) -> Connection:
        """Starts the game's `play` command."""
        game, commands = setup.game.resolve(setup.build)
        target, folder = game.target, self.new_folder(setup.folder_name)
        recording, endpoint = self.new_recording(target, folder), f"ipc://{self.scratch.new_path()}"
        command = commands.play + (target.cheat_args if setup.cheat else ()) + setup.args
        if setup.playback:
            command, recording = commands.replay, folder / setup.playback.name
            recording.write_bytes(setup.playback.data)
        words = target.expand(command, [recording], endpoint=endpoint, seed=setup.seed)
        process = self.start(setup, words, folder, endpoint)
        return SocketConnection(
            process, endpoint, recording, target, self.timeout_scale, self.on_hang
        )

    def start(
        self,
        setup: Setup,
        command: list[str],
        folder: Path,
        endpoint: str = "",
        stdout: Path | None = None,
    ) -> Process:
        self.started += 1
        target = setup.game.resolve(setup.build)[0].target
        own_home = self._home(setup, target, folder)
        if not (own_home and sandbox.is_unconfined(target)):
            return self._spawn(setup, command, folder, endpoint, stdout, own_home)
        lease = home.under_usual_name(own_home, self.scratch.root)
        lease.process = self._spawn(setup, command, folder, endpoint, stdout, lease.name)
        return lease.process

    def _home(self, setup: Setup, target: Target, folder: Path) -> Path | None:
        """Returns None for a ported game in the sandbox, which gets a copy of the real home."""
        if setup.kept_home:
            return setup.kept_home
        if not (target.host or sandbox.is_unconfined(target) or home.has_saves_in_home(target)):
            return None
        hosting.home_beside(folder).mkdir(exist_ok=True)
        return hosting.home_beside(folder)

    def _spawn(
        self,
        setup: Setup,
        command: list[str],
        folder: Path,
        endpoint: str,
        stdout: Path | None,
        own_home: Path | None,
    ) -> Process:
        game = setup.game.resolve(setup.build)[0]
        variables = home.bare(game.target, own_home) if own_home else {}
        home.put_saves_in_scratch(game.target, folder)
        if game.target.host and own_home:
            command, in_home = self._hosted(setup, command, folder, own_home, bool(endpoint)), []
        else:
            _require_program(command[0], folder)
            in_home = sandbox.for_ported(game.target, self.scratch.root, self.trace)
        environment = {**self.scratch.environment, "DOUBLETAKE_ENDPOINT": endpoint}
        for name, options in _SANITIZER_OPTIONS.items():
            ours = options.format(memory_mb=int(game.target.limits.memory_mb))
            variables[name] = f"{environment.get(name, '')}:{ours}".lstrip(":")
        variables.update(setup.environment, **self.shim_settings)
        if setup.coverage:
            variables.update(_for_coverage(setup.coverage, {**environment, **variables}))
        # The shim goes before the user's libraries, and passes calls on. The host loads its own.
        if (setup.shimmed or setup.coverage or self.shim_settings) and not game.target.host:
            preloaded = environment.get("LD_PRELOAD", "")
            variables["LD_PRELOAD"] = f"{native.shim()}:{preloaded}".rstrip(":")
        launch = Launch(command, folder, environment, variables, in_home, bool(game.target.host))
        if debugged := self.spawn_in_debugger(launch):
            return debugged
        capped = setup.build not in game.sanitized | setup.game.uncapped
        fixed = sandbox.without_aslr() if setup.fixed_addresses and not game.target.host else []
        command = [*in_home, *fixed, *_limited(game.target.limits, capped), *command]
        environment.update(variables)
        with contextlib.ExitStack() as stack:
            file = stack.enter_context(stdout.open("wb")) if stdout else None
            process = Process(command, folder, environment, stdout=file, keep=endings.ANY_REPORT)
        return process

    def _hosted(
        self, setup: Setup, command: list[str], folder: Path, own_home: Path, attended: bool
    ) -> list[str]:
        """Returns the command under the host. Only its recording's folder is shared."""
        target = setup.game.resolve(setup.build)[0].target
        names_recording = any(str(self.scratch.root) in word for word in command)
        start = folder if target.replay_name and not names_recording else target.root
        shared = [folder if attended else self.scratch.root, *self.shared]
        more, changes = sandbox.options(target, shared, self.trace), hosting.changes_beside(folder)
        later = setup.save and setup.save / hosting.ELSEWHERE
        if home.put_saves_in_changes(target, start != folder, changes, later):
            more.append(f"--changes={changes}")
        more += hosting.run_options(setup, folder)
        if setup.kept_home or sandbox.is_unconfined(target):
            more.append("--keep-home")
        return [*hosting.command(target, start, own_home, attended, more), *command]

    def spawn_in_debugger(self, launch: Launch) -> Process | None:
        """Returns the debugger's process, or None to let the game run by itself."""
        return None

    def on_hang(self, process: Process) -> None:
        """Gives a debugger a last chance to look at a process that has stopped answering."""
