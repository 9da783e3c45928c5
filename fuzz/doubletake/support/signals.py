"""The signals that ask the harness to stop."""

import contextlib
import signal
from typing import Iterator

STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Delays an interrupt until the block ends, so that it never finds an update half made."""
    caught: list[int] = []
    before = {}
    with contextlib.suppress(ValueError):  # Only the main thread is ever interrupted.
        for stop in STOPS:
            before[stop] = signal.signal(stop, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
        if caught:
            signal.raise_signal(caught[0])
