"""The player turns to another window, minimises the game's or resizes it, and then plays on.

A game may rightly run on, pause, open a menu or forget the keys that were held. So an interrupted
run cannot simply be held against a plain one. It is judged in the first of these ways that the game
allows, and a crash counts in all three:

1. Against its own recording, which must replay whatever the game made of the interruption.
2. Against a plain run that keeps to its clock. Nothing is held then, and play must go on by itself.
3. Against another run with the same interruptions.
"""

from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, Iterator, Mapping

from ..model.game import Game
from ..model.outcome import DIFFERENCES, Failure, Outcome, Playback, Transcript
from ..model.step import Hold
from ..model.ticks import left_held, letting_go
from ..model.trial import Setting, Trial
from ..support.text import plural
from . import absence
from .absence import IDLE, MINIMISED, RESIZED, UNFOCUSED
from .base import Check, Effects, Judging, Schedule
from .plan import Plan
from .played_case import PlayedCase
from .window import PIXEL_SIZES

AT_REST = "at rest"  # The option that marks the second way of judging.
# These are chosen by judgement.
SHARE = 0.3  # Of cases. Each costs two further runs.
FRAMES = (1, 12, 45, 130)  # How long the player is away.
MOST_STEPS_BETWEEN, STEPS_AFTER = 12, 60
STEPS_IN_PLAY = 4  # Where they came sooner, the game has often not begun.
_MAY_PAUSE_FOR = (UNFOCUSED, MINIMISED), (), (MINIMISED,), (UNFOCUSED, MINIMISED, RESIZED)

STANDS_STILL = "the game stood still whenever an interruption was due"
LOOKS_OTHERWISE = (
    "the game looked otherwise after an interruption, as it rightly may. Name its state and its "
    "clock under [state]"
)
_WORDS = {
    UNFOCUSED: "the window has no focus",
    MINIMISED: "the window is minimised",
    RESIZED: "the window has another size",
    IDLE: "the player waits",
}


def _events(case: PlayedCase, rng: Random) -> dict[int, dict[str, Any]]:
    """Returns one of each kind. They come close together, since the first may derail a route."""
    kinds = [UNFOCUSED, MINIMISED, *([RESIZED] if case.game.can("window") else [])]
    length = len(case.trial.steps)
    count = case.favouring_news(rng.randint(min(STEPS_IN_PLAY, length // 2), length * 3 // 4), rng)
    events: dict[int, dict[str, Any]] = {}
    for kind in rng.sample(kinds, len(kinds)):
        size = {"size": rng.choice(PIXEL_SIZES)} if kind == RESIZED else {}
        # A short absence may go unseen in a game that is judged by its pictures.
        frames = rng.choice(FRAMES if events else FRAMES[-2:])
        events.setdefault(min(count, length), {"window": kind, "frames": frames, **size})
        count += rng.randint(1, MOST_STEPS_BETWEEN)
    return events


def _at_rest(trial: Trial, events: Mapping[int, Any]) -> tuple[Trial, Setting]:
    """Has both runs let go of the controls for each event, and take them up again after it."""
    moved = {}
    for earlier, (count, event) in enumerate(sorted(events.items())):
        count += 2 * earlier
        before = trial.steps[:count]
        pause = Hold(letting_go(before), 1), Hold(left_held(before), 1)
        trial, moved[count + 1] = trial.spliced(count, count, pause), event
    return trial, Setting({AT_REST: True}, moved)


def _plays_alike(a: Transcript, b: Transcript) -> bool:
    """Whether two live runs agree after every step, whatever they showed between steps."""
    ours, theirs = (
        {at: {**own, "step": 0} for at, own in run.checkpoints.items() if not at.late}
        for run in (a, b)
    )
    return ours == theirs


class Interruptions(Check):
    name = "interruptions"
    differs = "The window loses the focus, is minimised or is resized in mid-play"
    capabilities = ("focus", "ticks")
    optional = True
    presses_keys = True

    def missing(self, game: Game) -> str | None:
        if not game.real_time or (game.facts.unmodified and not game.can("focus")):
            return "it is for a game in real time whose window can be made to lose the focus"
        return None if game.records and game.can("focus") else super().missing(game)

    def schedule(self, game: Game) -> Schedule:
        return Schedule(0)

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        return Setting(events=_events(case, rng))

    def trials(self, case: PlayedCase) -> Iterator[Trial]:
        game, rng = case.game, case.rng(self.name)
        if case.trial.demo or (case.number > 1 and rng.random() >= SHARE):
            return
        setting = self.vary(case, rng)
        trial = case.trial.unvaried(game.records).up_to(max(setting.events) + STEPS_AFTER)
        if game.records:
            yield trial.with_setting("a", self.name, setting)
        elif game.has_state and game.traits.clock_runs:
            trial, setting = _at_rest(trial, setting.events)
            yield trial.with_setting("b", self.name, setting)
        else:
            yield trial.with_setting("a", self.name, setting).twice_a()

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.undone[self.name] = STANDS_STILL
        take = absence.at_rest if AT_REST in setting.options else absence.in_play
        for count, event in setting.events.items():
            if event["window"] not in _WORDS:
                raise ValueError(f"unknown kind of interruption: {event['window']!r}")
            plan.actions[count].append(partial(take, self.name, event))

    def _stand_in(self, judge: Judging, trial: Trial, live: Transcript) -> Transcript | None:
        """Returns a run that plays as `live` did, although nothing happens to its window."""
        events, tried = trial.a[self.name].events, []
        for pauses in _MAY_PAUSE_FOR:
            waits = {
                count: {"window": IDLE, "frames": 0 if own["window"] in pauses else own["frames"]}
                for count, own in events.items()
            }
            if waits not in tried:
                tried.append(waits)
                run = judge.first_run(trial.with_setting("a", self.name, Setting(events=waits)))
                if _plays_alike(live, run):
                    return run
        return None

    def review(self, judge: Judging, trial: Trial, outcome: Outcome) -> Failure | None:
        """An interruption may rightly leave a mark on the pictures, which no playback will show.

        So if there is no clock, the playback is held against a plain run that plays alike.
        """
        failure, live, playback = outcome.failure, outcome.a, outcome.b
        if not failure or failure.kind not in DIFFERENCES:
            return failure
        ours, theirs = (trial.side(side).get(self.name, Setting()) for side in "ab")
        if not isinstance(playback, Playback):
            return failure if ours == theirs or AT_REST in theirs.options else None
        has_clock = len({capture.clock for capture in live.captures}) > 1
        if has_clock or playback.status != "ok" or not playback.captures:
            return failure
        if stand_in := self._stand_in(judge, trial, live):
            return judge.compare(trial, stand_in, playback).failure and failure
        live.lost = LOOKS_OTHERWISE
        return None

    def milder(self, setting: Setting) -> Iterator[Setting]:
        events = setting.events
        if len(events) > 1:
            yield from (replace(setting, events={n: event}) for n, event in events.items())
        # A minimised window has no focus either, which may be all that the failure needs.
        for n, event in events.items():
            if event["window"] == MINIMISED:
                yield replace(setting, events={**events, n: {**event, "window": UNFOCUSED}})

    def effects(self, setting: Setting) -> Effects:
        return Effects(" ".join(sorted({event["window"] for event in setting.events.values()})))

    def describe(self, setting: Setting) -> str:
        return "; ".join(
            f"after step {n}, {_WORDS[event['window']]}"
            + (" ({}x{})".format(*event["size"]) if "size" in event else "")
            + f" for {plural(event['frames'], 'frame')}"
            for n, event in sorted(setting.events.items())
        )
