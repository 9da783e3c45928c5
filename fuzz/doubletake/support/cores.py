"""Keeps a worker and its games on one core.

They wait for each other and never run at once, so a second core adds only wake-ups and cold caches.
"""

import contextlib
import ctypes
import os
import socket
from pathlib import Path
from typing import Iterable, Iterator


def _confine(cores: Iterable[int]) -> None:
    """Pins this thread, the processes that it will start, and ZeroMQ's threads."""
    os.sched_setaffinity(0, cores)
    for name in Path("/proc/self/task").glob("*/comm"):
        with contextlib.suppress(OSError):
            if name.read_text().startswith("ZMQbg"):
                os.sched_setaffinity(int(name.parent.name), cores)


def _claim(token: socket.socket, core: int) -> bool:
    """Locks a core against other workers. The lock is an abstract socket, so it leaves no file."""
    try:
        token.bind(f"\0doubletake-core-{core}")
    except OSError:
        return False
    return True


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """Pins the block to a core that no other worker has, if there is one. It prefers this one."""
    usable, current = os.sched_getaffinity(0), int(ctypes.CDLL(None).sched_getcpu())
    with socket.socket(socket.AF_UNIX) as token:
        choices = sorted(usable, key=lambda core: core != current)
        core = next((core for core in choices if _claim(token, core)), None)
        _confine(usable if core is None else {core})
        try:
            yield
        finally:
            _confine(usable)
