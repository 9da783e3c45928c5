"""A plan: one side of a trial, in the terms of the code that runs it. Checks fill it in."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, NoReturn, Protocol

from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..drivers.setup import Setup
from ..model.outcome import Transcript
from ..model.step import Pace, Steps


class Stage(Protocol):
    """A run in progress, as a check's action sees it."""

    plan: "Plan"
    launcher: Launcher
    session: Session
    transcript: Transcript
    notes: dict[str, Any]  # For a check's own use, from one action to the next.

    def reset(self, seed: int, record: bool = True) -> None:
        """Starts a new game in the same process."""

    def move_to_new_process(self, save: Path | None = None, resumes: bool = False) -> None:
        """Ends the process, and goes on in one that has only just started. See `Setup`."""

    def abandon(self, why: str) -> NoReturn:
        """Ends a run that can no longer be held against the other."""

    def complain(self, summary: str, details: str = "") -> None:
        """Reports a desync that no checkpoint would show."""


Action = Callable[[Stage], None]


@dataclass
class Plan(Setup):
    steps: Steps = ()
    later_build: str | None = None  # For processes after the first, if not the same.
    pace: Pace | None = None  # Of every step...
    paces: dict[int, Pace] = field(default_factory=dict)  # ...but these, counted from 1.
    # Steps that must change nothing, each with the check that asks for them.
    asides: dict[int, tuple[str, Steps]] = field(default_factory=dict)
    leader: "Plan | None" = None  # The other run, if this one must keep to its clock.
    only_last_look: bool = False
    prelude: list[Action] = field(default_factory=list)
    actions: defaultdict[int, list[Action]] = field(default_factory=lambda: defaultdict(list))
    # Why a check would not count. The run starts with these as `undone`, and actions strike them.
    owed: dict[str, str] = field(default_factory=dict)
