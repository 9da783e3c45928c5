"""What all probes have in common. Each talks to the harness through files in a folder of its own.

    settings.json   The job, the game's source tree and [state], and the places to tell visits of.
    events          What the probe has seen, as one JSON object a line. It outlasts the game.
    request.json    The latest request. It is a file because it may be more than a pipe holds.
    requests        A pipe. A line on it announces a request...
    replies         ...and a line of JSON on this pipe answers it.

An event or a reply with an `error` holds the traceback of a mistake in the probe. A `stack` is a
list of frames, innermost first, each with `function`, `file`, `line`, `function_line` and `path`.

Only a probe for blame takes requests. They are the methods of `BlameProbe`.
"""

from __future__ import annotations

import abc
import json
import os
import traceback
from typing import Any, Iterator, Sequence

# A value that changes in every frame would slow the game to a crawl. Chosen by judgement.
MAX_HITS = 300
# These two end a wait on a machine that hardly runs the game at all. Chosen by judgement.
SHORTEST_SECONDS = 0.02
MAX_WAITS = 30

Stack = list[dict[str, Any]]


def read_settings(folder: str) -> Any:
    with open(os.path.join(folder, "settings.json")) as file:
        return json.load(file)


def tell(folder: str, message: dict[str, Any], file_name: str = "events") -> None:
    with open(os.path.join(folder, file_name), "a") as file:
        print(json.dumps(message), file=file)


def scheduled_seconds(task: int | str) -> tuple[float, float]:
    """Returns how long a thread has run, and how long it has waited for a free core."""
    try:
        with open(f"/proc/{task}/schedstat") as file:
            running, queued, _ = map(int, file.read().split())
    except OSError:  # The thread has ended, or the kernel keeps no such figures.
        return 0.0, 0.0
    return running / 1e9, queued / 1e9


def fair_waits(seconds: float, tasks: Sequence[int | str]) -> Iterator[float]:
    """Yields lengths of time to wait, until the threads `tasks` have had `seconds` to themselves.

    The first is `seconds`. Each further one makes up for the time that a busy machine kept the
    threads from running during the one before, so a game gets as far as on an idle machine.
    """
    for _ in range(MAX_WAITS):
        before = {task: scheduled_seconds(task)[1] for task in tasks}
        yield seconds
        lost = max((scheduled_seconds(task)[1] - before[task] for task in tasks), default=0.0)
        seconds = min(seconds, lost)
        if seconds < SHORTEST_SECONDS:
            return


class BlameProbe(abc.ABC):
    """Serves the harness's requests, which come only while the game waits for its player."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.places: list[dict[str, Any]] = read_settings(folder)["places"]
        self._requests = open(os.path.join(folder, "requests"))
        self._hits = 0

    @abc.abstractmethod
    def memory(self, reader: list[str]) -> dict[str, Any]:
        """Returns the game's values, as the command `reader` prints them for compiled code."""

    @abc.abstractmethod
    def watch(self, leaves: list[dict[str, Any]], reads: bool) -> None:
        """Tells of each change of these values from now on, or else of each read."""

    @abc.abstractmethod
    def write(self, leaves: list[dict[str, Any]]) -> None:
        """Puts these values into the game."""

    def serve_request(self) -> None:
        self._requests.readline()
        with open(os.path.join(self.folder, "request.json")) as file:
            request = json.load(file)
        try:
            reply = getattr(self, request.pop("method"))(**request) or {}
        except Exception:
            reply = {"error": traceback.format_exc()}
        tell(self.folder, reply, "replies")

    @property
    def has_hits_left(self) -> bool:
        return self._hits < MAX_HITS

    def tell_hit(self, path: str, value: str, stack: Stack) -> None:
        self._hits += 1
        tell(self.folder, {"path": path, "value": value, "stack": stack})

    def tell_visit(self, name: str) -> None:
        tell(self.folder, {"visited": name})
