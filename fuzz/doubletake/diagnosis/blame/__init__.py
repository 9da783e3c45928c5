"""Finds a bug's suspects: the lines that may hold its mistake, each with the evidence against it.

A crash mostly shows where it is, so `stops` takes its suspects from its stack. A desync or a broken
invariant shows far from its mistake, so its shrunk trial is played again with a probe in the game,
for one experiment after another:

    unrecorded   Which step does the recording lack?
    stalls       Does the recording move on while the game stands still?
    reads        Which call of the C library lets chance in? `heap_misuse` tells more of the heap's.
    omits        Which member has a load, a rollback or a new game left out? `handlers` and `stale`
                 tell which function should have dealt with it.
    writes       Which line writes the first value that differs, and what has led to that?
    branches     Which lines does only one run execute, as the two part?
    invariants   Which write has broken what an assertion checks?

The other modules serve those. `prober` plays the runs, `memory` holds a game's values, `matching`
finds the values that a field stands for, `stretch` is the part of a trial that is watched,
`restoration` watches a load, a rollback or a new game, `one_sided` finds the calls that only one
run makes, and `quoting` adds the source.

The first suspect can decide a bug's id, so the result must not depend on the machine's speed. Each
experiment has a limit in runs or in watchpoint hits, and the time limit is only a backstop.
docs/suspects.md is the user's view of all this.
"""

import time
from dataclasses import replace
from typing import Iterator

from ...checks import CHECKS
from ...drivers.connection import Stopped
from ...model import frames
from ...model.bug import Bug
from ...model.game import Game
from ...model.identity import Identity, Match, match
from ...model.moment import START, Moment
from ...model.suspect import Suspect
from ...model.ticks import lengthened
from ...model.trial import Trial
from ...support.errors import UserError
from ...runs.judge import Judge
from ..locate import Locator
from ..probing import GameEnded
from . import branches, omits, quoting, reads, stalls, stops, unrecorded, writes
from .prober import CannotSearch, Prober

SECONDS = 600.0  # The backstop: about a hundred times what a planted fault takes.
MAX_SUSPECTS = 5  # As many as a person will look at. Chosen by judgement.

# Advice on what would earn a bug a better suspect.
NOT_ASKED = "suspects were not sought: raise --blame-seconds"
NO_TRACE = (
    "the difference was not traced to code that only one run executes; listing more of the state "
    "among the game's fields would show it sooner"
)
NO_STATE = "only its screens were compared; name its state under [state] in a target file"
NO_VALUE = "no field is known to differ, so there is no value to trace back"
AT_THE_START = "the runs differ before any step, so look at how a game is set up and recorded"
ENDED = "the game ended while it was examined"


def _ending_at_divergence(judge: Judge, bug: Bug) -> Bug:
    """Makes the trial end at the very frame at which its playback diverges.

    That frame may lie within a step, or after the last one, as the game winds down.
    """
    if not (judge.game.facts.ticks_are_frames and bug.trial.replayed):
        return bug
    with judge.launcher() as launcher:
        locator = Locator(judge, launcher, bug.trial)
        difference = locator.alignment and locator.alignment.first_difference()
        if not difference:
            return bug
        last_tick = locator.tick_at("a", bug.trial.end)
    steps = lengthened(bug.trial.steps, difference.index - last_tick)
    last_event = max((n for *_, own in bug.trial.settings() for n in own.events), default=0)
    is_pressing = any(CHECKS[name].presses_keys for name in bug.trial.a)
    if is_pressing and len(steps) <= last_event:  # The frame lies within that event.
        return replace(bug, trial=bug.trial.up_to(last_event), moment=Moment(last_event, late=True))
    trial = replace(bug.trial, steps=steps).up_to(len(steps))
    return replace(bug, trial=trial, moment=Moment(len(steps)))


