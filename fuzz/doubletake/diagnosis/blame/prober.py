"""Plays the runs that the search for one bug's suspects needs, each with a probe in the game."""

import contextlib
import time
from dataclasses import dataclass
from typing import Any, Iterator, Sequence

from ...checks import make_plan
from ...drivers import values
from ...model.frames import Frame
from ...model.moment import START, Moment
from ...model.target import Target
from ...model.trial import Trial
from ...runs.judge import Judge
from ...runs.run import Run
from ..probing import GameEnded, ProbingLauncher, probing
from . import memory
from .memory import Leaf, Memory

# It multiplies the target's time limits, which must not end a run that gdb and a busy machine have
# merely slowed down. Chosen by judgement.
TIMEOUT_SCALE = 30.0
# On a busy machine, gdb 13 sometimes deadlocks in a script that starts a program just as another
# ends. That must not cost the bug its suspects. Chosen by judgement.
MAX_STARTS = 3
OUT_OF_TIME = "the search for suspects ran out of time: raise --blame-seconds"

Place = dict[str, Any]  # As `probing` takes them.


class CannotSearch(Exception):
    """The search for suspects cannot go on. The message tells the user what would let it."""


@dataclass(frozen=True)
class Call(Frame):
    """A frame as a probe describes it."""

    function_line: int = 0
    allocates: bool = False  # It returns `void *`, as a wrapper of malloc does.
    path: str = ""  # The whole path of its file, on the machine that compiled it.


@dataclass(frozen=True)
class Hit:
    """A watched value was changed or read, or the shim stopped at a call that it varies."""

    path: str  # Of the value.
    value: str
    stack: tuple[Call, ...]  # The game's own frames, innermost first.
    callee: str  # The library's function that the innermost of them was calling, if any.


def other_side(side: str) -> str:
    return "b" if side == "a" else "a"


def hits_of(launcher: ProbingLauncher) -> list[Hit]:
    """Returns the hits in all of the launcher's processes that have a frame of the game's own."""
    hits = []
    for event in launcher.events():
        calls = [Call(**frame) for frame in event.get("stack", ())]
        own = tuple(call for call in calls if call.file)
        if own:
            depth = calls.index(own[0])
            callee = calls[depth - 1].function if depth else ""
            hits.append(Hit(event["path"], event["value"], own, callee))
    return hits


def visited_in(launcher: ProbingLauncher) -> set[str]:
    """Returns the names of the places that have run."""
    return {event["visited"] for event in launcher.events() if "visited" in event}


@dataclass(frozen=True)
class Prober:
    judge: Judge
    deadline: float  # By `time.monotonic`.

    @property
    def target(self) -> Target:
        return self.judge.game.target

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise CannotSearch(OUT_OF_TIME)

    def launcher(
        self, places: Sequence[Place] = ()
    ) -> contextlib.AbstractContextManager[ProbingLauncher]:
        self.check_time()
        return probing(self.judge, "blame", TIMEOUT_SCALE, places)

    @contextlib.contextmanager
    def run(self, trial: Trial, side: str, places: Sequence[Place] = ()) -> Iterator["ProbedRun"]:
        """Gives a run that has begun, unless the game has stopped at each of its starts."""
        for attempt in range(1, MAX_STARTS + 1):
            with self.launcher(places) as launcher:
                with contextlib.closing(ProbedRun(self, launcher, trial, side)) as run:
                    run.advance(START)
                    if not run.transcript.stop or attempt == MAX_STARTS:
                        yield run
                        return


class ProbedRun(Run):
    """One side of a trial. Each request first plays on to its moment."""

    launcher: ProbingLauncher

    def __init__(self, prober: Prober, launcher: ProbingLauncher, trial: Trial, side: str) -> None:
        plan = make_plan(prober.judge.game, trial, side)
        super().__init__(launcher, plan, frozenset(trial.moments()))
        self._prober = prober

    def _ask(self, moment: Moment, method: str, **arguments: Any) -> dict[str, Any]:
        self.advance(moment)
        if self.transcript.over:
            raise GameEnded
        # A load may have moved the run to a new process.
        return self.launcher.probed[-1].ask(method, self._prober.check_time, **arguments)

    def memory_at(self, moment: Moment) -> Memory:
        reader = values.command(self._prober.target) if self.launcher.probed[-1].in_gdb else []
        reply = self._ask(moment, "memory", reader=reader)
        if "refusal" in reply:
            raise CannotSearch(reply["refusal"])
        return memory.parse(reply)

    def watch_from(self, moment: Moment, spans: list[dict[str, Any]], reads: bool) -> None:
        """Watches `spans`, which come from `Leaf.span_to_watch`, for writes or else for reads."""
        self._ask(moment, "watch", leaves=spans, reads=reads)

    def write_at(self, moment: Moment, leaves: Sequence[Leaf]) -> None:
        written = [{"path": leaf.path, "address": leaf.address, "raw": leaf.raw} for leaf in leaves]
        self._ask(moment, "write", leaves=written)
