"""Keeps a worker and its games on one core.

They only ever run in turn, so a second core adds nothing but wake-ups and cold caches.
"""

import contextlib
import ctypes
import os
import socket
from pathlib import Path
from typing import Iterable, Iterator


def _confine(cores: Iterable[int]) -> None:
    """Applies to this thread, to the processes that it starts, and to ZeroMQ's threads."""
    os.sched_setaffinity(0, cores)
    for name in Path("/proc/self/task").glob("*/comm"):
        with contextlib.suppress(OSError):
            if name.read_text().startswith("ZMQbg"):
                os.sched_setaffinity(int(name.parent.name), cores)


def _claim(token: socket.socket, core: int) -> bool:
    """An abstract socket's name is a lock between campaigns that leaves no file behind."""
    try:
        token.bind(f"\0doubletake-core-{core}")
    except OSError:
        return False
    return True


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """The current core if no other worker has it, else any free one, else all as before."""
    usable, current = os.sched_getaffinity(0), int(ctypes.CDLL(None).sched_getcpu())
    with socket.socket(socket.AF_UNIX) as token:
        choices = sorted(usable, key=lambda core: core != current)
        core = next((core for core in choices if _claim(token, core)), None)
        _confine(usable if core is None else {core})
        try:
            yield
        finally:
            _confine(usable)
