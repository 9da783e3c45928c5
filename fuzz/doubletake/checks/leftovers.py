"""The process has played other games: before this one, or beside it in other lanes."""

from functools import partial
from random import Random
from typing import Any, Iterator, Sequence

from ..driving.link import Stopped
from ..driving.plan import Plan
from ..driving.run import Run
from ..errors import Unavailable
from ..keys import canonical
from ..text import clip, plural
from ..trial import Setting
from .base import Check, Subject, shortened

MAX_EARLIER_KEYS = 300


def _play_earlier(seed: int, keys: list[str], run: Run) -> None:
    run.reset(seed, record=False)
    try:
        run.press(" ".join(keys))
    except Stopped as stopped:
        if stopped.stop:
            raise
        run.move_to_new_process()  # A game that exits at its end leaves nothing over.
    run.reset(run.plan.seed)


def _open_neighbours(seeds: list[int], run: Run) -> None:
    for lane, seed in enumerate(seeds, 1):
        run.link.reset(lane, seed, None)
    run.notes["crowded"] = run.link


def _step_neighbours(keys: list[list[str]], n: int, run: Run) -> None:
    if run.link is run.notes["crowded"]:  # A load into a new process leaves them behind.
        run.link.play(1, ["".join(own[n : n + 1]) for own in keys], radius=1)


def _read(game: Any) -> tuple[int, list[str]]:
    return int(game["seed"]), list(map(canonical, game["keys"].split()))


def _write(seed: int, keys: Sequence[str]) -> dict[str, str]:
    return {"seed": str(seed), "keys": " ".join(keys)}


def history(neighbours: Sequence[tuple[int, Sequence[str]]]) -> Setting:
    """The setting that recreates a process whose lanes held these seeds and keys."""
    return Setting({"beside": [_write(seed, keys) for seed, keys in neighbours]})


class Leftovers(Check):
    name = "leftovers"
    capabilities = ("reset",)
    share = 0.25

    def vary(self, subject: Subject, rng: Random) -> Setting:
        # The case's own keys are known to be a real game; under another seed they are noise.
        seed = subject.seed if rng.random() < 0.8 else rng.getrandbits(64)
        keys = subject.keys[: rng.randint(0, MAX_EARLIER_KEYS)]
        left_by = rng.choice(("reset", "menu", "death"))
        if left_by == "death" and subject.pauses:
            keys = subject.keys[: subject.pauses[0]]
        elif left_by == "menu":
            keys += subject.game.target.keys.new_game
        return self.after(seed, keys)

    @staticmethod
    def after(seed: int, keys: Sequence[str]) -> Setting:
        return Setting({"before": _write(seed, keys)})

    @staticmethod
    def earlier_game(setting: Setting) -> tuple[int, list[str]] | None:
        return _read(setting.options["before"]) if "before" in setting.options else None

    def apply(self, setting: Setting, plan: Plan) -> None:
        if earlier := self.earlier_game(setting):
            plan.prelude.append(partial(_play_earlier, *earlier))
        if games := [_read(game) for game in setting.options.get("beside", ())]:
            if not plan.game.scripted or len(games) >= plan.game.lanes:
                raise Unavailable(f"the game does not offer {len(games) + 1} lanes.")
            plan.prelude.append(partial(_open_neighbours, [seed for seed, _ in games]))
            scripts = [keys for _, keys in games]
            for n in range(len(plan.keys) + 1):
                plan.actions[n].append(partial(_step_neighbours, scripts, n))

    def describe(self, setting: Setting) -> str:
        if "before" in setting.options:
            game = setting.options["before"]
            return f"first a game of seed {game['seed']}: {clip(game['keys'], 200) or 'no keys'}"
        return f"{plural(len(setting.options['beside']), 'other game')} in the same process"

    def milder(self, setting: Setting) -> Iterator[Setting]:
        # What leaks between lanes usually leaks from one game to the next, as players meet it.
        for game in setting.options.get("beside", [])[-1:]:
            yield Setting({"before": {**game, "keys": ""}})

    def smaller(self, setting: Setting) -> Iterator[Setting]:
        if game := setting.options.get("before"):
            for keys in shortened(game["keys"]):
                yield Setting({"before": {**game, "keys": keys}})
        games = setting.options.get("beside", [])
        if len(games) > 1:
            yield Setting({"beside": games[: len(games) // 2]})
            yield Setting({"beside": games[len(games) // 2 :]})
        elif games:
            for keys in shortened(games[0]["keys"]):
                yield Setting({"beside": [{**games[0], "keys": keys}]})

    def names_field(self, setting: Setting) -> bool:
        return "before" in setting.options

    def extra_keys(self, setting: Setting) -> int:
        return len(setting.options.get("before", {}).get("keys", "").split())
