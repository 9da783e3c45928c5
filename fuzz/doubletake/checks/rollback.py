"""The game takes its own snapshot, runs ahead on wrong inputs, and is put back."""

import contextlib
import itertools
from functools import partial
from random import Random
from typing import Iterable, Iterator

from ..drivers.connection import Refused, Stopped
from ..model import script
from ..model.game import Game
from ..model.moment import Moment
from ..model.step import Change, Hold, Steps, presses
from ..model.ticks import holds_of, without
from ..model.trial import Setting
from .base import Check, scattered, shortened
from .plan import Plan, Stage
from .subject import Subject

MOST_AHEAD = 8  # Ticks, or keys in a game that has none.
ONE_IN = (1, 3, 12)  # Steps. A round's last tick is only caught if predictions cover most.
# Its events are the scripts of predictions. These options go with them.
UNUSED = "unused"  # Each snapshot is taken, and never restored.
EFFECTS = "effects"  # Effects are counted.


def _first_ticks(steps: Steps, count: int) -> Iterator[Hold]:
    for hold in holds_of(steps):
        yield hold._replace(ticks=min(hold.ticks, count))
        if (count := count - hold.ticks) <= 0:
            return


def _guess_in_real_time(subject: Subject, n: int, count: int, rng: Random) -> Steps:
    game, coming = subject.game, subject.trial.steps[n : n + MOST_AHEAD]
    right, local = tuple(_first_ticks(coming, count)), rng.randrange(game.players)
    way = rng.choice(("right", "stale", "stale", "wild"))
    if way == "right":  # Only so does an effect come again on its very tick.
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


def _guess(subject: Subject, n: int, rng: Random) -> Steps:
    count = rng.choice((MOST_AHEAD, rng.randint(1, MOST_AHEAD)))
    if subject.game.real_time:
        return _guess_in_real_time(subject, n, count, rng)
    if rng.random() < 0.4:
        return subject.trial.steps[n : n + count]
    keys = subject.game.target.keys
    return presses(tuple(rng.choices(keys.moves * 3 + keys.extra, k=count)))


def _predict(steps: Steps, restores: bool, stage: Stage) -> None:
    undone = stage.transcript.undone
    try:
        stage.session.predict(steps, restores)
    except Refused as refusal:
        with contextlib.suppress(Refused):  # A game may have moments with no snapshot.
            stage.session.predict((), restores=False)
            stage.complain("the game cannot restore its own snapshot", refusal.reason)
            raise Stopped(None) from None
        if Rollback.name in undone:
            undone[Rollback.name] = f"the game refused to take a snapshot: {refusal.reason}"
    else:
        undone.pop(Rollback.name, None)


def _count_effects(stage: Stage) -> None:
    passes: dict[tuple[int, str, str], int] = {}
    for tick, name, which, its_pass in stage.session.effects():
        if passes.setdefault((tick, name, which), its_pass) != its_pass:
            details = f"'{name}' with the id {which} came in two runs of tick {tick}."
            return stage.complain(f"the effect '{name}' fires twice", details)


class Rollback(Check):
    name = "rollback"
    differs = "Ticks on wrong inputs, undone by the game's own snapshot"
    capabilities = ("rollback",)
    shows = True
    optional = True
    share = 0.5

    def needs_word(self, game: Game) -> bool:
        return not game.has_state

    def missing(self, game: Game) -> str | None:
        return super().missing(game) or self.gaps(game).get(EFFECTS)

    def controls(self, game: Game) -> dict[str, Setting]:
        return {EFFECTS: Setting({EFFECTS: True})}

    def is_due(self, subject: Subject) -> bool:
        return bool(subject.rarities)

    def vary(self, subject: Subject, rng: Random) -> Setting:
        length = len(subject.trial.steps)
        # Deaths, spawns and the ends of rounds show as pauses, or in the marks.
        changes = itertools.chain(subject.pauses, (n for n, _ in subject.timeline))
        counts = {*scattered(rng, length, rng.choice(ONE_IN)), *(n - 1 for n in changes if n)}
        # The last steps may have ended the game, and its process.
        counts = {min(n, max(0, length - MOST_AHEAD - 1)) for n in counts}
        guesses = {n: script.spell(_guess(subject, n, rng)) for n in sorted(counts)}
        return Setting({EFFECTS: True}, guesses)

    def apply(self, setting: Setting, plan: Plan) -> None:
        restores = not setting.options.get(UNUSED)
        if setting.events:
            plan.owed[self.name] = "the game was over before a prediction was due"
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

    def extra_keys(self, setting: Setting) -> int:
        return sum(len(script.parse(keys)) for keys in setting.events.values())

    def facet(self, setting: Setting) -> str:
        return " ".join(setting.options)

    def names_field(self, setting: Setting) -> bool:
        return EFFECTS not in setting.options

    def restorations(self, setting: Setting) -> Iterable[Moment]:
        return () if UNUSED in setting.options else (Moment(n, True) for n in setting.events)

    def describe(self, setting: Setting) -> str:
        def words(keys: str) -> str:
            if UNUSED in setting.options:
                return "a snapshot that is never restored"
            return f"{keys} predicted and rolled back" if keys else "a snapshot, restored at once"

        return "; ".join(f"after key {n}, {words(k)}" for n, k in sorted(setting.events.items()))
