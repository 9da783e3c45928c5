"""Shows how a campaign is going: a live line on a terminal, plain lines in a log."""

import contextlib
import datetime
import time
from typing import Callable, Iterator

from rich.progress import BarColumn, Progress, TextColumn

from ..console import console, say
from ..text import plural

PLAIN_INTERVAL = 2.0  # Seconds between lines at first; they grow rarer, up to one a minute.

# Takes the fraction done, seconds left, cases, turns a second and distinct bugs.
Update = Callable[[float, float, int, float, int], None]


def _line(left: float, cases: int, rate: float, bugs: int) -> str:
    remaining = datetime.timedelta(seconds=round(max(0, left)))
    return f"{plural(cases, 'case')}, {rate:,.0f} turns/s, {plural(bugs, 'bug')}, {remaining} left"


@contextlib.contextmanager
def show_progress(quiet: bool) -> Iterator[Update]:
    if console.is_terminal and not quiet:
        columns = BarColumn(20), TextColumn("{task.description}")
        with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
            task = bar.add_task("starting", total=1.0)
            yield lambda done, *rest: bar.update(task, completed=done, description=_line(*rest))
        return
    began = time.monotonic()
    due = began

    def update(done: float, left: float, cases: int, rate: float, bugs: int) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due and not quiet:
            due = now + min(60, PLAIN_INTERVAL + (now - began) / 10)
            say(_line(left, cases, rate, bugs))

    yield update
