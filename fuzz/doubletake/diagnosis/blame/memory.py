"""A game's memory as a flat table of values, and ways to compare two such tables.

A value that has no parts is a leaf, such as `hero.pack[2].weight`. For compiled code the host's
state reader lists the leaves, and for a game in Python or Lua its probe does.
"""

import os
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

BLANKS = "0", "", "None", "False", "0.0"
WATCHABLE_SIZES = 1, 2, 4, 8
# A value that more elements hold than this says nothing of which is which. Chosen by judgement.
MAX_HOLDERS = 32
_IN_ELEMENT = re.compile(r"(.*\])(\..*)")  # Splits `pack[2].weight` after the bracket.


class Declaration(NamedTuple):
    """Where the source declares a variable or a member."""

    sort: Literal["member", "global", "static", "local"]  # A static is one within a function.
    owner: str  # The struct or class of a member.
    name: str
    file: str
    folder: str  # In which the compiler ran.
    line: int  # It is 0 if it is not known.

    @property
    def title(self) -> str:
        """Its name in a report: `type.member`, `function.static`, or that of a variable."""
        if self.sort == "static":
            return ".".join(self.name.rsplit("::", 1))
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.file)


@dataclass(frozen=True)
class Leaf:
    path: str
    address: int
    size: int
    raw: str  # The value as a probe can write it back. It is empty for a pointer.
    shown: str  # The value for a person. A compiled game's is in parentheses unless it is a number.
    is_ignored: bool  # The target file says that it rightly differs.
    declarations: tuple[Declaration, ...]  # From the last pointer on its path, outermost first.

    def differs(self, other: "Leaf | None") -> bool:
        return not other or (self.raw, self.shown) != (other.raw, other.shown)

    @property
    def is_blank(self) -> bool:
        return self.shown in BLANKS

    @property
    def is_plain_variable(self) -> bool:
        """Whether it is a whole global or static, and holds a number."""
        if len(self.declarations) != 1 or self.shown.startswith("("):
            return False
        (variable,) = self.declarations
        return variable.sort in ("global", "static") and variable.name == self.path

    @property
    def is_in_static(self) -> bool:
        """Whether it lies in a function's static, which is out of reach of any load or reset."""
        return bool(self.declarations) and self.declarations[0].sort == "static"

    def span_to_watch(self, other: "Leaf | None" = None) -> dict[str, Any]:
        """Returns all of it if a watchpoint covers that, or else its first byte unlike `other`."""
        if self.size in WATCHABLE_SIZES and self.address % self.size == 0:
            return {"path": self.path, "address": self.address, "size": self.size}
        same_digits = len(os.path.commonprefix([self.raw, other.raw])) if other else 0
        skipped = same_digits // 2 if same_digits < len(self.raw) else 0
        return {"path": self.path, "address": self.address + skipped, "size": 1}


Memory = dict[str, Leaf]  # By path.


def parse(reply: dict[str, Any]) -> Memory:
    """Takes what remote/host/values/main.c prints."""
    chains = [tuple(Declaration(*each) for each in chain) for chain in reply["declarations"]]
    values: Memory = {}
    for path, address, size, raw, shown, is_ignored, index in reply["leaves"]:
        values.setdefault(path, Leaf(path, address, size, raw, shown, is_ignored, chains[index]))
    return values


def differing(own: Memory, other: Memory) -> list[Leaf]:
    compared = (leaf for leaf in own.values() if not leaf.is_ignored)
    return [leaf for leaf in compared if leaf.differs(other.get(leaf.path))]


def short_name(path: str) -> str:
    """Returns a path without the function or namespace that it starts with."""
    return path.rpartition("::")[2]


def _elements(values: Memory) -> dict[str, dict[str, Leaf]]:
    """Returns the structs in arrays by their paths, each with its values by their paths in it."""
    found: dict[str, dict[str, Leaf]] = defaultdict(dict)
    for path, leaf in values.items():
        if match := _IN_ELEMENT.fullmatch(path):
            found[match[1]][match[2]] = leaf
    return found


def aligned(values: Memory, pattern: Memory) -> Memory:
    """Returns `values` under the paths of `pattern`, whose arrays may be in another order.

    A load may rightly bring monsters back in another order. So each element of `pattern` is paired
    with the element that shares most of its values, and a rare value counts for more.
    """
    own = _elements(values)
    holders = defaultdict(list)  # The elements in which a member has a value.
    for name, element in own.items():
        for inner, leaf in element.items():
            holders[inner, leaf.raw].append(name)
    moved = {path: leaf for path, leaf in values.items() if not _IN_ELEMENT.fullmatch(path)}
    for name, element in _elements(pattern).items():
        votes: Counter[str] = Counter()
        if name in own:  # The element in the same place wins a tie, by less than any one vote.
            votes.update({name: 1 / (2 * MAX_HOLDERS)})
        for inner, leaf in element.items():
            alike = holders[inner, leaf.raw]
            if 0 < len(alike) <= MAX_HOLDERS:
                votes.update(dict.fromkeys(alike, 1 / len(alike)))
        for partner, _ in votes.most_common(1):
            moved.update({name + inner: leaf for inner, leaf in own[partner].items()})
    return moved
