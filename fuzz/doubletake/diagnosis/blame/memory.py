"""A process's values as a probe lists them, and which of them a differing field stands for."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Sequence

from ...model.difference import Difference

MAX_FIELDS = 8
BLANKS = "0", "", "None", "False", "0.0"
CLOCK_NAMES = "turn", "tick", "step"
RAREST = 32  # A value that more elements hold than this says nothing of which is which.
_ELEMENT = re.compile(r"(.*\])(\..*)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Member(NamedTuple):
    name: str  # type.member, or a variable.
    file: str
    line: int  # Near its declaration.
    path: str = ""  # As `Call.path`.


@dataclass(frozen=True)
class Leaf:
    path: str
    address: int
    raw: str  # As its probe takes it back. Empty for a pointer, whose value means nothing.
    shown: str
    members: tuple[Member, ...]  # Those that end its path, outermost first.

    def differs(self, other: "Leaf | None") -> bool:
        return not other or (self.raw, self.shown) != (other.raw, other.shown)

    @property
    def is_variable(self) -> bool:
        """A global or a static that is one value."""
        return [member.name for member in self.members] == [self.path] and "::" not in self.path

    @cached_property
    def name(self) -> set[str]:
        return _words(self.members[-1].name if self.members else "") | _last_words(self.path)

    @cached_property
    def context(self) -> set[str]:
        return _words(" ".join([self.path, *(member.name for member in self.members)]))

    def to_watch(self, other: "Leaf | None") -> dict[str, Any]:
        """As much of it as a watchpoint covers, from where it first differs."""
        pairs = zip(self.raw, other.raw if other else "")
        skipped = next((n // 2 for n, (own, its) in enumerate(pairs) if own != its), 0)
        size = len(self.raw) // 2 or 4
        if size not in (1, 2, 4, 8) or self.address % size:
            return {"path": self.path, "address": self.address + skipped, "size": 1}
        return {"path": self.path, "address": self.address, "size": size}


Memory = dict[str, Leaf]  # By path.


def read(answer: Any) -> Memory:
    chains = [
        tuple(Member(*member) for member in chain) for chain in (answer or {}).get("chains", ())
    ]
    leaves = (answer or {}).get("leaves", {}).items()
    return {path: Leaf(path, at, raw, shown, chains[n]) for path, (at, raw, shown, n) in leaves}


def differing(own: Memory, other: Memory) -> list[Leaf]:
    return [leaf for path, leaf in own.items() if leaf.differs(other.get(path))]


def _elements(values: Memory) -> dict[str, dict[str, Leaf]]:
    """The structs in arrays, each with its values by their paths within it."""
    found: dict[str, dict[str, Leaf]] = defaultdict(dict)
    for path, leaf in values.items():
        if match := _ELEMENT.fullmatch(path):
            found[match[1]][match[2]] = leaf
    return found


def aligned(values: Memory, pattern: Memory) -> Memory:
    """`values` under the paths of `pattern`, whose arrays may be in another order."""
    own, holders = _elements(values), defaultdict(list)
    for name, element in own.items():
        for inner, leaf in element.items():
            holders[inner, leaf.raw].append(name)
    moved = {path: leaf for path, leaf in values.items() if not _ELEMENT.fullmatch(path)}
    for name, element in _elements(pattern).items():
        votes = Counter({name: 0.01} if name in own else {})
        for inner, leaf in element.items():
            if len(alike := holders[inner, leaf.raw]) <= RAREST:
                votes.update(dict.fromkeys(alike, 1 / max(1, len(alike))))
        for twin, _ in votes.most_common(1):
            moved.update({name + inner: leaf for inner, leaf in own[twin].items()})
    return moved


def clock(values: Memory, turn: int | None) -> Leaf | None:
    """What counts the game's turns. The rest of its state is likely to lie beside that."""
    for name in CLOCK_NAMES:
        for leaf in values.values():
            if leaf.shown == str(turn) and name in _last_words(leaf.path):
                return leaf
    return None


def is_beside(leaf: Leaf, other: Leaf | None) -> bool:
    return bool(other and leaf.path.startswith(other.path.rpartition(".")[0] + "."))


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(text)} - {"t"}


def _last_words(path: str) -> set[str]:
    return _words(re.sub(r"\[[^]]*\]", "", path).rpartition(".")[2])


def likeness(leaf: Leaf, differences: Sequence[Difference], side: str) -> int:
    """A game names its fields much as it names its members, and they hold the same values."""

    def to(difference: Difference) -> int:
        name, value = _last_words(difference.field), getattr(difference, side)
        score = 3 * bool(name and name <= leaf.name) + len(_words(difference.field) & leaf.context)
        return score + 2 * (value == leaf.shown and (score > 0 or len(value) > 2))

    return max(map(to, differences[:MAX_FIELDS]), default=0)
