"""Finds out by experiment how an unmodified game behaves, so that it is compared fairly."""

import contextlib
import itertools
from dataclasses import replace

from ..checks import make_plan
from ..drivers.launcher import Launcher
from ..model.alignment import Leeway, parting_by_looks
from ..model.film import IDLE_TICKS
from ..model.game import Traits
from ..model.keys import IDLE_KEY
from ..model.moment import Moment
from ..model.observation import digest_of
from ..model.step import Hold, Pace, Steps, paced, press
from ..model.ticks import letting_go
from ..model.trial import Trial
from . import compare, recordings
from .following import USUAL_FRAME_MS
from .judge import Judge
from .record import Record
from .run import Run

IDLE_KEYS = 20  # Two seconds of a terminal game's time.
STILL_SCREENS = (
    3  # A still game may show its first screen, a complaint about the key, and one more.
)
SETTLING_TICKS, WATCHED_TICKS = 30, 60  # A move may take a moment to play out.


def _is_animated(judge: Judge, launcher: Launcher, seed: int) -> bool:
    trial = Trial(seed, False, (press(IDLE_KEY),) * IDLE_KEYS)
    plan = replace(make_plan(judge.game, trial, "a"), compared=False)
    with contextlib.closing(Run(launcher, plan, trial.moments())) as run:
        run.advance(trial.end)
    return len({*map(digest_of, run.transcript.checkpoints.values())}) > STILL_SCREENS


def _idle(judge: Judge, after: Steps) -> tuple[Steps, Steps]:
    """Steps in which the game comes to rest, and steps in which it is then watched."""
    if judge.game.real_time:
        return (Hold(letting_go(after), SETTLING_TICKS),), (Hold((), WATCHED_TICKS),)
    return (press(IDLE_KEY),) * 2, (press(IDLE_KEY),) * IDLE_KEYS


def _clock_runs(judge: Judge, launcher: Launcher, short: Record) -> bool:
    """Tried at the start, which may be a menu, and again after some play, which may end it."""
    played = short.trial.steps
    steps: Steps = ()
    watched = []
    for part in ((), played[: len(played) // 2], played[len(played) // 2 :]):
        settling, waiting = _idle(judge, (*steps, *part))
        steps += part + settling
        watched.append((Moment(len(steps)), Moment(len(steps) + len(waiting))))
        steps += waiting
    run = judge.play(launcher, Trial(short.trial.seed, False, steps), "a")
    if any(run.turn_at(start) != run.turn_at(end) for start, end in watched):
        return True
    # With no sign either way, a game in a window is taken to be like most.
    return judge.game.real_time and len({take.clock for take in run.film}) <= 1


def _ticks_by_time(judge: Judge, launcher: Launcher, short: Record) -> bool:
    def clocks(ms: int) -> list[int]:
        steps = (*short.trial.steps, Hold(letting_go(short.trial.steps), WATCHED_TICKS))
        trial = Trial(short.trial.seed, False, tuple(paced(s, Pace(1, ms)) for s in steps))
        return [take.clock for take in judge.play(launcher, trial, "a").film]

    quick, slow = (
        sum(max(0, after - before) for before, after in itertools.pairwise(clocks(ms)))
        for ms in (USUAL_FRAME_MS, 3 * USUAL_FRAME_MS)
    )
    return slow > 1.5 * quick


def _playback_looks_alike(judge: Judge, launcher: Launcher, short: Record) -> bool:
    """With no input to lose and on the same day, only a difference by design is left."""
    trial = Trial(short.trial.seed, False, (Hold((), IDLE_TICKS),))
    live = judge.play(launcher, trial, "a")
    if not live.recording or not (film := judge.replay(launcher, trial, live).film):
        return False
    frames = ([take.frame for take in own] for own in (live.film, film))
    return not parting_by_looks(next(frames), next(frames), Leeway(cut_off=live.killed))


def _playback_overruns(judge: Judge, launcher: Launcher, short: Record) -> bool:
    """It may take one more turn at the file's end. With no clock, that looks like a desync."""
    trial = Trial(short.trial.seed, False, ())
    live = judge.play(launcher, trial, "a")
    if not live.recording:
        return False
    alignment = compare.align(live, judge.replay(launcher, trial, live), judge.game)
    return bool(alignment and alignment.parting())


def measure(judge: Judge, launcher: Launcher, short: Record) -> Traits:
    """`short` is a short game that went well."""
    game, state = judge.game, judge.game.target.state
    if not game.facts.unmodified:
        return Traits()
    by_frames, replays_state = game.facts.ticks_are_frames, game.records and game.has_state
    has_frames = by_frames and replays_state
    clock_runs = bool(state.clock) and _clock_runs(judge, launcher, short)
    lacks_clock = not by_frames and replays_state and not state.clock
    return Traits(
        animated=not game.real_time and _is_animated(judge, launcher, short.trial.seed),
        clock_runs=clock_runs,
        ticks_by_time=clock_runs and game.real_time and _ticks_by_time(judge, launcher, short),
        recording_grows=game.records and recordings.grows(judge, launcher, short),
        playback_overruns=lacks_clock and _playback_overruns(judge, launcher, short),
        playback_looks_alike=has_frames and _playback_looks_alike(judge, launcher, short),
    )
