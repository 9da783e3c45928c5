"""How many cores there are, and which thread runs first."""

from random import Random

from ..model.trial import Setting
from ..support.text import plural
from .shimmed import Shimmed, Steadied
from .subject import Subject

OLDEST, NEWEST, MAIN_THEN_NEWEST = range(3)
_ORDERS = ("the oldest thread", "the newest thread", "the main thread, and then the newest,")
CORES = (1, 3, 6, 16)


class Threads(Shimmed, Steadied):
    name = "threads"
    differs = "How many cores; which thread runs first"
    parts = ("first", "cores")
    steady = {"first": OLDEST, "cores": 4}
    sways = (("first", NEWEST), ("first", MAIN_THEN_NEWEST), *(("cores", count) for count in CORES))

    def draw(self, subject: Subject, rng: Random) -> dict[str, int]:
        # Left alone, a thread that has just been started or woken is usually the later one.
        first = rng.choice((OLDEST, NEWEST, NEWEST, MAIN_THEN_NEWEST)) if subject.number else NEWEST
        return {"first": first, "cores": rng.choice(CORES)}

    def facet(self, setting: Setting) -> str:
        varied = [part for part, value in setting.options.items() if value != self.steady[part]]
        return " ".join(sorted(varied or setting.options))

    def words_for(self, part: str, value: int) -> str:
        if part == "cores":
            return plural(value, "core")
        return f"{_ORDERS[value % len(_ORDERS)]} runs first"
