"""The process has played other games: before this one, or beside it in other lanes."""

from functools import partial
from random import Random
from typing import Any, Iterator

from ..model import script
from ..model.game import Game
from ..model.moment import START, Moment
from ..model.step import Steps, presses
from ..model.ticks import without
from ..model.trial import Setting
from ..support.errors import Unavailable
from ..support.text import plural
from .base import NEEDS_STATE, NEW_GAME, Check, Circumstances, Effects, lacking, shortened
from .plan import Plan, Running
from .played_case import PlayedCase

MAX_EARLIER_STEPS = 300  # Chosen by judgement.


def _play_earlier(seed: int, steps: Steps, run: Running) -> None:
    run.reset(seed, record=False)
    if not run.session.survives(steps):
        run.transcript.undone[Leftovers.name] = "the earlier game ended its process"
        run.move_to_new_process()
    run.reset(run.plan.seed)


def _open_neighbours(seeds: list[int], run: Running) -> None:
    for lane, seed in enumerate(seeds, 1):
        run.session.beside(lane).reset(seed)
    run.notes["crowded"] = run.session


def _step_neighbours(games: list[Steps], n: int, run: Running) -> None:
    if run.session is run.notes["crowded"]:  # A load into a new process leaves them behind.
        run.session.beside(1).apply_each([steps[n : n + 1] for steps in games], radius=1)


def _read(game: Any) -> tuple[int, Steps]:
    return int(game["seed"]), script.parse(game["keys"])


def _write(seed: int, steps: Steps) -> dict[str, str]:
    return {"seed": str(seed), "keys": script.spell(steps)}


def after(seed: int, steps: Steps) -> Setting:
    """Returns the setting that first plays this game in the same process."""
    return Setting({"before": _write(seed, steps)})


def earlier_game(setting: Setting) -> tuple[int, Steps] | None:
    """Returns the seed and steps that `after` was given."""
    return _read(setting.options["before"]) if "before" in setting.options else None


def _can_start_anew(game: Game) -> bool:
    return game.can("reset") or (game.facts.new_game_by_keys and bool(game.target.keys.new_game))


class Leftovers(Check):
    name = "leftovers"
    differs = "The process has played other games before"
    changes_screen = True
    presses_keys = True
    share = 0.25

    def missing(self, game: Game) -> str | None:
        if game.facts.new_game_by_keys and not (game.target.keys.new_game and game.seeded):
            return "the target file must give the 'new_game' keys, and pass {seed} in 'play'"
        if game.judged_by_pixels:
            return NEEDS_STATE
        return lacking(game) if _can_start_anew(game) else lacking(game, "reset")

    def recreate(self, game: Game, circumstances: Circumstances) -> Setting:
        games = [_write(trial.seed, trial.steps) for trial in circumstances.neighbours]
        return Setting({"beside": games}) if games else Setting()

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        own, target = case.trial, case.game.target
        # The case's own steps are known to be a real game; under another seed they are noise.
        seed = own.seed if rng.random() < 0.8 else target.fit_seed(rng.getrandbits(64))
        steps = own.steps[: rng.randint(0, MAX_EARLIER_STEPS)]
        if case.game.facts.new_game_by_keys:  # Each new game may take the next seed of a row.
            one_game = without(steps, lambda change: change.control in target.keys.restart)
            return after(own.seed, one_game)
        left_by = rng.choice(("reset", "menu", "death"))
        if left_by == "death" and case.pauses:
            steps = own.steps[: case.pauses[0]]
        elif left_by == "menu":
            steps += presses(target.keys.new_game)
        return after(seed, steps)

    def apply(self, setting: Setting, plan: Plan) -> None:
        if not _can_start_anew(plan.game):
            raise Unavailable(f"the {self.name} check cannot run: {self.missing(plan.game)}.")
        earlier = earlier_game(setting)
        if earlier and plan.game.facts.new_game_by_keys:
            _, plan.earlier = earlier
        elif earlier:
            plan.prelude.append(partial(_play_earlier, *earlier))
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

    def effects(self, setting: Setting) -> Effects:
        _, steps = earlier_game(setting) or (0, ())
        # A game beside this one may leave something behind with each of its steps.
        lengths = [len(_read(game)[1]) for game in setting.options.get("beside", ())]
        beside = (Moment(n, late=True) for n in range(max(lengths, default=0)))
        return Effects(
            names_field="before" in setting.options,
            extra_steps=len(steps),
            steps_before=steps,
            steps_before_are="in an earlier game",
            restorations=[START, *beside],
            restorer=NEW_GAME,
        )

    def describe(self, setting: Setting) -> str:
        if earlier := earlier_game(setting):
            seed, steps = earlier
            length = plural(len(steps), "step") if steps else "no steps"
            return f"first a game of seed {seed}: {length}"
        return f"{plural(len(setting.options['beside']), 'other game')} in the same process"
