"""What each case of a campaign is. It follows from the campaign's seed and its number alone."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any

from .reach import Brief
from .step import Opening, Steps
from .target import Target

SCOUT, REAL_TIME = "scout", "realtime"
BOTS = ("mixed", "classic", "explorer", SCOUT, REAL_TIME, "blind", "custom")
# All the numbers in this module are chosen by judgement. To change one changes every campaign.
BATCH_SIZE = 32  # Consecutive cases that have one bot, and may share a process.
USUAL_STEPS = 400
# Some cases are longer. They come several to a batch, so that their lanes still share round trips,
# and not among the first, so that a short campaign stays short.
LONG_STEPS, LONG_PERIOD, LONG_CASES = 2000, 512, range(128, 132)
VERY_LONG_STEPS, VERY_LONG_PERIOD, VERY_LONG_CASES = 10_000, 4096, range(512, 520)
# One case in each period presses one key many times in a row: more than usual buffers hold.
REPEATS, REPEATS_PERIOD, REPEATS_CASE = (1100, 400, 600), 16, 13

# For each kind of new thing, such as a level, the numbers of steps after which one had just come.
News = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Lookahead:
    """What a campaign tells the explorer's search ahead of a batch."""

    archive: str  # As JSON.
    deadline: float | None = None  # When the search must end, as time.time() counts.


@dataclass(frozen=True)
class Case:
    campaign_seed: int
    number: int
    bot: str
    seed: int
    cheat: bool
    length: int  # The most steps that it may take.
    prefix: Steps = ()  # Steps that lead to where the bot takes over.
    assignment: Any = None  # For the explorer, from its archive.
    lookahead: Lookahead | None = None  # With one, it gets its assignment only after that search.
    repeats: int = 0  # Of its steps, those that are one key in a row.
    is_capped: bool = False  # The user chose `length`, so no deep route may add to it.
    brief: Brief | None = None  # For its search.
    is_deep: bool = False  # Its prefix is a deep route, which any pause or extra key may derail.
    is_walk: bool = False  # Its prefix was recorded or inherited, and is new to the search.
    news: News = ()  # Where on its prefix the search saw something new.

    def rng(self, purpose: str) -> Random:
        return Random(f"{self.campaign_seed}/{self.number}/{purpose}")

    def after(self, opening: Opening | None) -> "Case":
        """The opening's steps do not count towards its length."""
        steps = opening.steps if opening else ()
        return replace(self, prefix=steps, length=len(steps) + self.length)


def _bot(campaign_bot: str, number: int) -> str:
    if campaign_bot != "mixed":
        return campaign_bot
    return ("classic", "explorer")[number // BATCH_SIZE % 2]


def _cheats(number: int, campaign_bot: str) -> bool:
    # A cheat holds for a whole process, so only the first batch mixes cases with and without.
    batch = number // BATCH_SIZE
    if not batch:
        return number % 4 != 3
    if campaign_bot == "explorer":
        # It needs no cheat to get far, and with one its games are several times as long.
        return batch % 16 == 7
    return batch % 4 in (0, 3)  # Half of the batches of each of the two mixed bots.


def _length(number: int) -> int:
    if number % VERY_LONG_PERIOD in VERY_LONG_CASES:
        return VERY_LONG_STEPS
    return LONG_STEPS if number % LONG_PERIOD in LONG_CASES else USUAL_STEPS


def _repeats(number: int, bot: str) -> int:
    """The explorer would replay them in every later route, and a custom bot is left alone."""
    period, rest = divmod(number, REPEATS_PERIOD)
    if rest != REPEATS_CASE or bot in ("explorer", "custom"):
        return 0
    return REPEATS[period % len(REPEATS)]


def make_case(target: Target, campaign_seed: int, number: int, bot: str, steps: int | None) -> Case:
    edges = target.seeds
    random_seed = Random(f"{campaign_seed}/{number}/seed").getrandbits(64)
    own_bot = _bot(bot, number)
    repeats = _repeats(number, own_bot)
    length = _length(number) + repeats if steps is None else steps
    return Case(
        campaign_seed,
        number,
        own_bot,
        edges[number] if number < len(edges) else target.fit_seed(random_seed),
        bool(target.cheat_args) and _cheats(number, bot),
        length,
        repeats=repeats if repeats < length else 0,
        is_capped=steps is not None,
    )