def _differs_alike(judge: Judge, bug: Bug, live: Trial) -> bool:
    """Live runs may differ for a reason of their own, such as their pauses, and not for the bug."""
    failure = judge.failure(live)
    if not failure or failure.kind != bug.kind:
        return False
    with judge.launcher() as launcher:
        seen = Locator(judge, launcher, live).locate(failure.moment)
    filed, found = (
        Identity("", "desync", fields=tuple(own.field for own in differences))
        for differences in (bug.differences, seen.fields)
    )
    return seen.moment.steps == bug.moment.steps and match(filed, found) >= Match.POSSIBLE


def _of_desync(prober: Prober, bug: Bug) -> Iterator[Suspect]:
    # Two live runs can be stopped side by side, which a playback cannot, so they are preferred.
    live = replace(bug.trial, replayed=False)
    if bug.trial.replayed and live.a and not live.b and _differs_alike(prober.judge, bug, live):
        bug = replace(bug, trial=live)
    varied_calls = reads.suspects(prober, bug)
    yield from varied_calls
    if any(suspect.why in ("frees", "unset") for suspect in varied_calls):
        return  # The mistake is known, and what garbage has led to would only distract from it.
    if not bug.differences:
        raise CannotSearch(NO_VALUE)
    omitted = [] if varied_calls else omits.suspects(prober, bug)
    yield from omitted or writes.suspects(prober, bug)


def _first_draws(game: Game, bug: Bug) -> list[Suspect]:
    """The runs may make their first differing draw on two different lines, so each gives one."""
    lines = []
    for draws in (bug.draws_b, bug.draws_a):
        for draw in draws[bug.first_draw :][:1]:
            lines.append(frames.Frame(draw.function, draw.file, draw.line))
    lines.sort(key=lambda line: line != bug.site)
    return [quoting.at(game.target, line, "draws") for line in lines]


def _ranked(suspects: list[Suspect]) -> list[Suspect]:
    """Puts the symptoms last, and keeps the first suspect of each line."""
    by_line: dict[tuple[str, int], Suspect] = {}
    for suspect in sorted(suspects, key=lambda suspect: suspect.is_symptom):
        by_line.setdefault((suspect.file, suspect.line), suspect)
    return [*by_line.values()][:MAX_SUSPECTS]


def _usual_advice(game: Game, bug: Bug) -> str:
    if bug.moment == START:
        return AT_THE_START
    return NO_STATE if game.checkpoints_are_screens else NO_TRACE


def with_suspects(judge: Judge, bug: Bug, seconds: float, log: str = "") -> Bug:
    """Returns the bug with its suspects, or with advice on what would earn it some.

    `log` holds the game's last words. If the game cannot be searched to the end, the bug gets what
    was found until then. A mistake of our own is raised.
    """
    if bug.kind == "desync":
        found, advice = _first_draws(judge.game, bug), _usual_advice(judge.game, bug)
    else:
        found, advice = stops.from_stack(judge.game.target, bug, log), stops.advice(judge, bug)
    prober = Prober(judge, time.monotonic() + seconds)
    try:
        if not seconds:
            raise CannotSearch(NOT_ASKED if bug.kind == "desync" else advice)
        if bug.kind != "desync":
            found = stops.by_experiment(prober, bug) + found
        elif stalled := stalls.suspects(prober, bug):
            found += stalled
        else:
            examined = _ending_at_divergence(judge, bug)
            lost_step = unrecorded.first(judge, examined)
            bug = replace(bug, unrecorded=lost_step and min(lost_step, len(bug.trial.steps)))
            for suspect in _of_desync(prober, replace(examined, unrecorded=lost_step)):
                found.append(suspect)
    except CannotSearch as reason:
        advice = str(reason)
    except (Stopped, GameEnded):
        advice = ENDED
    except UserError as error:
        advice = f"the game could not be examined: {error}"
    ranked = _ranked(found)
    if bug.kind == "desync" and time.monotonic() < prober.deadline:
        ranked = _ranked(branches.with_coverage(judge, bug, ranked))
    has_culprit = ranked and not ranked[0].is_symptom
    return replace(bug, suspects=ranked, advice="" if has_culprit else advice)
