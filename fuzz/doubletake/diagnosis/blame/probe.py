"""Runs a game with a probe in it: gdb, or a tracer for a game in Python.

An order is a JSON object in `order.json`, since it may be more than a pipe holds. A line on one
pipe announces it, and the probe answers on another.

    visits  {places}          tell when each function or line first runs; always the first order
    memory  {}                answer with every value that the game's variables lead to
    watch   {leaves, reads}   tell of each change of those values, or else of each read
    write   {leaves}          put those values in place

What it tells goes into the file `news`, which outlasts the game.
"""

import contextlib
import json
import os
import select
import shutil
import signal
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Sequence

from ...checks import make_plan
from ...drivers.launcher import Launch, Launcher
from ...model.frames import Frame
from ...model.moment import Moment
from ...model.trial import Trial
from ...support.family import await_rest, children_of
from ...support.process import Process
from ...trials.judge import Judge
from ...trials.run import Run
from ..stack import PROBES, gdb_behind_env

PATIENCE = 10.0
POLL_SECONDS = 0.1
REST_SECONDS = 0.5


class Fruitless(Exception):
    """The search cannot go on. The message says what would let it."""


OUT_OF_TIME = "the search for suspects ran out of time: raise --blame-seconds"


@dataclass(frozen=True)
class Call(Frame):
    function_line: int = 0
    allocates: bool = False  # It returns `void *`, as a wrapper of malloc does.
    path: str = ""  # Of its file, where that was compiled.


@dataclass(frozen=True)
class Hit:
    """A watched value changed or was read, or the shim stopped at a call."""

    path: str
    value: str
    stack: tuple[Call, ...]  # The game's own frames, innermost first...
    callee: str  # ...and the function of another's that the first of them called, if any.


@dataclass(frozen=True)
class Inquiry:
    """What the search for one bug's suspects has to work with."""

    judge: Judge
    deadline: float

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise Fruitless(OUT_OF_TIME)

    @contextlib.contextmanager
    def probing(self, places: Sequence[dict[str, Any]] = ()) -> Iterator["Probing"]:
        self.check_time()
        with self.judge.launcher() as plain, contextlib.ExitStack() as pipes:
            yield Probing(self, plain, places, pipes)

    @contextlib.contextmanager
    def run(
        self, trial: Trial, side: str, places: Sequence[dict[str, Any]] = ()
    ) -> Iterator["ProbedRun"]:
        with self.probing(places) as launcher:
            plan = make_plan(self.judge.game, trial, side)
            with contextlib.closing(ProbedRun(launcher, plan, frozenset(trial.moments()))) as run:
                yield run


def _is_python(command: Sequence[str]) -> bool:
    words = command[command.index("--") + 1 :] if "--" in command else command
    first = b""
    with contextlib.suppress(OSError), open(shutil.which(words[0]) or words[0], "rb") as file:
        first = file.readline(200)
    return "python" in Path(words[0]).name or (first.startswith(b"#!") and b"python" in first)


class Probing(Launcher):
    """Orders go to its newest process, and news comes from all."""

    def __init__(
        self,
        inquiry: Inquiry,
        plain: Launcher,
        places: Sequence[dict[str, Any]],
        pipes: contextlib.ExitStack,
    ) -> None:
        super().__init__(plain.scratch, PATIENCE)
        self.shared.append(self.new_folder())
        self._inquiry, self._places, self._pipes = inquiry, places, pipes

    def _open_pipe(self, path: Path) -> int:
        os.mkfifo(path)
        self._pipes.callback(os.close, pipe := os.open(path, os.O_RDWR))
        return pipe

    def spawn_in_debugger(self, launch: Launch) -> Process:
        (folder := self.shared[0] / str(self.started)).mkdir()
        self._orders, self._answers = (self._open_pipe(folder / n) for n in ("orders", "answers"))
        self._order = folder / "order.json"
        self._unanswered, self._in_gdb = 0, not _is_python(launch.command)
        self._send({"op": "visits", "places": self._places})
        if self._in_gdb:
            if not shutil.which("gdb"):
                raise Fruitless("gdb is not installed: apt-get install gdb")
            call = f"sys.path.append({str(PROBES.parent)!r}); sys.dont_write_bytecode = True; "
            call += f"from probes import blame_in_gdb; blame_in_gdb.serve({str(folder)!r})"
            command = gdb_behind_env(launch, f"import sys; {call}", "-nx", "-batch")
            self._process = Process(command, launch.folder, launch.environment)
            return self._process
        variables = {**launch.environment, **launch.variables}
        variables.update(
            PYTHONPATH=os.pathsep.join(filter(None, (variables.get("PYTHONPATH"), str(PROBES)))),
            PYTHONWARNINGS="ignore::blame_in_python.Load",
            DOUBLETAKE_PROBE=str(folder),
            DOUBLETAKE_TREE=str(self._inquiry.judge.game.target.tree),
        )
        self._process = Process([*launch.in_home, *launch.command], launch.folder, variables)
        return self._process

    def _send(self, order: dict[str, Any]) -> None:
        self._order.write_text(json.dumps(order))
        os.write(self._orders, b"\n")
        self._unanswered += 1

    def _await_answers(self) -> Any:
        said = bytearray()
        while self._unanswered:
            self._inquiry.check_time()
            if select.select([self._answers], [], [], POLL_SECONDS)[0]:
                said += (more := os.read(self._answers, 1 << 20))
                self._unanswered -= more.count(b"\n")
            elif self._process.wait(0) is not None:
                raise Fruitless("the game ended while it was examined")
        return json.loads(said.splitlines()[-1]) if said else None

    def ask(self, op: str, **fields: Any) -> Any:
        """For a game that is waiting for its player."""
        self._await_answers()
        # Its reply may reach us before it is back at its wait, with other locals on its stack.
        await_rest(self._process.pid, REST_SECONDS)
        self._send({"op": op, **fields})
        for child in children_of(self._process.pid)[:1] if self._in_gdb else ():
            os.kill(child, signal.SIGSTOP)
        return self._await_answers()

    def _news(self) -> Iterator[Any]:
        for file in sorted(self.shared[0].glob("*/news")):
            with contextlib.suppress(ValueError):  # Its writer was killed.
                yield from map(json.loads, file.read_text().splitlines())

    def visited(self) -> set[str]:
        return {news["visited"] for news in self._news() if "visited" in news}

    def hits(self) -> list[Hit]:
        found = (_hit(news) for news in self._news() if "stack" in news)
        return [hit for hit in found if hit.stack]


def _hit(news: Any) -> Hit:
    calls = [
        Call(f["function"], f["file"], f["line"], "", f["function_line"], f["allocates"], f["path"])
        for f in news["stack"]
    ]
    first = next((n for n, call in enumerate(calls) if call.file), 0)
    own = tuple(call for call in calls if call.file)
    return Hit(news["path"], news["value"], own, calls[first - 1].function if first else "")


class ProbedRun(Run):
    launcher: Probing

    def ask_at(self, moment: Moment, op: str, **fields: Any) -> Any:
        self.advance(moment)
        if self.transcript.over:
            raise Fruitless("the game ended while it was examined")
        return self.launcher.ask(op, **fields)
