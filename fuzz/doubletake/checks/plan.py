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


class Running(Protocol):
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
        """Ends a run that can no longer be compared with the other."""

    def complain(self, summary: str, details: str = "") -> None:
        """Reports a desync that no checkpoint would show."""


Action = Callable[[Running], None]


@dataclass
class Plan(Setup):
    steps: Steps = ()
    later_build: str | None = None  # The build of the processes after the first, if it differs.
    pace: Pace | None = None  # The pace of every step...
    paces: dict[int, Pace] = field(default_factory=dict)  # ...except these, counted from 1.
    leader: "Plan | None" = None  # The other run, if this one must keep to its clock.
    only_last_look: bool = False  # No checkpoint is taken before the end.
    prelude: list[Action] = field(default_factory=list)  # These come before the first step.
    # The next two are indexed by the number of steps taken so far. Extra steps must change nothing,
    # and each list comes with the name of the check that asks for it.
    extra_steps: dict[int, tuple[str, Steps]] = field(default_factory=dict)
    actions: defaultdict[int, list[Action]] = field(default_factory=lambda: defaultdict(list))
    # A check counts only if its variation really takes place. This says, for each check, why it
    # might not. The transcript starts with these as `undone`, and actions remove them.
    undone: dict[str, str] = field(default_factory=dict)
