"""Who plays the batches on this machine: the driver itself, or a pool of processes."""

import contextlib
import ctypes
import multiprocessing
import os
import signal
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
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


def _become_worker(driver: int) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != driver:  # It died before the call above.
        os._exit(0)
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda *_: None)  # The driver decides. SIG_IGN would reach the games.


@contextlib.contextmanager
def local_workers(job: Job, jobs: int, scratch: Scratch) -> Iterator[Workers]:
    if jobs == 1:
        yield Workers(lambda cases: partial(run_batch, job, cases, scratch), lambda: 1)
        return
    strangers = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(jobs, context, _become_worker, (os.getpid(),))
    try:
        pool.submit(int).result()  # Forks them all now, before any thread draws progress.
        yield Workers(
            lambda cases: pool.submit(run_batch, job, cases, scratch).result, lambda: 2 * jobs + 2
        )
    except BrokenProcessPool:
        raise UserError(
            "a worker process died, perhaps for lack of memory. Lower --jobs."
        ) from None
    finally:
        for worker in set(multiprocessing.active_children()) - strangers:
            worker.kill()  # Their games are the janitor's to end.
        pool.shutdown(cancel_futures=True)
