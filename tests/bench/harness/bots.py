"""How far the simple bots get by their own rules, without a person's whims."""

import contextlib
import statistics
from random import Random
from typing import Any

from doubletake.bots.base import Bot
from doubletake.bots.blind import Blind
from doubletake.bots.classic import Classic
from doubletake.drivers.connect import open_session
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.setup import Setup
from doubletake.model.game import Game
from doubletake.model.observation import Observation
from doubletake.support.scratch import Scratch

from ..bench import Bench
from ..common import comedown

STEPS = 300
LONGEST_LIFE = 100_000


def _ends(
    game: Game, scratch: Scratch, games: int, kind: type[Bot], cheat: bool, steps: int
) -> list[Any]:
    """The checkpoint of each game, after that many steps or at its end."""
    ends = []
    with contextlib.closing(open_session(Launcher(scratch), Setup(game, 0, cheat))) as session:
        for seed in range(games):
            session.reset(seed)
            bot, seen = kind(game, Random(seed)), Observation(session.view(1))
            for _ in range(steps):
                if not seen.view or not (step := bot.choose(seen)):
                    break
                seen = session.apply([step], radius=1)
            ends.append(session.checkpoint())
    return ends


def measure(bench: Bench) -> None:
    games = bench.size(200, 2)
    bench.heading(f"Bots (median of {games} games)")
    with comedown() as (game, scratch):
        for name, kind in (("blind", Blind), ("classic", Classic)):
            ends = _ends(game, scratch, games, kind, cheat=True, steps=STEPS)
            distances = [max(abs(int(axis)) for axis in end["player"]) for end in ends]
            distance = statistics.median(distances)
            bench.figure(f"{name}: distance after {STEPS} steps", distance, "g", "with the cheat")
        ends = _ends(game, scratch, games, Classic, cheat=False, steps=LONGEST_LIFE)
    life = statistics.median(end["turn"] for end in ends)
    bench.figure("classic: life in turns", life, "g", "without the cheat")
