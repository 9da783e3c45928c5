"""Plays the runs that the search for one bug's suspects needs, each with a probe in the game."""

import contextlib
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Sequence

from ...checks import make_plan
from ...drivers import values
from ...model.frames import Frame, is_library_code
from ...model.moment import START, Moment
from ...model.target import Target
from ...model.trial import Trial
from ...runs.ending import noting_stops
from ...runs.judge import Judge
from ...runs.run import Run
from ..probing import GameEnded, Probed, ProbingLauncher, probing
from . import memory
from .memory import Leaf, Memory

# It multiplies the target's time limits, which must not end a run that gdb and a busy machine have
# merely slowed down. Chosen by judgement.
TIMEOUT_SCALE = 30.0
# On a busy machine, gdb 13 sometimes deadlocks in a script that starts a program just as another
# ends. That must not cost the bug its suspects. Chosen by judgement.
MAX_STARTS = 3
OUT_OF_TIME = "the search for suspects ran out of time: raise --blame-seconds"

HEAP_CALLS = "malloc", "calloc", "realloc", "free"
# For a value whose last hit is what counts, so that it must not lose any. Chosen by judgement.
MANY_HITS = 1000

Span = dict[str, Any]  # As `Leaf.span_to_watch` gives it.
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

    @property
    def caller_of_wrappers(self) -> Call:
        """A game's wrapper of malloc is the same for all its objects, so its caller says more."""
        return next((call for call in self.stack if not call.allocates), self.stack[0])


def other_side(side: str) -> str:
    return "b" if side == "a" else "a"


def hits_of(launcher: ProbingLauncher | Probed) -> list[Hit]:
    """Returns the hits in one process, or in all, that have a frame of the game's own."""
    hits = []
    for event in launcher.events():
        calls = [Call(**frame) for frame in event.get("stack", ())]
        own = tuple(call for call in calls if call.file and not is_library_code(call))
        if own:
            inner = [call.function for call in reversed(calls[: calls.index(own[0])])]
            # A C++ game comes to these through many layers of its standard library.
            callee = next((name for name in inner if name in HEAP_CALLS), "".join(inner[:1]))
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
    def run(
        self, trial: Trial, side: str, places: Sequence[Place] = (), early: Sequence[Span] = ()
    ) -> Iterator["ProbedRun"]:
        """Gives a run that has begun, unless the game has stopped at each of its starts.

        Writes to `early` are watched even before that, while any earlier game is played.
        """
        for attempt in range(1, MAX_STARTS + 1):
            with self.launcher(places) as launcher:
                with contextlib.closing(ProbedRun(self, launcher, trial, side)) as run:
                    if early:
                        run.watch_from_outset(early, reads=False)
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
        self._after_move: tuple[Sequence[Span], bool] | None = None

    @property
    def in_gdb(self) -> bool:
        return self.launcher.probed[-1].in_gdb

    def move_to_new_process(self, save: Path | None = None, resumes: bool = False) -> None:
        super().move_to_new_process(save, resumes)
        if self._after_move:
            self.watch_from_outset(*self._after_move)

    def watch_from_outset(self, spans: Sequence[Span], reads: bool) -> None:
        with noting_stops(self.transcript):
            self.session.ask("hello")  # Until it has answered once, the game may not be up.
        if self.transcript.over:
            raise GameEnded
        self.ask("watch", leaves=spans, reads=reads)

    def watch_after_move(self, spans: Sequence[Span], reads: bool) -> None:
        """Has `spans` watched in the next process too, from before it loads its save."""
        self._after_move = spans, reads

    def ask(self, method: str, **arguments: Any) -> dict[str, Any]:
        """Calls a method of the probe now. A load may have moved the run to a new process."""
        return self.launcher.probed[-1].ask(method, self._prober.check_time, **arguments)

    def _ask(self, moment: Moment, method: str, **arguments: Any) -> dict[str, Any]:
        self.advance(moment)
        if self.transcript.over:
            raise GameEnded
        return self.ask(method, **arguments)

    def memory_at(self, moment: Moment) -> Memory:
        reader = values.command(self._prober.target) if self.launcher.probed[-1].in_gdb else []
        reply = self._ask(moment, "memory", reader=reader)
        if "refusal" in reply:
            raise CannotSearch(reply["refusal"])
        return memory.parse(reply)

    def watch_from(self, moment: Moment, spans: list[dict[str, Any]], reads: bool) -> None:
        """Watches `spans`, which come from `Leaf.span_to_watch`, for writes or else for reads."""
        self._ask(moment, "watch", leaves=spans, reads=reads)

    def write_at(self, moment: Moment, leaves: Sequence[Leaf], **more: bool) -> None:
        """`is_constructed` may say of a static whether its first use is to count as past."""
        written = [
            {"path": own.path, "address": own.address, "raw": own.raw, **more} for own in leaves
        ]
        self._ask(moment, "write", leaves=written)
