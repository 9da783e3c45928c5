"""Shows how a campaign is going: a live line on a terminal, plain lines in a log."""

import contextlib
import time
from typing import Callable, Iterator

from rich.progress import BarColumn, Progress, TextColumn

from ..support.console import console, say

PLAIN_INTERVAL = 2.0  # Seconds between a log's first lines. Later ones are up to a minute apart.

Update = Callable[[float, str], None]  # It takes the fraction that is done, and a text to show.


@contextlib.contextmanager
def show_progress(quiet: bool) -> Iterator[Update]:
    if console.is_terminal and not quiet:
        columns = BarColumn(20), TextColumn("{task.description}")
        with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
            task = bar.add_task("starting", total=1.0)
            yield lambda done, words: bar.update(task, completed=done, description=words)
        return
    due = began = time.monotonic()

    def update(done: float, words: str) -> None:
        nonlocal due
        now = time.monotonic()
        if now >= due and not quiet:
            due = now + min(60, PLAIN_INTERVAL + (now - began) / 10)
            say(words)

    yield update
