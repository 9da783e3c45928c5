"""A save, with or without a load into a fresh or a used process. Then play goes on."""

import contextlib
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, Iterator

from ..drivers.connection import Refused, Stopped
from ..model import script
from ..model.game import Game
from ..model.moment import Moment
from ..model.observation import number_in
from ..model.outcome import DIFFERENCES, Failure, Outcome, Transcript
from ..model.step import Steps
from ..model.ticks import holds_of
from ..model.trial import Setting, Trial
from . import saves
from .base import NEEDS_STATE, Check, Effects, Judging, shortened
from .plan import Plan, Running
from .played_case import PlayedCase

SAVE_ONLY = {"load": "none"}
FRESH = {"load": "fresh"}
IN_PLACE = {"load": "used"}
RARE_SAVES = 2  # In a case that reached a rare state. Chosen by judgement, as is the next.
MAX_DETOUR_STEPS = 60  # Between a save and its load in the same process.
_WORDS = {
    "none": "a save",
    "fresh": "a save, loaded in a new process",
    "used": "a save, loaded in the same process",
}


def _save(slot: Path, run: Running) -> bool:
    undone = run.transcript.undone
    if not run.session.in_play():
        return False
    try:
        run.session.save(slot)
    except Refused as refusal:  # A game may have moments at which it cannot be saved.
        if run.session.game.facts.saves_by_keys:  # Its keys may have done something else.
            run.abandon(refusal.reason)
        if SaveLoad.name in undone:
            reason = refusal.reason.replace(str(slot), "the save")
            undone[SaveLoad.name] = f"the game refused to save: {reason}"
        return False
    undone.pop(SaveLoad.name, None)
    return True


def _load_in_place(slot: Path, detour: Steps, run: Running) -> bool:
    """False for a game that ends on the detour, or only loads at its start."""
    with contextlib.suppress(Refused):
        if run.session.returns_from(detour):
            run.session.load(slot)
            return True
    return False


def _load_afresh(slot: Path, resumes: bool, run: Running) -> None:
    run.move_to_new_process(slot, resumes)
    try:
        run.session.load(slot)
    except Refused as refusal:
        reason = refusal.reason.replace(str(slot), "the save")
        # A release that has given up the old replays may have given up the old saves too.
        if run.plan.later_build is None or not run.plan.game.rules_changed:
            run.complain("the game refuses its own save", reason)
        raise Stopped(None) from None  # Whatever differs from here on says nothing more.


def _running_clock(run: Running) -> int | None:
    """None for a game whose clock waits for its player."""
    if not run.plan.game.traits.clock_runs:
        return None
    return number_in(run.session.checkpoint(), "turn")


def _starts_new_game(game: Game, trial: Trial, live: Transcript, count: int) -> bool:
    """Whether the step of that number does."""
    if game.target.state.clock:
        before, after = (live.turn_at(Moment(n, late=True)) for n in (count - 1, count))
        return before is not None and after is not None and after < before
    holds = holds_of(trial.steps[count - 1 : count])
    pressed = {change.control for hold in holds for change in hold.changes if change.value}
    return not pressed.isdisjoint(game.target.keys.restart)


def _save_and_load(load: str, detour: Steps, run: Running) -> None:
    # One path for all of a run's saves, as a player's save slot has.
    slot = run.notes.setdefault("slot", run.launcher.scratch.new_path(".save"))
    plan, clock = run.plan, _running_clock(run)
    if not _save(slot, run):
        return
    has_exited = run.session.connection.gone  # As many roguelikes do when they save.
    # Read now, since a game may delete a save as it loads it.
    if (saved := saves.contents(slot)) is None:
        run.complain("the game says that it saved, but wrote no file")
    if saved is None or (load == "none" and not has_exited):
        return
    run.transcript.resumed = True
    game = plan.game
    resumes = has_exited or (game.facts.saves_by_keys and not game.target.keys.load)
    if resumes or load == "fresh" or not _load_in_place(slot, detour, run):
        _load_afresh(slot, resumes, run)
    if has_exited or _running_clock(run) != clock:  # A second save could not be the same.
        return
    with contextlib.suppress(Refused):
        run.session.save(again := run.launcher.scratch.new_path(".save"))
        pair, upgraded = (saved, saves.contents(again) or b""), plan.later_build is not None
        if complaint := saves.complaint(*pair, game.target.saves, upgraded):
            run.complain(*complaint)


