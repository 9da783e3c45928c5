"""The game takes its own snapshot, runs ahead on wrong inputs, and is put back."""

import contextlib
import itertools
from functools import partial
from random import Random
from typing import Iterator

from ..drivers.connection import Refused, Stopped
from ..model import script
from ..model.game import Game
from ..model.moment import Moment
from ..model.step import Change, Hold, Steps, presses
from ..model.ticks import holds_of, without
from ..model.trial import Setting
from .base import Check, Effects, Part, broken_parts, scattered, shortened
from .plan import Plan, Running
from .played_case import PlayedCase

MOST_AHEAD = 8  # Ticks, as far as GGPO predicts; or steps, in a game that has no ticks.
ONE_IN = (1, 3, 12)  # Steps. A round's last tick is only caught if predictions cover most.
# Its events are the scripts of predictions. These options go with them.
UNUSED = "unused"  # Each snapshot is taken, and never restored.
EFFECTS = "effects"  # Effects are counted.


def _first_ticks(steps: Steps, count: int) -> Iterator[Hold]:
    for hold in holds_of(steps):
        yield hold._replace(ticks=min(hold.ticks, count))
        if (count := count - hold.ticks) <= 0:
            return


def _guess_in_real_time(case: PlayedCase, n: int, count: int, rng: Random) -> Steps:
    game, coming = case.game, case.trial.steps[n : n + MOST_AHEAD]
    right, local = tuple(_first_ticks(coming, count)), rng.randrange(game.players)
    way = rng.choice(("right", "stale", "stale", "wild"))
    if way == "right":  # Only a right guess makes an effect come again on the same tick.
        return right
    if way == "stale":  # As in GGPO: the others are taken to hold what they held.
        return without(right, lambda change: change.player != local or game.players == 1)
    buttons = [control for control in game.target.keys.hold if not script.is_axis(control)]
    changes = (
        Change(button, rng.randrange(2), player)
        for player in range(game.players)
        for button in buttons
    )
    return (Hold(tuple(changes), count),)


def _guess(case: PlayedCase, n: int, rng: Random) -> Steps:
    count = rng.choice((MOST_AHEAD, rng.randint(1, MOST_AHEAD)))
    if case.game.real_time:
        return _guess_in_real_time(case, n, count, rng)
    if rng.random() < 0.4:
        return case.trial.steps[n : n + count]
    keys = case.game.target.keys
    return presses(tuple(rng.choices(keys.moves * 3 + keys.extra, k=count)))


def _predict(steps: Steps, restores: bool, run: Running) -> None:
    undone = run.transcript.undone
    try:
        run.session.predict(steps, restores)
    except Refused as refusal:
        with contextlib.suppress(Refused):  # A game may have moments with no snapshot.
            run.session.predict((), restores=False)
            run.complain("the game cannot restore its own snapshot", refusal.reason)
            raise Stopped(None) from None
        if Rollback.name in undone:
            undone[Rollback.name] = f"the game refused to take a snapshot: {refusal.reason}"
    else:
        undone.pop(Rollback.name, None)


def _count_effects(run: Running) -> None:
    passes: dict[tuple[int, str, str], int] = {}
    for tick, name, which, its_pass in run.session.effects():
        if passes.setdefault((tick, name, which), its_pass) != its_pass:
            details = f"'{name}' with the id {which} came in two runs of tick {tick}."
            return run.complain(f"the effect '{name}' fires twice", details)


class Rollback(Check):
    name = "rollback"
    differs = "Ticks on wrong inputs, undone by the game's own snapshot"
    capabilities = ("rollback",)
    changes_screen = True
    optional = True
    share = 0.5
    seeks_rare_states = True

    def missing(self, game: Game) -> str | None:
        return super().missing(game) or broken_parts(self, game).get(EFFECTS)

    def parts(self, game: Game) -> dict[str, Part]:
        return {EFFECTS: Part(control=Setting({EFFECTS: True}))}

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        length = len(case.trial.steps)
        # Deaths, spawns and the ends of rounds show as pauses, or in the marks.
        changes = itertools.chain(case.pauses, (n for n, _ in case.timeline))
        counts = {*scattered(rng, length, rng.choice(ONE_IN)), *(n - 1 for n in changes if n)}
        # The last steps may have ended the game, and its process.
        counts = {min(n, max(0, length - MOST_AHEAD - 1)) for n in counts}
        guesses = {n: script.spell(_guess(case, n, rng)) for n in sorted(counts)}
        return Setting({EFFECTS: True}, guesses)

    def apply(self, setting: Setting, plan: Plan) -> None:
        restores = not setting.options.get(UNUSED)
        if setting.events:
            plan.undone[self.name] = "the game was over before a prediction was due"
        for n, keys in setting.events.items():
            steps = script.parse(keys) if restores else ()
            plan.actions[n].append(partial(_predict, steps, restores))
        if setting.options.get(EFFECTS):
            plan.actions[len(plan.steps)].append(_count_effects)

    def milder(self, setting: Setting) -> Iterator[Setting]:
        if UNUSED not in setting.options:
            yield Setting({UNUSED: True}, dict.fromkeys(setting.events, ""))
        if EFFECTS in setting.options:
            yield Setting({}, setting.events)

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        for n, keys in setting.events.items():
            steps = script.parse(keys)
            fewer = [*shortened(keys)]
            if game.real_time:
                fewer += (script.spell(_first_ticks(steps, k)) for k in (1, 2, 4))
                changes = (change for hold in holds_of(steps) for change in hold.changes)
                fewer += (script.spell(without(steps, change.__eq__)) for change in changes)
            yield from (Setting(setting.options, {**setting.events, n: own}) for own in fewer)

    def effects(self, setting: Setting) -> Effects:
        restored = () if UNUSED in setting.options else setting.events
        return Effects(
            " ".join(setting.options),
            names_field=EFFECTS not in setting.options,
            extra_steps=sum(len(script.parse(keys)) for keys in setting.events.values()),
            restorations=[Moment(n, late=True) for n in restored],
            restorer="a rollback",
        )

    def describe(self, setting: Setting) -> str:
        def words(keys: str) -> str:
            if UNUSED in setting.options:
                return "a snapshot that is never restored"
            return f"{keys} predicted and rolled back" if keys else "a snapshot, restored at once"

        return "; ".join(f"after step {n}, {words(k)}" for n, k in sorted(setting.events.items()))
