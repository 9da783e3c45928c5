"""How one explorer case behaves. Tactics are genes, which pass from a place to its visitors."""

from dataclasses import dataclass
from random import Random
from typing import Mapping, Sequence

from ..target import Glyphs

Genes = Mapping[str, str]  # The name of each choice that has been made, by what it is about.


@dataclass(frozen=True)
class Attitude:
    """What to do about a glyph."""

    seeks: bool = False
    bumps: bool = False  # Once it is adjacent.
    berth: int = 0  # No step may end this near to it.
    rest: int = 0  # After a bump, it is shunned for this many keys.


ATTITUDES = {
    "ignore": Attitude(),
    "take": Attitude(seeks=True, bumps=True),
    "take 20": Attitude(seeks=True, bumps=True, rest=20),
    "take 55": Attitude(seeks=True, bumps=True, rest=55),
    **{f"hunt {n}": Attitude(seeks=True, bumps=True, berth=n) for n in (1, 2)},
    **{f"fend {n}": Attitude(bumps=True, berth=n) for n in (1, 2)},
    **{f"shun {n}": Attitude(berth=n) for n in (1, 2, 3)},
}

# The odds of each choice, before anything has been inherited.
_FOOD = {"take": 12, "take 20": 1, "ignore": 1}
_DOSE = {"take": 2, "take 20": 2, "take 55": 2, "shun 1": 1, "shun 2": 1, "shun 3": 3}
_STRANGE = {"ignore": 1, "take": 2, "hunt 1": 4, "hunt 2": 1, "fend 1": 2, "fend 2": 3, "shun 3": 1}
_PERIODS = {"0": 12, "5": 1, "20": 2, "60": 2}
_LEGS = {"0": 4, "15": 1, "80": 2}
_MUTATION_RATES = (0.0, 0.05, 0.1, 0.2, 0.4)


def breed(parent: Genes, mate: Genes, rng: Random) -> dict[str, str]:
    """Mostly the parent's genes. Those that mutate are left out, to be drawn afresh."""
    mutation, crossing = rng.choice(_MUTATION_RATES), rng.choice((0.0, 0.3))
    genes = {**mate, **parent}
    genes.update({name: choice for name, choice in mate.items() if rng.random() < crossing})
    return {name: choice for name, choice in genes.items() if rng.random() >= mutation}


class Tactics:
    """Makes each choice when it first comes up, unless a gene has made it already."""

    def __init__(self, genes: Genes, rng: Random) -> None:
        self.genes, self._rng = dict(genes), rng

    def _choice(self, name: str, odds: Mapping[str, int]) -> str:
        if self.genes.get(name) not in odds:
            self.genes[name] = self._rng.choices(list(odds), list(odds.values()))[0]
        return self.genes[name]

    def attitude(self, glyph: str, glyphs: Glyphs) -> Attitude:
        odds = _FOOD if glyph in glyphs.food else _DOSE if glyph in glyphs.dose else _STRANGE
        return ATTITUDES[self._choice(f"glyph {glyph}", odds)]

    def period(self, key: str) -> int:
        """The mean number of keys between two presses of this extra key; 0 for never."""
        return int(self._choice(f"key {key}", _PERIODS))

    def leg(self) -> int:
        """The mean number of keys for which a heading is held; 0 for as long as it can be."""
        return int(self._choice("leg", _LEGS))

    def reflex(self, cue: str, keys: Sequence[str]) -> str:
        """The extra key to press whenever a mark takes this value, or ""."""
        return self._choice(f"on {cue}", {"": len(keys) or 1, **dict.fromkeys(keys, 1)})