class SaveLoad(Check):
    name = "save-load"
    differs = "Saves and loads in mid-play"
    capabilities = ("save", "load")
    changes_screen = True
    presses_keys = True
    share = 0.25
    seeks_rare_states = True  # The fields of a rare state are the likeliest to be lost.

    def missing(self, game: Game) -> str | None:
        if game.facts.saves_by_keys and not game.target.keys.save:
            return "the target file must give the 'save' and 'load' keys under [keys]"
        return NEEDS_STATE if game.judged_by_pixels else super().missing(game)

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        looks = case.looks
        rare = [look for pair in case.rare_states if (look := case.looks_while(*pair))]
        load = rng.choice(("fresh", "used") if rare else ("none", "fresh", "used", "used"))
        if rare:
            counts = [rng.choice(rng.choice(rare)) for _ in range(RARE_SAVES)]
        else:
            # Early states still hold defaults; late ones hold what took long to reach.
            shares = [rng.betavariate(0.7, 0.6) for _ in range(2 if load == "used" else 1)]
            counts = [looks[round((len(looks) - 1) * share)] for share in shares]
            counts = [case.favouring_news(count, rng) for count in counts]
        events: dict[int, Any] = {n: {"load": load} for n in counts}
        if load == "used":
            for n, event in events.items():
                detour = case.trial.steps[n : n + rng.randint(0, MAX_DETOUR_STEPS)]
                event["detour"] = script.spell(detour)
        return Setting(events=events)

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.undone[self.name] = "no player was in view when a save was due"
        for n, event in setting.events.items():
            if event["load"] not in _WORDS:
                raise ValueError(f"unknown kind of load: {event['load']!r}")
            detour = script.parse(event.get("detour", ""))
            plan.actions[n].append(partial(_save_and_load, event["load"], detour))

    def review(self, judge: Judging, trial: Trial, outcome: Outcome) -> Failure | None:
        """A save need not hold the seed of the next game, which an unmodified game picks itself."""
        failure, game = outcome.failure, judge.game
        if failure and failure.kind in DIFFERENCES and game.facts.unmodified:
            count = failure.moment.steps
            is_at_save = count in trial.b.get(self.name, Setting()).events
            if count and not is_at_save and _starts_new_game(game, trial, outcome.a, count):
                return None
        return failure

    def milder(self, setting: Setting) -> Iterator[Setting]:
        loads = {event["load"] for event in setting.events.values()}
        if loads != {"none"}:
            yield Setting(events=dict.fromkeys(setting.events, SAVE_ONLY))
        if "used" in loads:
            yield Setting(events=dict.fromkeys(setting.events, FRESH))
        if len(setting.events) > 1:
            yield from (Setting(events={n: event}) for n, event in setting.events.items())

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        for n, event in setting.events.items():
            for detour in shortened(event.get("detour", "")):
                yield Setting(events={**setting.events, n: {**event, "detour": detour}})

    def effects(self, setting: Setting) -> Effects:
        events = setting.events
        loads = {event["load"] for event in events.values()}
        if "used" in loads:
            facet = "second load" if len(events) > 1 else "stale load"
        else:
            facet = "load" if "fresh" in loads else "saving"
        return Effects(
            facet,
            # A load that keeps old values shows in whichever field the detour happened to change.
            names_field=facet == "load",
            extra_steps=sum(len(event.get("detour", "").split()) for event in events.values()),
            restorations=[Moment(n, late=True) for n in events if events[n]["load"] != "none"],
            restorer="a save or its load",
        )

    def describe(self, setting: Setting) -> str:
        return "; ".join(
            f"after step {n}, {_WORDS[event['load']]}"
            + (f" after {event['detour']}" if event.get("detour") else "")
            for n, event in sorted(setting.events.items())
        )
