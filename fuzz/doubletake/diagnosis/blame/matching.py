"""Tells which values in a game's memory a differing field stands for, and which is its clock.

If the host read the state, a field is simply the path of a value. A ported game names its fields
itself, so there the match is a guess: a game mostly calls a field what it calls the member, and
the two hold the same value.
"""

import functools
import re
from typing import Sequence

from ...model.difference import Difference
from ...model.target import Target
from .memory import Leaf, Memory

# The points of a score. They were chosen by judgement, and tried on the planted faults.
SAME_FIELD = 4  # The paths are the same but for their indices.
SAME_INDICES = 1  # It counts little, since a difference may number elements by their `id`.
SAME_NAME = 3  # For a guess. Each other word that the two share adds one point.
SAME_VALUE = 2
BESIDE_CLOCK = 3
CLOSE_MATCH = 4  # The least at which a value is taken to be the field, with no further evidence.

MAX_GUESSED_FIELDS = 8  # Later fields are mostly consequences of the first. Chosen by judgement.
CLOCK_NAMES = "turn", "tick", "step"
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_INDEX = re.compile(r"\[[^]]*\]")


@functools.lru_cache(maxsize=4096)
def words(text: str) -> set[str]:
    """Returns the words of a name in the singular, without the `t` of a name such as `hero_t`."""
    return {word.lower().removesuffix("s") for word in _WORD.findall(text)} - {"t"}


def _last_words(path: str) -> set[str]:
    return words(_INDEX.sub("", path).rpartition(".")[2])


def _overlap(path: str, other: str) -> bool:
    """Says whether two paths are the same, or one names a part of the other."""
    shorter, longer = sorted((path, other), key=len)
    return longer == shorter or longer.startswith((f"{shorter}.", f"{shorter}["))


def _score_by_path(leaf: Leaf, difference: Difference, side: str) -> int:
    path = difference.path.removeprefix("digest.").removesuffix(".(order)")
    if not _overlap(_INDEX.sub("[]", leaf.path), _INDEX.sub("[]", path)):
        return 0
    score = SAME_FIELD
    if _overlap(leaf.path, path):
        score += SAME_INDICES
    if getattr(difference, side) == leaf.shown:
        score += SAME_VALUE
    return score


def _score_by_words(leaf: Leaf, difference: Difference, side: str) -> int:
    titles = [declaration.title for declaration in leaf.declarations]
    score = len(words(difference.field) & words(" ".join([leaf.path, *titles])))
    name = _last_words(difference.field)
    if name and name <= words("".join(titles[-1:])) | _last_words(leaf.path):
        score += SAME_NAME
    # A short value, such as 0, is too common to count unless a word is shared too.
    value = getattr(difference, side)
    if value == leaf.shown and (score or len(value) > 2):
        score += SAME_VALUE
    return score


def score(target: Target, leaf: Leaf, differences: Sequence[Difference], side: str) -> int:
    """Says how well a value of the run `side` matches any of the differences. 0 is not at all."""
    if target.state.fields:
        scores = (_score_by_path(leaf, each, side) for each in differences)
    else:
        scores = (_score_by_words(leaf, each, side) for each in differences[:MAX_GUESSED_FIELDS])
    return max(scores, default=0)


def clock(target: Target, values: Memory, turn: int | None) -> Leaf | None:
    """Finds the game's counter of turns, which stands at `turn`."""
    if target.state.clock in values:
        return values[target.state.clock]
    candidates = [leaf for leaf in values.values() if leaf.shown == str(turn)]
    for name in CLOCK_NAMES:
        for leaf in candidates:
            if name in _last_words(leaf.path):
                return leaf
    return None


def is_beside(leaf: Leaf, clock: Leaf | None) -> bool:
    """Says whether a value lies in the clock's struct, as the game's state mostly does."""
    return bool(clock and leaf.path.startswith(clock.path.rpartition(".")[0] + "."))
