"""The table of the sources of chance: the clock, random bytes, threads and the heap.

A game that depends on one of these fails under any check, or under none, because every variation
disturbs them a little. Taking checks out of such a trial proves nothing. So diagnosis takes the
chance out instead. It holds a source *steady* in both runs, and then *sways* it in one respect in
run b alone. If the steady pair always agrees and the swayed pair never does, that source is the
cause, and the failure can now be repeated at will.
"""

from dataclasses import dataclass, replace
from typing import Any, Mapping

from ..model.cause import Cause
from ..model.game import Game
from ..model.identity import Signature
from ..model.outcome import Failure
from ..model.rate import Until
from ..model.trial import Setting, Trial
from . import threads, timing
from .base import Judging, controls
from .cross_build import CrossBuild, in_build
from .entropy import Entropy
from .heap import Heap
from .registry import CHECKS
from .save_load import SaveLoad

# Chance of another kind passes this many steady runs and fails as many swayed ones at most once in
# 1,024 times, which it reaches at a rate of one half.
PROOF_RUNS = 5

Options = Mapping[str, Any]
Isolated = tuple[Trial, Failure]


@dataclass(frozen=True)
class Source:
    check: str  # The check whose settings hold it steady and sway it.
    steady: Options
    sways: tuple[Options, ...]  # The most telling comes first.
    keeps: tuple[str, ...] = ()  # Options of the check that have nothing to do with this source.
    sways_may_hang = False  # Otherwise a hang under a sway is put down to the shim.

    def can_steady(self, game: Game) -> bool:
        return True

    def is_usable(self, judge: Judging) -> bool:
        return self.check in judge.checks and self.can_steady(judge.game)

    def _with(self, trial: Trial, side: str, options: Options) -> Trial:
        own = trial.side(side).get(self.check, Setting())
        kept = {name: value for name, value in own.options.items() if name in self.keeps}
        return trial.with_setting(side, self.check, Setting({**kept, **options}, own.events))

    def _pair(self, trial: Trial, steady: Options, sway: Options) -> Trial:
        return self._with(self._with(trial, "a", steady), "b", {**steady, **sway})

    def cures(self, judge: Judging, trial: Trial) -> bool:
        """Whether the trial passes once this source is held steady."""
        if not self.can_steady(judge.game):
            return False
        return not judge.for_experiments().failure(self._pair(trial, self.steady, {}))

    def _is_proven(
        self, judge: Judging, trial: Trial, steady: Options, sway: Options, kind: str
    ) -> bool:
        """On a busy machine a thread may slip out of turn, so one slip only asks for more runs."""
        for runs in (PROOF_RUNS, 2 * PROOF_RUNS):
            if judge.recurs(self._pair(trial, steady, {}), runs, Until.FAILURE).hits:
                continue
            if kind == "hang":  # Each rerun would wait out a timeout.
                return True
            swayed = judge.recurs(self._pair(trial, steady, sway), runs, Until.PASS)
            if swayed.always_at(len(trial.steps)):
                return True
        return False

    def _sway(self, judge: Judging, trial: Trial, sways: tuple[Options, ...]) -> Isolated | None:
        for sway in sways:
            found = judge.failure(self._pair(trial, self.steady, sway))
            if not found or (found.kind == "hang" and not self.sways_may_hang):
                continue
            cut = trial.up_to(found.moment.steps)
            if found.side == "a" or not self._is_proven(judge, cut, self.steady, sway, found.kind):
                return None
            # The bug is easier to understand if only the swayed part need be held steady.
            least = {name: self.steady[name] for name in sway.keys() & self.steady.keys()}
            if least not in ({}, self.steady):
                if self._is_proven(judge, cut, least, sway, found.kind):
                    return self._pair(cut, least, sway), found
            return self._pair(cut, self.steady, sway), found
        return None

    def isolate(self, judge: Judging, trial: Trial) -> Isolated | None:
        """Returns a trial of these steps that fails because its sides differ in this source."""
        return self._sway(judge.for_experiments(), trial.unvaried(), self.sways)

    def may_underlie(self, judge: Judging, cause: Cause) -> bool:
        """Whether the failure may be due to this source, although it seems to need other checks."""
        return cause.failure.kind != "hang" and cause.flaky

    def differs_unasked(self, trial: Trial) -> bool:
        """Whether it differs between the trial's sides in every run, and so does not look flaky."""
        return False

    def signature(self, sway: Setting) -> Signature:
        """Returns the name of a bug that `isolate` showed with this setting on side b."""
        return (f"{self.check} {CHECKS[self.check].effects(sway).facet}".strip(),)


class _Clock(Source):
    def can_steady(self, game: Game) -> bool:
        return not game.facts.ticks_are_frames and bool(controls(CHECKS[self.check], game))


class _RandomBytes(Source):
    def differs_unasked(self, trial: Trial) -> bool:
        return not trial.checks  # Every process has another id, and gets other bytes.


