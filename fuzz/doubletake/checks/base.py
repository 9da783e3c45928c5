"""The interface of a check: one way in which two runs of a game can be made to differ."""

import functools
from bisect import bisect_left
from dataclasses import dataclass, field
from random import Random
from typing import Iterator, Mapping, Sequence

from ..driving.plan import Plan
from ..game import Game
from ..trial import Setting

RARE_CASES = 6  # Of a batch.


@dataclass(frozen=True)
class Subject:
    """What a check may know when it varies a case that has been played once."""

    game: Game
    seed: int
    keys: tuple[str, ...]
    looks: tuple[int, ...]  # After how many keys the first run was looked at.
    pauses: tuple[int, ...]  # After how many keys it showed no player, as after a death.
    timeline: Sequence[tuple[int, Sequence[int]]] = ()  # After how many keys the marks read what.
    # How many cases of its batch reached each value of each mark, by their indices.
    reached: Mapping[tuple[int, int], int] = field(default_factory=dict)

    @functools.cached_property
    def rarities(self) -> list[tuple[int, int]]:
        """The values of marks that this case came to, and few others did."""
        return [
            (index, value)
            for index, values in enumerate(zip(*(values for _, values in self.timeline)))
            if not self.game.marks[index].climbs
            for value in sorted({*values} - {values[0]})
            if self.reached.get((index, value), 0) <= RARE_CASES
        ]

    def looks_while(self, index: int, value: int) -> list[int]:
        ends = [*(count for count, _ in self.timeline[1:]), len(self.keys) + 1]
        return [
            look
            for (start, values), end in zip(self.timeline, ends)
            if values[index] == value
            for look in self.looks[bisect_left(self.looks, start) : bisect_left(self.looks, end)]
        ]


class Check:
    name: str
    capabilities: tuple[str, ...] = ()  # What the game must offer.
    per_process = False  # Cases that share a process must share the setting.
    cosmetic = False  # It only changes what the game shows, or when.
    share = 0.4  # Of the mixes that include it.

    def missing(self, game: Game) -> str | None:
        """Why the check cannot run, with the remedy."""
        lacking = [name for name in self.capabilities if not game.can(name)]
        if lacking:
            return f"the game must offer the {' and '.join(map(repr, lacking))} capability"
        if not game.comparable:
            return "the game must offer 'checkpoint', or the target file set compare_screens"
        return None

    def gaps(self, game: Game) -> dict[str, str]:
        """The parts of the check that cannot run, each with its remedy."""
        return {}

    def has_habit(self, game: Game) -> bool:
        return self.cosmetic and not self.missing(game)

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        """What a person might do in this respect, in a first run of `length` keys."""
        return Setting()

    def is_due(self, subject: Subject) -> bool:
        """Whether the case is too good a chance for this check to be left to `share`."""
        return False

    def vary(self, subject: Subject, rng: Random) -> Setting:
        """A random setting for the second run."""
        raise NotImplementedError

    def apply(self, setting: Setting, plan: Plan) -> None:
        """Raises Unavailable if this machine or build cannot do what the setting says."""
        raise NotImplementedError

    def describe(self, setting: Setting) -> str:
        raise NotImplementedError

    def milder(self, setting: Setting) -> Iterator[Setting]:
        """Settings that tell one cause from another, most telling first."""
        for name in setting.options:
            options = {key: value for key, value in setting.options.items() if key != name}
            yield Setting(options, setting.events)

    def smaller(self, setting: Setting) -> Iterator[Setting]:
        """Further shrinking, beyond `milder` and the dropping of events."""
        return iter(())

    def facet(self, setting: Setting) -> str:
        """What kind of bug needs this setting, once no milder one will do."""
        return ""

    def names_field(self, setting: Setting) -> bool:
        """Whether the field that this setting changes directly tells one bug from another."""
        return False

    def extra_keys(self, setting: Setting) -> int:
        """How many keys the setting presses of its own."""
        return 0

    def pin(self, setting: Setting) -> Setting:
        """What side a must fix, lest another day or machine happen to agree with side b."""
        return Setting()


def scattered(rng: Random, length: int, one_in: int) -> list[int]:
    """About one in `one_in` of the positions from 0 to `length`, and a few in any case."""
    return sorted({int(rng.random() * (length + 1)) for _ in range(max(3, length // one_in))})


def shortened(script: str) -> Iterator[str]:
    """`script` with a span of its words left out, the widest spans first."""
    words = script.split()
    width = len(words)
    while width:
        for start in reversed(range(0, len(words), width)):
            yield " ".join(words[:start] + words[start + width :])
        width //= 2
