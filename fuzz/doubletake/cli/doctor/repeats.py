"""Tests of whether two runs can be compared: they must agree when they should, and only then."""

import re
import time
from dataclasses import replace
from random import Random
from typing import Iterator, NamedTuple

from ... import checks
from ...checks.base import Check
from ...checks.played_case import PlayedCase
from ...drivers import replays
from ...drivers.connection import Refused, Stopped
from ...drivers.setup import Setup
from ...model.case import USUAL_STEPS
from ...model.game import Game
from ...model.moment import Moment
from ...model.observation import Checkpoint, differing_sections, state_of
from ...model.step import presses
from ...model.trial import Trial
from ...support.errors import UserError
from ...support.text import clip, last_lines, plural
from ...runs import calibration, canary, recordings
from ...runs.judge import Judge
from .common import NO_SHORT_GAME, Concern, require, short_game

# Just over a second, so that a clock on the screen changes, and so does a seed taken from the time.
PAUSE_SECONDS = 1.05
# Both were chosen by judgement.
STEPS_IN_REAL_TIME = 100
MAX_CLOCKS = 3  # If numbers differ in more rows than this, they are not taken for clocks.

_NEVER_COMPLETE = (
    "the game runs on after its 'quit' keys, so its recording is never complete. Under [keys], "
    "set 'quit' to the keys that make it exit, or to [] if it records as it goes."
)
_NUMBER = re.compile(r"\d+(?:[:./-]\d+)*")


class _Look(NamedTuple):
    compared: Checkpoint
    rows: list[str]  # Of its screen, if that is text and is what is compared.


def _trial_to_repeat(judge: Judge) -> Trial:
    """Random moves will do if the target file says which keys move. Otherwise a bot plays."""
    game = judge.game
    if game.real_time or game.facts.unknown_controls:
        return short_game(judge, STEPS_IN_REAL_TIME if game.real_time else USUAL_STEPS).trial
    moves = Random(0).choices(game.target.keys.moves, k=canary.STEPS)
    return Trial(game.target.fit_seed(1), False, presses(tuple(moves)))


def _looks(judge: Judge, trial: Trial, pause: float) -> list[_Look]:
    """Plays the trial's steps in a fresh process, and pauses after the first."""
    game, moments = judge.game, [Moment(count + 1) for count in range(len(trial.steps))]
    looks: list[_Look] = []
    with judge.launcher() as launcher, judge.start(launcher, trial.unvaried(), "a", moments) as run:
        for moment in moments:
            run.advance(moment)
            if run.transcript.over:
                break
            screen = None if game.has_state or game.can("pixels") else run.session.look()
            rows = screen.masked_rows(game.target) if screen else []
            looks.append(_Look(state_of(run.transcript.checkpoints[moment]), rows))
            if len(looks) == 1:
                time.sleep(pause)
    if run.transcript.refusal:
        raise Refused(run.transcript.refusal)
    if run.transcript.stop:
        raise Stopped(run.transcript.stop)
    return looks


def _clocks(a: list[str], b: list[str]) -> Iterator[tuple[int, int, int]]:
    """Yields the row, start and end of each number that differs. Else it raises ValueError."""
    for y, (first, second) in enumerate(zip(a, b, strict=True)):
        spans = [match.span() for row in (first, second) for match in _NUMBER.finditer(row)]
        for x, pair in enumerate(zip(first, second, strict=True)):
            if pair[0] != pair[1]:
                starts, ends = zip(*(span for span in spans if span[0] <= x < span[1]))
                yield y, min(starts), max(ends)


def _masks_for(pairs: list[tuple[_Look, _Look]]) -> list[list[int]]:
    """Returns rectangles that hide all that differs, if that is no more than a few numbers."""
    rows: dict[int, list[int]] = {}
    try:
        for a, b in pairs:
            for y, start, end in _clocks(a.rows, b.rows):
                rows.setdefault(y, []).extend((start, end))
    except ValueError:
        return []
    masks = [[min(xs), y, max(xs) - min(xs), 1] for y, xs in sorted(rows.items())]
    return masks if len(masks) <= MAX_CLOCKS else []


def _advice(game: Game, pairs: list[tuple[_Look, _Look]]) -> str:
    """Says what to do about two runs that differ. `pairs` are those of their looks that do."""
    if masks := _masks_for(pairs):
        masks = [list(mask) for mask in game.target.screen.masks] + masks
        return f"Only numbers differ.\nIf that is a clock, put under [screen]: masks = {masks}"
    if game.facts.virtual_system:
        words = (
            "`run` shows where; list what may rightly differ as 'ignore' under [state], or as "
            "'masks' under [screen]."
        )
    elif not game.seeded:
        return "Pass {seed} in 'play', and seed the game's RNG with it alone."
    else:
        words = (
            "Either {seed} is not the only source of chance, or this is a first desync, which "
            "`run` will explain."
        )
    if not pairs:  # One run merely ended sooner.
        return words
    a, b = pairs[0]
    if game.has_state:
        return f"{words}\nThey differ in {', '.join(differing_sections(a.compared, b.compared))}."
    rows = next((pair for pair in zip(a.rows, b.rows) if pair[0] != pair[1]), ())
    return words + "".join(f"\n| {clip(row.rstrip(), 100)}" for row in rows)


