"""How far the simple bots get by their own rules, without a person's whims."""

import contextlib
import statistics
from random import Random
from typing import Any

from doubletake.bots.base import Bot
from doubletake.bots.blind import Blind
from doubletake.bots.classic import Classic
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.session import open_session
from doubletake.drivers.setup import Setup
from doubletake.model.game import Game
from doubletake.support.scratch import Scratch

from . import figure, heading

GAMES = 200
KEYS = 300
LONGEST_LIFE = 100_000


def _ends(game: Game, scratch: Scratch, kind: type[Bot], cheat: bool, keys: int) -> list[Any]:
    """The checkpoint of each game, after that many keys or at its end."""
    ends = []
    with contextlib.closing(open_session(Launcher(scratch), Setup(game, 0, cheat))) as session:
        for seed in range(GAMES):
            session.reset(seed)
            bot, seen = kind(game, Random(seed)), session.apply((), radius=1)
            for _ in range(keys):
                if not seen.view or not (step := bot.choose(seen)):
                    break
                seen = session.apply([step], radius=1)
            ends.append(session.checkpoint())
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
