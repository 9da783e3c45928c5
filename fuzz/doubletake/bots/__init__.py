"""The bots that play each case's first run. A bot maps what it sees to its next step (`base`).

Three bots are simple. `blind` moves at random, `classic` follows one rule, and `custom` wraps a
user's class. The others search for new parts of the game:

- The **explorer** plays a ported game. Its corpus, the `archive`, lasts for the whole campaign and
  holds the shortest route to each place that was found. `frontier` picks a place, and the case
  replays the route there. `pilot` then steers on by `tactics`, which are learnt from `rewards`.
  search/exploring.py has the same bot play many short bursts from snapshots, ahead of the cases.
- The **scout** plays an unmodified terminal game. It learns what each key does (`action_values`),
  and returns to rare screens by snapshots. `signs` judges whether it got past the menus.
- The **realtime** bot holds controls down (`gestures`), and prefers those that led to new pictures.
  `menus` lists what to try on the way into such a game.

Unless its comment derives it, every weight, share and limit in this package was chosen by
judgement. The benchmarks in docs/benchmarks.md show what a change to one does.
"""

from random import Random

from ..model.case import REAL_TIME, SCOUT, Case
from ..model.game import Game
from .base import Bot, Follower
from .blind import Blind
from .classic import Classic
from .custom import Custom
from .explorer import Explorer
from .realtime import RealTime

_BY_NAME: dict[str, type[Bot]] = {
    "classic": Classic,
    "blind": Blind,
    "custom": Custom,
    SCOUT: Follower,
    REAL_TIME: RealTime,
}


def make_bot(game: Game, case: Case, rng: Random) -> Bot:
    return Explorer(game, rng, case) if case.bot == "explorer" else _BY_NAME[case.bot](game, rng)
