"""Starts a game's processes with a probe in them, and talks to that probe.

The stacks of crashes and hangs come this way, and so does the evidence against suspects. The
package `probes` holds the scripts at the other end, and `probes/shared.py` describes the files
through which they talk.
"""

import contextlib
import json
import os
import re
import select
import shlex
import shutil
import signal
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Callable, Iterator, Literal, Sequence

import psutil

from ..drivers.launcher import Launch, Launcher
from ..support.errors import UserError
from ..support.family import await_rest, children_of, family_of
from ..support.process import Process
from ..runs.judge import Judge
from .probes.shared import MAX_HITS, fair_waits

Job = Literal["crash", "hang", "blame"]

PROBES = Path(__file__).with_name("probes")
POLL_SECONDS = 0.1
# The next two are the game's own time, as `fair_waits` counts it. Both were chosen by judgement.
REST_SECONDS = 0.5  # For a game to get back to its wait. One that polls for input never rests.
PYTHON_SECONDS = 3.0  # For Python to find its loop. It cannot while it is stuck in C code.
GDB_SECONDS = 120.0  # Only a backstop: gdb finds a loop in a few seconds, and then ends.
SCRIPT_BYTES = 1 << 16  # A script that only starts a game is far shorter.
_INTERPRETER = re.compile(r"(?:^|[\s/])(?:(?P<python>python)|love|luajit|lua)[-\d.]*(?:\s|$)")


class GameEnded(Exception):
    """The game ended before its probe could answer."""


def gdb_with_variables(launch: Launch, *options: str) -> list[str]:
    """Returns a command for gdb. The launch's variables reach the game alone, and not gdb."""
    wrapper = shlex.join(["env", *(f"{name}={value}" for name, value in launch.variables.items())])
    command = [*launch.in_home, "gdb", "-q"]
    for setting in ("debuginfod enabled off", "print thread-events off", f"exec-wrapper {wrapper}"):
        command += ["-iex", f"set {setting}"]
    return [*command, *options]


def gdb_with_probe(launch: Launch, module: str, call: str, *options: str) -> list[str]:
    """Returns a command for gdb that makes `call` in a module of `probes`, to start the game."""
    script = (
        f"import sys; sys.path.append({str(PROBES.parent)!r}); sys.dont_write_bytecode = True; "
        f"from probes import {module}; {module}.{call}"
    )
    # gdb cannot load a game that is a script, but it can follow `env` into one.
    program = ["--args", "env", *launch.command]
    return gdb_with_variables(launch, "-ex", f"python {script}", *options, *program)


def _interpreter(command: Sequence[str]) -> str:
    """Returns "python" or "lua" if the game is in that language, and else an empty text."""
    program = command[command.index("--") + 1] if "--" in command[:-1] else command[0]
    script = ""
    with contextlib.suppress(OSError), open(shutil.which(program) or program, "rb") as file:
        script = (
            file.read(SCRIPT_BYTES).decode(errors="replace") if file.peek()[:2] == b"#!" else ""
        )
    first_line, _, rest = script.partition("\n")
    # A shell script may start an interpreter. Its last line says which, since it may use others.
    for text in (Path(program).name, first_line, rest.strip().rpartition("\n")[2]):
        if match := _INTERPRETER.search(text):
            return "python" if match["python"] else "lua"
    return ""


def _in_lua(value: object) -> str:
    """Spells what JSON could hold as a literal of Lua's, which has no parser for JSON."""
    if isinstance(value, dict):
        return "{" + ",".join(f"[{_in_lua(k)}]={_in_lua(v)}" for k, v in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "{" + ",".join(map(_in_lua, value)) + "}"
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte}" for byte in os.fsencode(value)) + '"'
    return "nil" if value is None else json.dumps(value)


def _lua_variables(folder: Path, settings: dict[str, Any]) -> dict[str, str]:
    """Returns the variables that make the shim load the probe into Lua."""
    (folder / "settings.lua").write_text("return " + _in_lua({**settings, "most_hits": MAX_HITS}))
    return {
        "DOUBLETAKE_PROBE": str(folder),
        "DOUBLETAKE_LUA_PROBE": str(PROBES / "blame_in_lua.lua"),
    }


def _python_variables(launch: Launch, folder: Path) -> dict[str, str]:
    """Returns the variables that make any Python import its probe as it starts."""
    # The link gives the package a name that hides none of the game's modules.
    (folder / "doubletake_probes").symlink_to(PROBES)
    usual_path = {**launch.environment, **launch.variables}.get("PYTHONPATH")
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, (usual_path, str(folder)))),
        "PYTHONWARNINGS": "ignore::doubletake_probes.in_python.Load",
        "DOUBLETAKE_PROBE": str(folder),
    }


def _checked(message: dict[str, Any]) -> dict[str, Any]:
    if "error" in message:
        raise RuntimeError(f"a probe has failed:\n{message['error']}")
    return message


