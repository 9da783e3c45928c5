"""How far the simple bots get by their own rules, without a person's whims."""

import contextlib
import statistics
from random import Random
from typing import Any

from doubletake.bots.base import Bot
from doubletake.bots.blind import Blind
from doubletake.bots.classic import Classic
from doubletake.driving.launcher import Launcher
from doubletake.driving.link import Link
from doubletake.driving.plan import Plan
from doubletake.driving.scratch import Scratch
from doubletake.game import Game
from doubletake.target import MAIN

from . import figure, heading

GAMES = 200
KEYS = 300
LONGEST_LIFE = 100_000


def _ends(game: Game, scratch: Scratch, kind: type[Bot], cheat: bool, keys: int) -> list[Any]:
    """The checkpoint of each game, after that many keys or at its end."""
    ends = []
    with contextlib.closing(Link(Launcher(scratch), Plan(game, 0, cheat), MAIN)) as link:
        for seed in range(GAMES):
            link.reset(1, seed, None)
            bot, view = kind(game, Random(seed)), link.view(1, 1)
            for _ in range(keys):
                if not (view := link.play(1, [bot.choose(view)], 1)["views"][0]):
                    break
            ends.append(link.op("checkpoint", 1))
    return ends


def measure(game: Game, scratch: Scratch) -> bool:
    heading(f"Bots (median of {GAMES} games)")
    for name, kind in (("blind", Blind), ("classic", Classic)):
        ends = _ends(game, scratch, kind, True, KEYS)
        distance = statistics.median(max(abs(int(axis)) for axis in end["player"]) for end in ends)
        figure(f"{name}: distance after {KEYS} keys", f"{distance:g}", "with the cheat")
    lives = [end["turn"] for end in _ends(game, scratch, Classic, False, LONGEST_LIFE)]
    figure("classic: life in turns", f"{statistics.median(lives):g}", "without it")
    return True
