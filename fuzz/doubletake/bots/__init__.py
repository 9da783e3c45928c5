"""The bots that play each case's first run."""

from random import Random

from ..model.case import REAL_TIME, SCOUT, Case
from ..model.game import Game
from .base import Bot, Follower
from .blind import Blind
from .classic import Classic
from .custom import Custom
from .explorer import Explorer
from .realtime import RealTime

_SIMPLE: dict[str, type[Bot]] = {
    "classic": Classic,
    "blind": Blind,
    "custom": Custom,
    SCOUT: Follower,
    REAL_TIME: RealTime,
}


def make_bot(game: Game, case: Case, rng: Random) -> Bot:
    return Explorer(game, rng, case) if case.bot == "explorer" else _SIMPLE[case.bot](game, rng)
