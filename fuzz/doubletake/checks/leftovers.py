"""The process has played other games: before this one, or beside it in other lanes."""

from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, Iterable, Iterator, Sequence

from ..model import script
from ..model.game import Game
from ..model.moment import START, Moment
from ..model.outcome import Failure
from ..model.step import Steps, presses
from ..model.ticks import without
from ..model.trial import Setting, Trial
from ..support.errors import Unavailable
from ..support.text import plural
from .base import NEEDS_STATE, Check, Judging, shortened
from .plan import Plan, Stage
from .save_load import FRESH, IN_PLACE, SaveLoad
from .subject import Subject

MAX_EARLIER_STEPS = 300


def _play_earlier(seed: int, steps: Steps, stage: Stage) -> None:
    stage.reset(seed, record=False)
    if not stage.session.survives(steps):
        stage.transcript.undone[Leftovers.name] = "the earlier game ended its process"
        stage.move_to_new_process()
    stage.reset(stage.plan.seed)


def _open_neighbours(seeds: list[int], stage: Stage) -> None:
    for lane, seed in enumerate(seeds, 1):
        stage.session.beside(lane).reset(seed)
    stage.notes["crowded"] = stage.session


def _step_neighbours(games: list[Steps], n: int, stage: Stage) -> None:
    if stage.session is stage.notes["crowded"]:  # A load into a new process leaves them behind.
        stage.session.beside(1).apply_each([steps[n : n + 1] for steps in games], radius=1)


def _read(game: Any) -> tuple[int, Steps]:
    return int(game["seed"]), script.parse(game["keys"])


def _write(seed: int, steps: Steps) -> dict[str, str]:
    return {"seed": str(seed), "keys": script.spell(steps)}


class Leftovers(Check):
    name = "leftovers"
    differs = "The process has played other games before"
    capabilities = ("reset",)
    shows = True
    takes_time = True
    share = 0.25

    def needs(self, game: Game) -> tuple[str, ...]:
        by_keys = game.facts.new_game_by_keys and game.target.keys.new_game
        return () if by_keys else self.capabilities

    def missing(self, game: Game) -> str | None:
        if game.facts.new_game_by_keys and not (game.target.keys.new_game and game.seeded):
            return "the target file must give the 'new_game' keys, and pass {seed} in 'play'"
        return NEEDS_STATE if game.judged_by_pixels else super().missing(game)

    def crowding(self, neighbours: Sequence[Trial]) -> Setting:
        return Setting({"beside": [_write(trial.seed, trial.steps) for trial in neighbours]})

    def vary(self, subject: Subject, rng: Random) -> Setting:
        own, target = subject.trial, subject.game.target
        # The case's own steps are known to be a real game; under another seed they are noise.
        seed = own.seed if rng.random() < 0.8 else target.fit_seed(rng.getrandbits(64))
        steps = own.steps[: rng.randint(0, MAX_EARLIER_STEPS)]
        if subject.game.facts.new_game_by_keys:  # Each new game may take the next seed of a row.
            one_game = without(steps, lambda change: change.control in target.keys.restart)
            return Setting({"before": _write(own.seed, one_game)})
        left_by = rng.choice(("reset", "menu", "death"))
        if left_by == "death" and subject.pauses:
            steps = own.steps[: subject.pauses[0]]
        elif left_by == "menu":
            steps += presses(target.keys.new_game)
        return Setting({"before": _write(seed, steps)})

    def apply(self, setting: Setting, plan: Plan) -> None:
        if "before" in setting.options and plan.game.facts.new_game_by_keys:
            plan.earlier = _read(setting.options["before"])[1]
        elif "before" in setting.options:
            plan.prelude.append(partial(_play_earlier, *_read(setting.options["before"])))
        if games := [_read(game) for game in setting.options.get("beside", ())]:
            if len(games) >= plan.game.lanes:
                raise Unavailable(f"the game does not offer {len(games) + 1} lanes.")
            plan.prelude.append(partial(_open_neighbours, [seed for seed, _ in games]))
            scripts = [steps for _, steps in games]
            for n in range(len(plan.steps) + 1):
                plan.actions[n].append(partial(_step_neighbours, scripts, n))

    def milder(self, setting: Setting) -> Iterator[Setting]:
        # What leaks between lanes usually leaks from one game to the next, as players meet it.
        for game in setting.options.get("beside", [])[-1:]:
            yield Setting({"before": {**game, "keys": ""}})

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        if earlier := setting.options.get("before"):
            for keys in shortened(earlier["keys"]):
                yield Setting({"before": {**earlier, "keys": keys}})
        games = setting.options.get("beside", [])
        if len(games) > 1:
            yield Setting({"beside": games[: len(games) // 2]})
            yield Setting({"beside": games[len(games) // 2 :]})
        elif games:
            for keys in shortened(games[0]["keys"]):
                yield Setting({"beside": [{**games[0], "keys": keys}]})

    def plainer(self, judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
        # A game that was only played to leave something over may have stopped by itself.
        earlier = trial.side(failure.side).get(self.name, Setting()).options.get("before")
        if earlier and failure.kind != "desync":
            seed, steps = _read(earlier)
            yield Trial(seed, trial.cheat, steps)
        # What only a load in a new process loses lives in the process, and may outlive a game.
        saves = trial.b.get(SaveLoad.name, Setting()).events
        if (
            trial.checks == {SaveLoad.name}
            and FRESH in saves.values()
            and judge.game.can(*self.capabilities)
            and not self.missing(judge.game)
        ):
            in_place = Setting(events=dict.fromkeys(saves, IN_PLACE))
            if not judge.failure(trial.with_setting("b", SaveLoad.name, in_place)):
                other_world = judge.game.target.fit_seed(trial.seed ^ 1)
                played = Setting({"before": _write(other_world, trial.steps[: max(saves)])})
                yield replace(trial, b={self.name: played})

    def extra_keys(self, setting: Setting) -> int:
        return len(setting.options.get("before", {}).get("keys", "").split())

    def keys_before(self, setting: Setting) -> tuple[str, Steps]:
        earlier = setting.options.get("before")
        return "in an earlier game", _read(earlier)[1] if earlier else ()

    def names_field(self, setting: Setting) -> bool:
        return "before" in setting.options

    def restorations(self, setting: Setting) -> Iterable[Moment]:
        """A game beside this one leaves something anew with each of its steps."""
        longest = max(
            (len(_read(game)[1]) for game in setting.options.get("beside", ())), default=0
        )
        return [START, *(Moment(n, late=True) for n in range(longest))]

    def describe(self, setting: Setting) -> str:
        if "before" in setting.options:
            seed, steps = _read(setting.options["before"])
            return (
                f"first a game of seed {seed}: {plural(len(steps), 'key') if steps else 'no keys'}"
            )
        return f"{plural(len(setting.options['beside']), 'other game')} in the same process"
