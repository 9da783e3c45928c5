"""Lists a process's descendants, and waits for them to fall asleep."""

import contextlib
import time

import psutil

POLL_SECONDS = 0.002
_BUSY = psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_TRACING_STOP


def children_of(pid: int, recursive: bool = False) -> list[int]:
    try:
        return [child.pid for child in psutil.Process(pid).children(recursive)]
    except psutil.NoSuchProcess:
        return []


def family_of(pid: int) -> list[int]:
    return [pid, *children_of(pid, recursive=True)]


def _is_busy(pid: int) -> bool:
    with contextlib.suppress(psutil.NoSuchProcess):
        threads = psutil.Process(pid).threads()
        return any(psutil.Process(thread.id).status() in _BUSY for thread in threads)
    return False


def await_rest(pid: int, seconds: float) -> None:
    """Waits until every thread of the family sleeps, for at most `seconds`: a poller never does."""
    family, deadline = family_of(pid), time.monotonic() + seconds
    while any(map(_is_busy, family)) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