class _Memory(Source):
    """A sanitizer is a further way to sway memory, and it names the very line."""

    sways_may_hang = True  # Rules that run on garbage may well loop for ever.

    def can_steady(self, game: Game) -> bool:
        heap = CHECKS[self.check]
        return not heap.missing(game) and bool(controls(heap, game))

    def is_usable(self, judge: Judging) -> bool:
        return super().is_usable(judge) or bool(_sanitized_build(judge.game))

    def _under_sanitizer(self, judge: Judging, trial: Trial) -> Isolated | None:
        if not (build := _sanitized_build(judge.game)):
            return None
        steady = self._with(trial, "a", self.steady) if self.can_steady(judge.game) else trial
        trial = steady.with_setting("b", CrossBuild.name, in_build(build))
        found = judge.failure(trial)
        if found and found.kind == "sanitizer" and found.side == "b":
            return trial.up_to(found.moment.steps), found
        return None

    def isolate(self, judge: Judging, trial: Trial) -> Isolated | None:
        can_sway, judge = super().is_usable(judge), judge.for_experiments()
        trials = [trial.unvaried()]
        if SaveLoad.name in trial.b:  # The misuse may only come after a load.
            loads = {SaveLoad.name: trial.b[SaveLoad.name]}
            trials.append(replace(trials[0], a=loads, b=loads))
        # Other frames or an interruption make another game, and only that may get to the misuse.
        if leading := {name: own for name, own in trial.a.items() if _steers(name)}:
            trials.append(replace(trials[0], a=leading, b=leading))
        sways = self.sways if can_sway else ()
        for bare in trials:
            # The start alone is compared first, because a hang later on is slow to wait out.
            found = (
                self._sway(judge, bare.up_to(0), sways[-1:])
                or self._under_sanitizer(judge, bare)
                or self._sway(judge, bare, sways)
            )
            if found:
                return found
        return None

    def may_underlie(self, judge: Judging, cause: Cause) -> bool:
        needed, kind = cause.trial.checks, cause.failure.kind
        if kind == "sanitizer":
            return len(needed) > 1  # The other checks only lead there, and may not be needed.
        # A steady heap settles nothing where a build brings its own malloc, or a load moves things.
        if kind != "desync" and needed & {self.check, CrossBuild.name}:
            return True
        if kind == "desync" and not cause.exact:
            if needed & {self.check, CrossBuild.name, SaveLoad.name}:
                return True
        return kind != "hang" and self.cures(judge, cause.trial)

    def differs_unasked(self, trial: Trial) -> bool:
        return trial.replayed  # Live play and a replay leave different things on the stack.

    def signature(self, sway: Setting) -> Signature:
        return self.check, CHECKS[self.check].effects(sway).facet


def _steers(check: str) -> bool:
    return CHECKS[check].changes_play or CHECKS[check].presses_keys


def _sanitized_build(game: Game) -> str:
    playable = (name for name in game.sanitized if name and game.target.builds[name].play)
    return min(playable, default="")


SOURCES = (
    _Clock(
        timing.Timing.name,
        steady={timing.READING: 20},
        sways=tuple({timing.READING: microseconds} for microseconds in timing.READINGS),
        keeps=("pace",),
    ),
    _RandomBytes(
        Entropy.name,
        steady={"bytes": 0, "rand": 0, "pid": 0},  # Every step gets the same numbers.
        sways=({"bytes": 1}, {"rand": 1}, {"pid": 1}, {"bytes": 2}, {"rand": 2}, {"pid": 7654}),
    ),
    Source(
        threads.Threads.name,
        steady=threads.USUAL,
        sways=(
            {"first": threads.NEWEST},
            {"first": threads.MAIN_THEN_NEWEST},
            *({"cores": count} for count in threads.CORES),
        ),
    ),
    _Memory(
        Heap.name,
        steady={"orderly": "rising"},
        sways=({"stack": 0xA5}, {"stack": 0x01}, {"orderly": "falling"}, {"orderly": "spoilt"}),
    ),
)

# Memory that was never set may hold a stale pointer, so its bug can seem to need other addresses.
# Only a sway proves that a bug depends on their order, and that gives ("heap", "addresses").
_SYNONYMS: dict[Signature, Signature] = {
    ("heap contents",): ("heap", "contents"),
    ("heap addresses",): ("heap", "contents"),
    ("heap stack",): ("heap", "stack"),
}


def usual_signature(signature: Signature) -> Signature:
    """Gives a memory bug one name, whether a sway or a random setting showed it."""
    return signature[:1] + _SYNONYMS.get(signature[1:], signature[1:])


def isolated_source(trial: Trial) -> Source | None:
    """Returns the source that the trial holds steady in run a alone, as `isolate` does."""
    for source in SOURCES:
        a, b = (side.get(source.check, Setting()) for side in (trial.a, trial.b))
        if a.options and a.options.items() <= source.steady.items() and a != b:
            return source
    return None
