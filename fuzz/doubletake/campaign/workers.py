"""Who runs the tasks on this machine: a pool of processes, each with a line of its own.

ProcessPoolExecutor's share one, which a worker that is killed in mid-answer blocks for ever.
"""

import contextlib
import ctypes
import multiprocessing.connection
import os
import pickle
import signal
import traceback
from collections import deque
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Callable, Iterator, Protocol, cast

from ..support.errors import UserError
from ..support.signals import STOPS, uninterrupted
from ..runs.judge import Judge

Task = Callable[[Judge], Any]
Then = Callable[[Any], None]  # Takes a task's result, in the driver; and any sightings before it.

_PR_SET_PDEATHSIG = 1
_MORE_FOLLOWS = b"+"  # No pickle begins with it.


class Workers(Protocol):
    def size(self) -> int:
        """How many tasks can run at once."""

    def submit(self, task: Task, then: Then, urgent: bool = False) -> None:
        """An urgent task goes before all others that have not begun."""

    def collect(self, seconds: float) -> None:
        """Waits that long for tasks to end, and hands on their results or raises their error."""


def usable_cores() -> int:
    """The cores that this process may use, within a container's quota."""
    cores = len(os.sched_getaffinity(0))
    with contextlib.suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return max(1, min(cores, -(-int(quota) // int(period))))
    return cores


def _serve(driver: int, line: Connection, judge: Judge) -> None:
    """A worker's life: it runs the tasks that come down its line."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    for stop in STOPS:
        signal.signal(stop, lambda *_: None)  # The driver decides. SIG_IGN would reach the games.
    judge = replace(judge, tell=lambda news: line.send_bytes(_MORE_FOLLOWS + pickle.dumps(news)))
    while os.getppid() == driver:  # It may have died before the first call above.
        task = line.recv()
        try:
            line.send(task(judge))
        except Exception as error:
            error.add_note(traceback.format_exc())
            line.send(error)


class _Pool:
    def __init__(self, lines: list[Connection]) -> None:
        self._idle, self._size = lines, len(lines)
        self._busy: dict[Connection, Then] = {}
        self._urgent: deque[tuple[bytes, Then]] = deque()
        self._other: deque[tuple[bytes, Then]] = deque()

    def size(self) -> int:
        return self._size

    def submit(self, task: Task, then: Then, urgent: bool = False) -> None:
        (self._urgent if urgent else self._other).append((pickle.dumps(task), then))

    def _dispatch(self) -> None:
        while self._idle and (queue := self._urgent or self._other):
            line = self._idle.pop()
            task, self._busy[line] = queue.popleft()
            line.send_bytes(task)

    def collect(self, seconds: float) -> None:
        try:
            self._dispatch()
            ready = cast(list[Connection], multiprocessing.connection.wait(self._busy, seconds))
            answers = [(line.recv_bytes(), self._busy[line]) for line in ready]
            for line, (answer, _) in zip(ready, answers):
                if not answer.startswith(_MORE_FOLLOWS):
                    del self._busy[line]
                    self._idle.append(line)
            self._dispatch()  # Before the results are read, so that no worker waits for that.
        except (EOFError, OSError):
            raise UserError("a worker died, perhaps for lack of memory. Lower --jobs.") from None
        for answer, then in answers:
            if isinstance(result := pickle.loads(answer.removeprefix(_MORE_FOLLOWS)), Exception):
                raise result
            then(result)


def _start_worker(judge: Judge, stack: contextlib.ExitStack) -> Connection:
    driver = os.getpid()
    ours, theirs = multiprocessing.Pipe()
    # multiprocessing would refuse a caller that is itself one of its workers.
    if not (worker := os.fork()):
        try:
            _serve(driver, theirs, judge)
        finally:
            os._exit(1)
    theirs.close()
    stack.enter_context(ours)
    stack.callback(os.waitpid, worker, 0)
    stack.callback(os.kill, worker, signal.SIGKILL)  # Its games are the janitor's to end.
    return ours


@contextlib.contextmanager
def local_workers(judge: Judge, jobs: int) -> Iterator[Workers]:
    with contextlib.ExitStack() as stack:
        with uninterrupted():  # Or the driver might wait for a worker that nothing kills.
            lines = [_start_worker(judge, stack) for _ in range(jobs)]
        yield _Pool(lines)
