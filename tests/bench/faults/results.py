"""What each campaign found, kept as JSON lines so that an interrupted benchmark can go on."""

import json
import os
import threading
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Finding:
    """One row of a campaign's report."""

    id: str
    kind: str
    checks: list[str]
    keys: int
    cases: int  # How many had been played when it was first hit...
    seconds: float  # ...and how long that took.
    fits: list[str]  # The patches for which `checks` are the right ones to blame.
    rank: int | None  # Which of its suspects, from 1, is the first to be right.
    reproduces: bool | None  # From a copy of its folder. None if that was not tried.


@dataclass(frozen=True)
class Outcome:
    plot: str
    method: str
    seed: int
    source: str = ""  # A hash of the game, the harness and the patches.
    findings: list[Finding] = field(default_factory=list)
    rules_changed: bool = False
    error: str = ""  # Why the campaign gave no verdict.


class Results:
    """A later line replaces an earlier one of the same campaign."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._outcomes: dict[tuple[str, str, int], Outcome] = {}
        path.touch()
        for line in path.read_text(errors="replace").splitlines():
            try:
                data = json.loads(line)
                data["findings"] = [Finding(**finding) for finding in data["findings"]]
                self._remember(Outcome(**data))
            except (ValueError, TypeError, KeyError):
                continue  # A torn line's campaign is simply run again.

    def _remember(self, outcome: Outcome) -> None:
        self._outcomes[outcome.plot, outcome.method, outcome.seed] = outcome

    def get(self, plot: str, method: str, seed: int) -> Outcome | None:
        return self._outcomes.get((plot, method, seed))

    def add(self, outcome: Outcome) -> None:
        with self._lock, self._path.open("ab+") as file:
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read() != b"\n":  # The last line was torn by a kill.
                    file.write(b"\n")
            file.write(json.dumps(asdict(outcome)).encode() + b"\n")
            self._remember(outcome)
