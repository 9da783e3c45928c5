"""What each case of a campaign is. It follows from the campaign's seed and its number alone."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any

from .step import Opening, Steps
from .target import Target

SCOUT, REAL_TIME = "scout", "realtime"
BOTS = ("mixed", "classic", "explorer", SCOUT, REAL_TIME, "blind", "custom")
BATCH_SIZE = 32  # Consecutive cases that have one bot, and may share a process.
USUAL_KEYS = 400
LONG_KEYS = 2000
VERY_LONG_KEYS = 10_000
FIDGET_EVERY = 16  # Cases.
REPEATS = (1100, 400, 600)  # More than buffers of the usual sizes hold.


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
    repeats: int = 0  # Of its steps, those that are one key in a row.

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
    # Cheats hold for a whole process, so only the first batch is split: small campaigns need both.
    batch = number // BATCH_SIZE
    if not batch:
        return number % 4 != 3
    # The explorer needs no cheat to get far, and with one its games are several times as long.
    return batch % 16 == 7 if campaign_bot == "explorer" else batch % 4 in (0, 3)


def _length(number: int, turns: int | None) -> int:
    # Long cases come several to a batch, so that their lanes still share round trips.
    if number % 4096 in range(512, 520):
        length = VERY_LONG_KEYS
    else:
        length = LONG_KEYS if number % 512 in range(128, 132) else USUAL_KEYS
    return length if turns is None else turns


def _repeats(number: int, bot: str) -> int:
    """The explorer would take them along on every later trip, and a custom bot is left alone."""
    turn, rest = divmod(number, FIDGET_EVERY)
    fidgets = rest == FIDGET_EVERY - 3 and bot not in ("explorer", "custom")
    return REPEATS[turn % len(REPEATS)] if fidgets else 0


def make_case(target: Target, campaign_seed: int, number: int, bot: str, turns: int | None) -> Case:
    edges = target.seeds
    random_seed = Random(f"{campaign_seed}/{number}/seed").getrandbits(64)
    own_bot, length = _bot(bot, number), _length(number, turns)
    repeats = _repeats(number, own_bot)
    if turns is None:
        length += repeats
    return Case(
        campaign_seed,
        number,
        own_bot,
        edges[number] if number < len(edges) else target.fit_seed(random_seed),
        bool(target.cheat_args) and _cheats(number, bot),
        length,
        repeats=repeats if repeats < length else 0,
    )
