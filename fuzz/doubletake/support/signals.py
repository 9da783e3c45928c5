"""The signals that ask the harness to stop."""

import contextlib
import signal
from typing import Iterator

STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """An interrupt waits for the end of the block, so it never finds the books half kept."""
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
        for number in caught[:1]:
            signal.raise_signal(number)
