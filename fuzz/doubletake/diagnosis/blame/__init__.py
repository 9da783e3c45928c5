"""Finds a bug's suspects: the lines that may hold its mistake. docs/suspects.md has the ways."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Iterator

from ...drivers.connection import Stopped
from ...model import frames
from ...model.bug import Bug
from ...model.cause import are_unrelated, first_parts
from ...model.game import Game
from ...model.moment import START, Moment
from ...model.suspect import Suspect
from ...model.ticks import lengthened
from ...model.trial import Trial
from ...support.errors import UserError
from ...trials.judge import Judge
from .. import footage
from ..locate import Locator
from . import omits, quoting, reads, unrecorded, writes
from .probe import Fruitless, Inquiry

SECONDS = 60.0
MAX_SUSPECTS = 5
NOT_ASKED = "suspects were not sought: raise --blame-seconds"
NO_TRACE = (
    "the difference was not traced to code that only one run executes; listing more of the state "
    "among the game's fields would show it sooner"
)
NO_STATE = "only its screens were compared; name its state under [state] in a target file"
NO_VALUE = "no field is known to differ, so there is no value to trace back"
AT_THE_START = "the runs differ before any key, so look at how a game is set up and recorded"


def _of_stop(judge: Judge, bug: Bug, log: str) -> list[Suspect]:
    if not bug.site:
        return []
    found = [quoting.at(judge.game.target, bug.site, "crashes")]
    freeing = frames.from_log(log.partition("freed by")[2].partition("allocated by")[0])
    freers = {frame.function for frame in freeing}
    both = [frame for frame in bug.stack if frame.function in freers]
    if (holder := frames.culprit(both)) and holder != bug.site:
        evidence = "Both the call that frees the memory and its later use come through here."
        # The helpers of a header only use the pointer that they are given.
        below = bug.stack[: bug.stack.index(holder)]
        only_helpers = all(Path(frame.file).suffix.startswith(".h") for frame in below)
        found.insert(not only_helpers, quoting.at(judge.game.target, holder, "calls", evidence))
    return found


def _until_parting(judge: Judge, bug: Bug) -> Bug:
    """A playback in a window may part within a hold, or after the last, as the game winds down."""
    if not (judge.game.filmed and bug.trial.replayed):
        return bug
    with judge.launcher() as launcher:
        alignment, trial = Locator(judge, launcher, bug.trial).alignment, bug.trial
        if not (parting := alignment and alignment.parting()):
            return bug
        end = footage.tick_at(judge.game, launcher, trial, "a", trial.end)
    steps = lengthened(trial.steps, parting.tick - end)
    return replace(
        bug, trial=replace(trial, steps=steps).up_to(len(steps)), moment=Moment(len(steps))
    )


def _differs_alike(judge: Judge, bug: Bug, live: Trial) -> bool:
    """Live runs may differ for a reason of their own, such as their pauses, and not for the bug."""
    if not (failure := judge.failure(live)) or failure.kind != bug.kind:
        return False
    with judge.launcher() as launcher:
        seen = Locator(judge, launcher, live).locate(failure.moment)
    filed = first_parts(replace(seen, fields=bug.differences))
    return seen.moment.steps == bug.moment.steps and not are_unrelated(first_parts(seen), filed)


def _of_difference(inquiry: Inquiry, bug: Bug) -> Iterator[Suspect]:
    # Two live runs can be held side by side, which a playback cannot.
    live = replace(bug.trial, replayed=False)
    if bug.trial.replayed and live.a and not live.b and _differs_alike(inquiry.judge, bug, live):
        bug = replace(bug, trial=live)
    yield from (read := reads.suspects(inquiry, bug))
    if not bug.differences:
        raise Fruitless(NO_VALUE)
    omitted = [] if read else omits.suspects(inquiry, bug)
    yield from omitted or writes.suspects(inquiry, bug)


def _first_draws(bug: Bug) -> list[frames.Frame]:
    """The runs may make their first differing draw on two different lines."""
    draws = (draw for own in (bug.draws_b, bug.draws_a) for draw in own[bug.first_draw :][:1])
    lines = (frames.Frame(draw.function, draw.file, draw.line) for draw in draws)
    return sorted(lines, key=lambda line: line != bug.site)


def _usual_advice(game: Game, bug: Bug) -> str:
    return AT_THE_START if bug.moment == START else NO_STATE if game.only_screens else NO_TRACE


def with_suspects(judge: Judge, bug: Bug, seconds: float, log: str = "") -> Bug:
    """If the game cannot be searched to the end, the bug gets what was found until then."""
    if bug.kind != "desync":
        found = _of_stop(judge, bug, log)
        return replace(
            bug, suspects=found, advice="" if found or not bug.stack else writes.NO_DEBUG_INFO
        )
    found, advice = [], _usual_advice(judge.game, bug)
    try:
        if not seconds:
            raise Fruitless(NOT_ASKED)
        inquiry = Inquiry(judge, time.monotonic() + seconds)
        parted = _until_parting(judge, bug)
        lacking = unrecorded.first(judge, parted)
        bug = replace(bug, unrecorded=lacking and min(lacking, len(bug.trial.steps)))
        found.extend(_of_difference(inquiry, replace(parted, unrecorded=lacking)))
    except Fruitless as fruitless:
        advice = str(fruitless)
    except Stopped:
        advice = "the game ended while it was examined"
    except UserError as error:
        advice = f"the game could not be examined: {error}"
    found[:0] = (quoting.at(judge.game.target, frame, "draws") for frame in _first_draws(bug))
    found.sort(key=lambda suspect: suspect.is_symptom)
    places = {(suspect.file, suspect.line): suspect for suspect in reversed(found)}
    ranked = [s for s in found if places[s.file, s.line] is s][:MAX_SUSPECTS]
    return replace(bug, suspects=ranked, advice="" if ranked and ranked[0].identity else advice)
