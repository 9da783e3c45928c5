"""Finds a bug's suspects: the lines that may hold its mistake, each with the evidence against it.

A crash shows where it is, so its suspects come from its stack. A desync shows far from its mistake,
so its shrunk trial is played again with a probe in the game, for one experiment after another:

    unrecorded   Which step does the recording lack?
    reads        Which call of the C library lets chance in?
    omits        Which member has a load, a rollback or a new game left out?
    writes       Which line writes the first value that differs, and what has led to that?

The other modules serve those. `prober` plays the runs, `memory` holds a game's values, `matching`
finds the values that a field stands for, `stretch` is the part of a trial that is watched,
`one_sided` finds code that only one run executes, and `quoting` adds the source.

The first suspect can decide a bug's id, so the result must not depend on the machine's speed. Each
experiment has a limit in runs or in watchpoint hits, and the time limit is only a backstop.
docs/suspects.md is the user's view of all this.
"""

import time
from dataclasses import replace
from pathlib import Path
from typing import Iterator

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
from . import omits, quoting, reads, unrecorded, writes
from .prober import CannotSearch, Prober

SECONDS = 600.0  # The backstop: about a hundred times what a planted fault takes.
MAX_SUSPECTS = 5  # As many as a person will look at. Chosen by judgement.

# Advice on what would earn a bug a better suspect.
NOT_ASKED = "suspects were not sought: raise --blame-seconds"
NO_DEBUG_INFO = "build the game with -g, and do not strip it"
NO_TRACE = (
    "the difference was not traced to code that only one run executes; listing more of the state "
    "among the game's fields would show it sooner"
)
NO_STATE = "only its screens were compared; name its state under [state] in a target file"
NO_VALUE = "no field is known to differ, so there is no value to trace back"
AT_THE_START = "the runs differ before any step, so look at how a game is set up and recorded"
ENDED = "the game ended while it was examined"


def _of_stop(judge: Judge, bug: Bug, log: str) -> list[Suspect]:
    """Returns the line of a crash and, for a use after free, the function that leads to both."""
    if not bug.site:
        return []
    crash = quoting.at(judge.game.target, bug.site, "crashes")
    freeing = frames.from_log(log.partition("freed by")[2].partition("allocated by")[0])
    freeing_functions = {frame.function for frame in freeing}
    common = frames.innermost_own(
        [frame for frame in bug.stack if frame.function in freeing_functions]
    )
    if not common or common == bug.site:
        return [crash]
    evidence = "Both the call that frees the memory and its later use come through here."
    caller = quoting.at(judge.game.target, common, "calls", evidence)
    # The helpers of a header only use the pointer that they are given.
    inner = bug.stack[: bug.stack.index(common)]
    if all(Path(frame.file).suffix.startswith(".h") for frame in inner):
        return [caller, crash]
    return [crash, caller]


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
    if bug.kind != "desync":
        found = _of_stop(judge, bug, log)
        return replace(bug, suspects=found, advice=NO_DEBUG_INFO if bug.stack and not found else "")
    found, advice = _first_draws(judge.game, bug), _usual_advice(judge.game, bug)
    try:
        if not seconds:
            raise CannotSearch(NOT_ASKED)
        prober = Prober(judge, time.monotonic() + seconds)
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
    has_culprit = ranked and not ranked[0].is_symptom
    return replace(bug, suspects=ranked, advice="" if has_culprit else advice)
