"""Who plays the batches on this machine: the driver itself, or a pool of processes."""

import contextlib
import ctypes
import multiprocessing
import os
import queue
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Callable, Iterator, Sequence

from ..batch import Job, Result, run_batch
from ..cases import Case
from ..driving.scratch import Scratch
from ..errors import UserError

Pending = Callable[[], Result]  # Waits for a batch's result.

_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Sequence[Case]], Pending]
    appetite: Callable[[], int]  # How many batches should be under way.


def usable_cores() -> int:
    """The cores that this process may use, within a container's quota."""
    cores = len(os.sched_getaffinity(0))
    with contextlib.suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return max(1, min(cores, -(-int(quota) // int(period))))
    return cores


def _serve(driver: int, line: Connection, job: Job, scratch: Scratch) -> None:
    """A worker's life: it plays the batches that come down its line."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda *_: None)  # The driver decides. SIG_IGN would reach the games.
    while os.getppid() == driver:  # It may have died before the first call above.
        cases = line.recv()
        try:
            line.send(run_batch(job, cases, scratch))
        except Exception as error:
            line.send(error)


def _play_on(idle: "queue.Queue[Connection]", cases: Sequence[Case]) -> Result:
    line = idle.get()
    try:
        line.send(cases)
        answer: Result | Exception = line.recv()
    except (EOFError, OSError):
        raise UserError("a worker died, perhaps for lack of memory. Lower --jobs.") from None
    finally:
        idle.put(line)
    if isinstance(answer, Exception):
        raise answer
    return answer


@contextlib.contextmanager
def local_workers(job: Job, jobs: int, scratch: Scratch) -> Iterator[Workers]:
    """Each worker has a line of its own. ProcessPoolExecutor's share one, which a worker that is
    killed in mid-answer blocks for ever."""
    if jobs == 1:
        yield Workers(lambda cases: partial(run_batch, job, cases, scratch), lambda: 1)
        return
    context = multiprocessing.get_context("fork")
    idle: queue.Queue[Connection] = queue.Queue()
    with contextlib.ExitStack() as stack:
        callers = ThreadPoolExecutor(jobs)  # It starts no thread until the forks are done.
        stack.callback(callers.shutdown, cancel_futures=True)
        for _ in range(jobs):
            ours, theirs = context.Pipe()
            worker = context.Process(target=_serve, args=(os.getpid(), theirs, job, scratch))
            with theirs:
                worker.start()
            stack.callback(worker.join)
            stack.callback(worker.kill)  # Its games are the janitor's to end.
            idle.put(ours)
        yield Workers(
            lambda cases: callers.submit(_play_on, idle, cases).result, lambda: 2 * jobs + 2
        )