def same_seed(judge: Judge) -> str:
    game = judge.game
    if not game.comparable:
        return ""
    trial, pause = _trial_to_repeat(judge), 0 if game.facts.virtual_system else PAUSE_SECONDS
    a, b = _looks(judge, trial, pause), _looks(judge, trial, 0)
    what = "checkpoints" if game.has_state else "screens"
    differing = [n for n, (x, y) in enumerate(zip(a, b)) if x.compared != y.compared]
    if not differing and len(a) == len(b):
        return f"two processes gave the same {what} for {plural(len(a), 'step')}"
    first = differing[0] if differing else min(len(a), len(b))
    advice = _advice(game, [(a[n], b[n]) for n in differing])
    raise UserError(
        f"two processes with one seed gave different {what} at step {first + 1}. {advice}"
    )


def state(judge: Judge) -> str:
    short = short_game(judge)
    names = next(iter(short.first.checkpoints.values()))["digest"]
    lines = [f"{plural(len(names), 'variable')} read through debug info"]
    lines += [f"Not compared: {path}, as {why}" for path, why in short.first.left_out.items()]
    return "\n".join(lines)


def seeds_differ(judge: Judge) -> str:
    with judge.launcher() as launcher:
        if not (short := canary.sample(judge, launcher)):
            raise Concern(NO_SHORT_GAME)
        canary.prove_comparison(judge, launcher, short)
    by_keys = judge.game.facts.unmodified or judge.game.real_time
    return f"games with different {'keys' if by_keys else 'seeds'} are told apart"


def replay(judge: Judge) -> str:
    if not judge.game.records:
        return ""
    with judge.launcher() as launcher:
        if not (short := canary.sample(judge, launcher)):
            raise Concern(NO_SHORT_GAME)
        if not (file := short.first.recording):
            require(not judge.game.real_time, _NEVER_COMPLETE)  # No 'quit' test has said so.
            raise Concern(f"not tested, since {short.first.unrecorded}.")
        judge = replace(judge, game=calibration.with_room_to_replay(judge.game, launcher, short))
        doubt = canary.prove_replay_command(judge, launcher, short)
        playback = judge.replay(launcher, short.trial, short.first)
        outcome = playback.stop.summary if playback.stop else playback.status
        require(
            playback.status == "ok",
            f"the 'replay' command must exit with 0 on the game's own recording, but gave: "
            f"{outcome}.\n{playback.details.get('error') or last_lines(playback.log, 8)}".rstrip(),
        )
        if judge.game.facts.playback_observed:
            doubt = recordings.shortfall(judge, launcher, short, short.first, playback)
        told = replays.inspect(launcher, Setup(judge.game, short.trial.seed), file, canary.STEPS, 1)
    if doubt:
        raise Concern(doubt)
    if judge.game.target.inspect_args and "state" not in told:
        raise Concern("with 'inspect_args', the verdict should hold 'state', but does not.")
    tells = playback.details or playback.captures
    extra = "" if tells else "; a JSON verdict would earn a better diagnosis"
    return f"the game's own recording verifies, and a forged one does not{extra}"


def _try_out(judge: Judge, check: Check, case: PlayedCase) -> None:
    """A save may rightly fail at a prompt, so several moments are tried."""
    why = ""
    for trial in checks.attempts(check, case):
        if (outcome := judge.outcome(trial)).failure:
            raise Concern(f"under {check.name}, {outcome.failure.summary}. `run` will explain it.")
        if not (why := outcome.shortfall or outcome.undone.get(check.name, "")):
            return
    raise Concern(f"{check.name} was never completed: {why}.")


def sequences(judge: Judge) -> str:
    """Tries the sequences under [keys] that open a menu, save, load or start a new game."""
    game = judge.game
    usable = [
        check
        for check in checks.CHECKS.values()
        if check.presses_keys and not checks.why_unused(check, game)
    ]
    if not usable:
        return ""
    short = short_game(judge)
    case = PlayedCase(game, 0, short.trial, tuple(range(len(short.trial.steps) + 1)))
    for check in usable:
        _try_out(judge, check, case)
    return f"a short game passed {', '.join(check.name for check in usable)}"


def broken_parts(judge: Judge) -> dict[str, str]:
    usable = tuple(name for name, check in checks.CHECKS.items() if not check.missing(judge.game))
    with judge.launcher() as launcher:
        short = canary.sample(judge, launcher)
        return calibration.broken_parts(replace(judge, checks=usable), short) if short else {}
