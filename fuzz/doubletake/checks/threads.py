"""How many cores there are, and which thread runs first."""

from random import Random

from ..model.trial import Setting
from ..support.text import plural
from .base import Effects
from .played_case import PlayedCase
from .shimmed import Shimmed

OLDEST, NEWEST, MAIN_THEN_NEWEST = range(3)
_ORDERS = ("the oldest thread", "the newest thread", "the main thread, and then the newest,")
CORES = (1, 3, 6, 16)
USUAL = {"first": OLDEST, "cores": 4}


class Threads(Shimmed):
    name = "threads"
    differs = "How many cores; which thread runs first"
    options = ("first", "cores")

    def draw(self, case: PlayedCase, rng: Random) -> dict[str, int]:
        # Left alone, a thread that has just been started or woken is usually the later one.
        first = rng.choice((OLDEST, NEWEST, NEWEST, MAIN_THEN_NEWEST)) if case.number else NEWEST
        return {"first": first, "cores": rng.choice(CORES)}

    def effects(self, setting: Setting) -> Effects:
        varied = [name for name, value in setting.options.items() if value != USUAL[name]]
        return Effects(" ".join(sorted(varied or setting.options)))

    def words_for(self, option: str, value: int) -> str:
        if option == "cores":
            return plural(value, "core")
        return f"{_ORDERS[value % len(_ORDERS)]} runs first"
