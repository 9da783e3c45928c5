"""Finds out by experiment how a game behaves, so that its runs are compared fairly.

Each experiment starts from `short`, a short game that went well.
"""

import itertools
from dataclasses import replace

from ..checks import CHECKS, controls, make_plan, with_dirty_heap
from ..checks.plan import Plan
from ..drivers import replays
from ..drivers.launcher import Launcher
from ..drivers.setup import Setup
from ..model.alignment import Tolerance, first_difference_in_pictures
from ..model.capture import IDLE_TICKS
from ..model.game import Game, Traits
from ..model.keys import IDLE_KEY
from ..model.moment import Moment
from ..model.observation import digest_of, number_in
from ..model.outcome import DIFFERENCES
from ..model.rate import Until
from ..model.step import Hold, Pace, Steps, paced, press, presses
from ..model.ticks import letting_go
from ..model.trial import Trial
from ..support.text import clip, last_lines
from . import compare, recordings
from .following import USUAL_FRAME_MS
from .judge import Judge
from .record import Record

# These are chosen by judgement.
IDLE_KEYS = 20  # Two seconds of a terminal game's time.
STILL_SCREENS = 3  # A still game may show its first screen, a complaint about a key, and one more.
SETTLING_TICKS, WATCHED_TICKS = 30, 60  # A move may take a moment to play out.
CONTROL_RUNS = 2


def _is_animated(judge: Judge, launcher: Launcher, seed: int) -> bool:
    trial = Trial(seed, False, (press(IDLE_KEY),) * IDLE_KEYS)
    with judge.start(launcher, trial, "a", trial.moments(), compared=False) as run:
        run.advance(trial.end)
    return len({*map(digest_of, run.transcript.checkpoints.values())}) > STILL_SCREENS


def _idle(judge: Judge, after: Steps) -> tuple[Steps, Steps]:
    """Returns steps in which the game comes to rest, and steps in which it is then watched."""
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
    return judge.game.real_time and len({capture.clock for capture in run.captures}) <= 1


def _ticks_by_time(judge: Judge, launcher: Launcher, short: Record) -> bool:
    def clocks(ms: int) -> list[int]:
        steps = (*short.trial.steps, Hold(letting_go(short.trial.steps), WATCHED_TICKS))
        trial = Trial(short.trial.seed, False, tuple(paced(s, Pace(1, ms)) for s in steps))
        return [capture.clock for capture in judge.play(launcher, trial, "a").captures]

    quick, slow = (
        sum(max(0, after - before) for before, after in itertools.pairwise(clocks(ms)))
        for ms in (USUAL_FRAME_MS, 3 * USUAL_FRAME_MS)
    )
    return slow > 1.5 * quick


def _playback_looks_alike(judge: Judge, launcher: Launcher, short: Record) -> bool:
    """With no input to lose and on the same day, only a difference by design is left."""
    trial = Trial(short.trial.seed, False, (Hold((), IDLE_TICKS),))
    live = judge.play(launcher, trial, "a")
    if not live.recording or not (captures := judge.replay(launcher, trial, live).captures):
        return False
    frames = ([capture.frame for capture in own] for own in (live.captures, captures))
    return not first_difference_in_pictures(
        next(frames), next(frames), Tolerance(cut_off=live.killed)
    )


def _playback_overruns(judge: Judge, launcher: Launcher, short: Record) -> bool:
    """It may take one more turn at the file's end. With no clock, that looks like a desync."""
    trial = Trial(short.trial.seed, False, ())
    live = judge.play(launcher, trial, "a")
    if not live.recording:
        return False
    alignment = compare.align(live, judge.replay(launcher, trial, live), judge.game)
    return bool(alignment and alignment.first_difference())


def has_spare_room(judge: Judge, trial: Trial) -> bool:
    """Whether fresh memory shows in the state only in arrays that were measured by their blocks."""
    dirty = with_dirty_heap(judge.game, trial)
    first_elements = judge.reading(judge.game.target.state.with_first_elements())
    return bool(dirty and judge.failure(dirty) and not first_elements.failure(dirty))


def traits(judge: Judge, launcher: Launcher, short: Record) -> Traits:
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
        has_spare_room=bool(state.fields and not game.found) and has_spare_room(judge, short.trial),
        playback_looks_alike=has_frames and _playback_looks_alike(judge, launcher, short),
    )


def with_room_to_replay(game: Game, launcher: Launcher, short: Record) -> Game:
    """Returns `game` without the memory limit for the builds that cannot replay under it."""

    def passes(game: Game, build: str) -> bool:
        length = len(short.trial.steps)
        assert short.first.recording
        setup = Setup(game, short.trial.seed, build=build)
        return replays.verify(launcher, setup, short.first.recording, length).status == "ok"

    for build in {game.verifier, *game.rivals} - game.sanitized - game.uncapped:
        if game.target.builds[build].replay and short.first.recording and not passes(game, build):
            free = replace(game, uncapped=game.uncapped | {build})
            game = free if passes(free, build) else game
    return game


def harm_words(summary: str, log: str) -> str:
    said = last_lines(log, 1).strip()
    words = f"the game fails with this part's tool loaded, even if that changes nothing ({summary}"
    return f"{words}: {clip(said, 120)})" if said else f"{words})"


def _harm(judge: Judge, control: Trial) -> str:
    """Returns how the game stops in every run under a control, or "" if it does not."""
    alone = replace(control, a=control.b, b={}, replayed=False)
    rate = replace(judge.for_experiments(), only_a=True).recurs(alone, CONTROL_RUNS, Until.PASS)
    if not rate.always or rate.failure.kind in DIFFERENCES:
        return ""
    return harm_words(rate.failure.summary, rate.failure.details)


def broken_parts(judge: Judge, short: Record) -> dict[str, str]:
    """Returns the parts of checks whose tools break this game, each with the reason."""
    broken = {}
    tried: list[tuple[Plan, str]] = []  # Many parts have the same tool.
    for name in judge.checks:
        for part, setting in controls(CHECKS[name], judge.game).items():
            control = replace(short.trial, b={name: setting})
            plan = make_plan(judge.game, control, "b")
            if all(plan != earlier for earlier, _ in tried):
                tried.append((plan, _harm(judge, control)))
            if harm := next(harm for earlier, harm in tried if earlier == plan):
                broken[f"{name}:{part}"] = harm
    return broken


def turnless_keys(judge: Judge, launcher: Launcher, short: Record) -> tuple[str, ...]:
    """Returns the extra keys that take no turn. If some of them do something, it is only those."""
    keys = judge.game.target.keys.extra
    if not keys or not judge.game.can("checkpoint") or judge.game.real_time:
        return ()
    trial = Trial(short.trial.seed, False, presses(keys))
    moments = [*map(Moment, range(len(keys) + 1))]
    with judge.start(launcher, trial, "a", moments) as run:
        run.advance(trial.end)
    checkpoints = map(run.transcript.checkpoints.get, moments)
    changes = {}
    for key, (before, after) in zip(keys, itertools.pairwise(checkpoints)):
        turn = number_in(before, "turn")
        if turn is not None and turn == number_in(after, "turn"):
            changes[key] = before != after
    return tuple(key for key in changes if changes[key]) or tuple(changes)
