"""Walks a route that the search did not find, such as a person's, and adds it to the corpus.

The route is played once, in bursts, as if the search had chosen its moves. So its numbers, areas
and places are learnt in the usual way, and so is what its keys do.
"""

from dataclasses import replace
from typing import Sequence

from ..model.script import is_axis
from ..model.step import Change, Hold, Press, Steps
from .action_values import Prompt
from .controls import USUAL_TICKS
from .corpus import Entry, Position
from .loop import Limits, Search
from .moves import Move, Played
from .routes import Route, length_of

LEG = 20  # Moves. The search can go on from the end of each, even if it showed nothing new.


class _Given:
    """A mover that plays the moves that it was given."""

    def __init__(self, moves: Sequence[Move]) -> None:
        self._moves = iter(moves)

    def plan(self, at: Prompt, held: Sequence[Change], travels: bool, most: int) -> list[Move]:
        """Gives one move at a time, since the host skips those after a change of prompt."""
        return [next(self._moves)]

    def learn(self, burst: Sequence[Played]) -> None:
        """The search's own mover does the learning."""


def _moves(steps: Steps) -> list[Move]:
    """Makes a move of each key. Holds are joined until they last as long as the search's own."""
    moves, held, joined = [], dict[str, int](), list[Hold]()
    for count, step in enumerate(steps, 1):
        if isinstance(step, Press):
            moves.append(Move(step.key, (step,)))
            continue
        joined.append(step)
        held.update((change.control, change.value) for change in step.changes)
        if length_of((*joined,)) >= USUAL_TICKS or count == len(steps):
            buttons = sorted(name for name in held if held[name] and not is_axis(name))
            moves.append(Move(" ".join(buttons), (*joined,)))
            joined = []
    return moves


def walk(search: Search, steps: Steps, limits: Limits) -> None:
    """Stops early if the game ends. The search's budget grows by what the walk has cost."""
    corpus, moves, spent = search.corpus, _moves(steps), search.tally.steps
    route, at = next(corpus.entries()).route.root(), Position(corpus.areas[()])
    while moves and not limits.is_over():
        leg, at = moves[:LEG], replace(at)  # The search keeps each position that it is given.
        # The search passes through a known area without keeping places. This route is wanted whole.
        at.map = at.map or at.area.add_map()
        burst = search.follow(_Given(leg), route, at, sum(len(move.steps) for move in leg))
        if not (burst and burst[-1].then):
            break
        taken = tuple(step for played in burst for step in played.move.steps)
        route = Route(route, taken, route.news + sum(played.gain == 1 for played in burst))
        search.returner.here = route
        corpus.add_novelty(route, at)
        del moves[: len(burst)]
    if not moves:
        at.area.add_map().places[0] = Entry(route)
    limits.budget += search.tally.steps - spent
