"""The interface between the search's loop and a way of playing: by keys, or by held controls."""

import functools
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Sequence

from ..model.step import Change, Steps, press
from .action_values import Prompt
from .corpus import Entry
from .numbers import Reading


class Move(NamedTuple):
    name: str  # Moves of one name are expected to do the same.
    steps: Steps


@functools.cache
def key_move(key: str) -> Move:
    return Move(key, (press(key),))


@dataclass(slots=True)
class Played:
    """A move, and what came of it."""

    move: Move
    at: Prompt
    then: Prompt | None  # None if the game ended.
    reading: Reading
    scene: int
    has_changed: bool  # Anything on the screen.
    has_new_scene: bool  # It is another than before the move, though it may have been seen.
    is_novel: bool  # It ran new code, or showed new words or a new prompt.
    gain: float = 0.0
    is_news: bool = False  # It is novel, or its scene has never been seen.

    @property
    def is_one_key(self) -> bool:
        return self.move.steps == (press(self.move.name),)

    @property
    def keeps_prompt(self) -> bool:
        return self.then is not None and self.then.cue == self.at.cue


class Guide(Protocol):
    """Gives the first moves of a burst, a few at a time, by where they have led so far."""

    start: Entry
    length: int  # In moves, if all goes well.

    def next_leg(self, at: Prompt, place: int | None, burst: Sequence[Played]) -> list[Move]:
        """Returns no moves once it is done."""

    def judge(self, burst: Sequence[Played]) -> None:
        """Learns from the whole burst, before its places are kept."""


class Mover(Protocol):
    def plan(self, at: Prompt, held: Sequence[Change], travels: bool, most: int) -> list[Move]:
        """Returns from one move to about `most`. If it `travels`, they aim for other places."""

    def learn(self, burst: Sequence[Played]) -> None:
        """Takes the outcome of a whole burst."""