@dataclass(frozen=True)
class Probed:
    """A process with a probe, and the ends of the probe's two pipes."""

    process: Process
    in_gdb: bool  # Then `process` is gdb, and the game descends from it.
    folder: Path
    requests: int
    replies: int

    def events(self) -> list[dict[str, Any]]:
        file = self.folder / "events"
        # The last line is cut short if the probe was killed while it wrote.
        lines = file.read_text().split("\n")[:-1] if file.exists() else []
        return [_checked(json.loads(line)) for line in lines]

    def ask(self, method: str, check_time: Callable[[], None], **arguments: Any) -> dict[str, Any]:
        """Calls a method of `BlameProbe` in a game that has answered its latest step."""
        # That answer may reach us before the game is back at its wait, with other locals.
        for seconds in fair_waits(REST_SECONDS, family_of(self.process.pid)):
            await_rest(self.process.pid, seconds)
        request = {"method": method, **arguments}
        (self.folder / "request.json").write_text(json.dumps(request))
        if (self.folder / "settings.lua").exists():
            (self.folder / "request.lua").write_text("return " + _in_lua(request))
        os.write(self.requests, b"\n")
        if self.in_gdb:
            self._interrupt_gdb()
        reply = bytearray()
        while not reply.endswith(b"\n"):
            check_time()
            if select.select([self.replies], [], [], POLL_SECONDS)[0]:
                reply += os.read(self.replies, 1 << 20)
            elif self.process.wait(0) is not None:
                raise GameEnded
        return _checked(json.loads(reply))

    def ask_for_loop(self) -> None:
        """Has the probes of a hung game tell its stack."""
        pythons = [pid for pid in family_of(self.process.pid) if self._has_python_probe(pid)]
        # A Python with children may be a mere launcher, so gdb looks at those instead.
        if pythons and not children_of(pythons[-1]):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pythons[-1], signal.SIGUSR2)
            for seconds in fair_waits(PYTHON_SECONDS, pythons[-1:]):
                self.process.wait(seconds)
        if self.in_gdb and self._interrupt_gdb():
            self.process.wait(GDB_SECONDS)

    def _interrupt_gdb(self) -> bool:
        """Stops gdb's child, so that the probe gets control. Returns False if there is none."""
        for child in children_of(self.process.pid):
            with contextlib.suppress(ProcessLookupError):
                os.kill(child, signal.SIGSTOP)
                return True
        return False

    def _has_python_probe(self, pid: int) -> bool:
        with contextlib.suppress(psutil.Error):
            files = psutil.Process(pid).open_files()
            return any(Path(file.path) == self.folder / "listening" for file in files)
        return False


class ProbingLauncher(Launcher):
    """Puts a probe into each process that it starts. `probing` makes one."""

    def __init__(self, plain: Launcher, settings: dict[str, Any], pipes: contextlib.ExitStack):
        super().__init__(plain.scratch, plain.timeout_scale)
        self.probed: list[Probed] = []  # The oldest is first.
        self._settings, self._pipes = settings, pipes
        self._folders = self.new_folder()
        self.shared.append(self._folders)

    def _open_pipe(self, path: Path) -> int:
        os.mkfifo(path)
        pipe = os.open(path, os.O_RDWR)
        self._pipes.callback(os.close, pipe)
        return pipe

    def spawn_in_debugger(self, launch: Launch) -> Process:
        folder = self._folders / str(len(self.probed))
        folder.mkdir()
        (folder / "settings.json").write_text(json.dumps(self._settings))
        pipes = self._open_pipe(folder / "requests"), self._open_pipe(folder / "replies")

        # A stack may come from gdb or from the game's runtime. Blame needs exactly one probe.
        job, in_gdb = self._settings["job"], bool(shutil.which("gdb"))
        variables = {}
        if job == "crash":
            variables = {"RUST_BACKTRACE": "1", "PYTHONFAULTHANDLER": "1"}
        elif job == "hang":
            variables = _python_variables(launch, folder)
        elif (language := _interpreter(launch.command)) == "python":
            variables, in_gdb = _python_variables(launch, folder), False
        elif language == "lua" and launch.hosted:
            variables, in_gdb = _lua_variables(folder, self._settings), False
        elif not in_gdb:
            raise UserError("gdb is not installed: apt-get install gdb")
        launch = replace(launch, variables={**launch.variables, **variables})

        if in_gdb:
            module = "blame_in_gdb" if job == "blame" else "stack_in_gdb"
            # gdb's own complaints must not pass for a crash of the game's, hence the status 0.
            options = "-nx", "-batch", "-ex", "quit 0"
            command = gdb_with_probe(launch, module, f"main({str(folder)!r})", *options)
            process = Process(command, launch.folder, launch.environment)
        else:
            environment = {**launch.environment, **launch.variables}
            process = Process([*launch.in_home, *launch.command], launch.folder, environment)
        self.probed.append(Probed(process, in_gdb, folder, *pipes))
        return process

    def on_hang(self, process: Process) -> None:
        for probed in self.probed:
            if probed.process is process and self._settings["job"] == "hang":
                probed.ask_for_loop()

    def events(self) -> list[dict[str, Any]]:
        return [event for probed in self.probed for event in probed.events()]


@contextlib.contextmanager
def probing(
    judge: Judge, job: Job, timeout_scale: float, places: Sequence[dict[str, Any]] = ()
) -> Iterator[ProbingLauncher]:
    """Gives a launcher for the block. Its probes tell when each of `places` first runs.

    A place has a `name`, a `source` file, and a `function` or a `line`.
    """
    target = judge.game.target
    settings = {"job": job, "tree": str(target.tree), "places": places}
    settings.update(fields=target.state.fields, ignore=target.state.ignore)
    with judge.launcher() as plain, contextlib.ExitStack() as pipes:
        launcher = ProbingLauncher(plain.with_timeout_scale(timeout_scale), settings, pipes)
        yield launcher
        launcher.events()  # This raises a probe's own mistake, even if nobody reads the events.
