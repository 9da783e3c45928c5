"""Finds the way through the menus of a game in a window, and tells play from a menu.

Pictures alone say little, since menus move too. So each try is held against a run that is left
alone, and only what differs between the two is its doing. Steering in a menu or a dialogue changes
the same few places again and again. In play, it keeps changing new ones.
"""

import contextlib
import itertools
from dataclasses import dataclass
from typing import Callable, Generator, Iterable, Iterator, Sequence, TypeVar

from PIL import Image

from ..bots import menus
from ..bots.menus import Aim, Try
from ..drivers.connect import open_session
from ..drivers.connection import Refused, Stopped
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..drivers.setup import Setup
from ..model.case import Case
from ..model.game import Game
from ..model.step import Opening, Steps

T = TypeVar("T")
Picture = Sequence[int]  # The colours of its cells.

# These were tuned on the six windowed games in docs/benchmarks.md.
MOST_TRIES = 60
SIGNS_OF_PLAY = 10  # Among the moves of one try. Those of a menu are fewer than its entries.
# In which share of their cells two pictures differ...
WIDELY = 0.25  # ...if they are of two screens,
SLIGHTLY = 0.01  # ...or of one that has changed.
DETOUR = 3  # The tries by which a slight change comes after a wide one.
DELAY = 2  # The moves by which a screen may lag behind the one that led there.
IDLING = [menus.WAIT] * menus.MOVES


def is_needed(game: Game) -> bool:
    """State says by itself whether the game was played, and 'start' keys are the user's word."""
    return game.judged_by_pixels and not game.target.keys.start


def _differing(a: Picture, b: Picture) -> set[int]:
    return {cell for cell, (ours, theirs) in enumerate(zip(a, b)) if ours != theirs}


def _distance(a: Picture, b: Picture) -> float:
    return len(_differing(a, b)) / len(a)


def signs_of_play(steered: Iterable[Picture], alone: Iterable[Picture], may_confirm: bool) -> int:
    """How many moves changed something new. It stops counting once they are enough."""
    signs, changed, views = 0, set[int](), set[Picture]()
    start: Picture = ()
    for picture, unsteered in zip(steered, alone):
        start = start or unsteered
        if _distance(picture, unsteered) < WIDELY:
            signs += not (cells := _differing(picture, unsteered)) <= changed
            changed |= cells
        elif may_confirm:  # This may be another menu.
            break
        elif _distance(picture, start) >= WIDELY:  # It has scrolled. Else the other shows a demo.
            signs += tuple(picture) not in views
            views.add(tuple(picture))
        if signs == SIGNS_OF_PLAY:
            break
    return signs


@dataclass(frozen=True)
class _Spot:
    """Where some steps lead. Each visit is a process of its own, since threads cannot be forked."""

    launcher: Launcher
    setup: Setup
    route: Steps

    def _visit(
        self, moves: Iterable[Steps], look: Callable[[Session], T]
    ) -> Generator[T, None, None]:
        with contextlib.closing(open_session(self.launcher, self.setup)) as session:
            with contextlib.suppress(Stopped, Refused):
                session.begin(self.setup)
                session.apply(self.route)
                for move in moves:
                    session.apply(move)
                    yield look(session)

    def pictures(self, moves: Iterable[Steps]) -> Generator[Picture, None, None]:
        """One after each move, for as long as the game lasts."""
        return self._visit(moves, Session.colours)

    def left_alone(self) -> tuple[Image.Image | None, list[Picture]]:
        """Its frame, and then its pictures."""
        frames: list[Image.Image] = []

        def look(session: Session) -> Picture:
            frames[:] = frames or [session.image()]
            return session.colours()

        pictures = [*self._visit(IDLING, look)]
        return next(iter(frames), None), pictures

    def signs(self, moves: Iterable[Steps], alone: Iterable[Picture], may_confirm: bool) -> int:
        with contextlib.closing(self.pictures(moves)) as steered:
            return signs_of_play(steered, alone, may_confirm)


class _Search:
    def __init__(self, launcher: Launcher, game: Game) -> None:
        self._launcher, self._setup = launcher, Setup(game, game.target.fit_seed(1))
        self._known: list[Picture] = []
        # Each spot's tries, by how many it took to come to its next. The newest spot is last.
        self._costs = {self._explore(menus.SETTLE): 0}
        self._cost = 0

    def run(self) -> Opening | None:
        for _ in range(MOST_TRIES):
            if not self._costs:
                break
            tries = min(reversed(self._costs), key=self._costs.__getitem__)
            self._costs[tries] = self._cost = self._costs[tries] + 1
            try:
                if opening := next(tries):
                    return opening
            except StopIteration:
                del self._costs[tries]
        return None

    def _explore(self, route: Steps) -> Iterator[Opening | None]:
        """Makes one try each time that it is asked."""
        spot = _Spot(self._launcher, self._setup, route)
        frame, alone = spot.left_alone()
        self._known += alone[:1]
        if not frame:
            return
        for each in menus.tries(self._setup.game, frame):
            if each.aim is Aim.STEER:
                is_play = _is_play(spot, each, alone)
                yield Opening(route, each.controls, (*each.moves,)) if is_play else None
            elif each.aim is Aim.INSIST:
                self._insist(spot, each.moves, alone)
                yield None
            else:
                moves = each.moves
                while moves:
                    moves = self._choose(spot, moves, alone)
                    yield None

    def _add(self, spot: _Spot, moves: Sequence[Steps], picture: Picture, alone: Picture) -> None:
        novelty = min(_distance(picture, other) for other in (alone, *self._known))
        if novelty >= SLIGHTLY:
            route = (*spot.route, *itertools.chain(*moves), *menus.SETTLE)
            self._costs[self._explore(route)] = self._cost + DETOUR * (novelty < WIDELY)
            self._known.append(picture)

    def _insist(self, spot: _Spot, moves: Sequence[Steps], alone: list[Picture]) -> None:
        """Goes on from the first other screen, and from the last."""
        pairs = [*zip([*spot.pictures(moves)], alone)]
        others = [count for count, pair in enumerate(pairs, 1) if _distance(*pair) >= WIDELY]
        for count in sorted({*others[:1], len(pairs)} - {0}):
            self._add(spot, moves[:count], *pairs[count - 1])

    def _choose(self, spot: _Spot, moves: Sequence[Steps], alone: list[Picture]) -> Sequence[Steps]:
        """Goes on from the first other screen. Returns the moves that it did not come to."""
        count, pair = 0, None
        with contextlib.closing(spot.pictures(moves)) as pictures:
            for count, pair in enumerate(zip(pictures, alone), 1):
                if _distance(*pair) >= WIDELY:
                    self._add(spot, moves[:count][-1 - DELAY :], *pair)
                    return moves[count:]
        if pair and count == len(moves):
            self._add(spot, moves, *pair)
        return moves[count + 1 :]  # The next has ended the game.


def _is_play(spot: _Spot, steering: Try, alone: list[Picture]) -> bool:
    """A game that does not repeat shows the same signs with no steering at all."""
    confirms = menus.may_confirm(steering.controls)
    if (unsteered := menus.unsteered(steering.moves, steering.controls)) != IDLING:
        tapped = [*spot.pictures(unsteered)]
        # Only while this screen lasts: the taps may lead into play, but the route does not.
        left = (n for n, pair in enumerate(zip(tapped, alone)) if _distance(*pair) >= WIDELY)
        alone = tapped[: next(left, None)] if confirms else tapped
    steered = spot.signs(steering.moves, alone, confirms) == SIGNS_OF_PLAY
    return steered and spot.signs(unsteered, alone, confirms) < SIGNS_OF_PLAY


def find(launcher: Launcher, game: Game) -> Opening | None:
    return _Search(launcher, game).run()


def leads_in(launcher: Launcher, game: Game, case: Case) -> bool:
    """Whether the opening leads into play with this case's seed too."""
    if not game.opening:
        return False
    steps, controls, moves = game.opening
    if case.prefix[: len(steps)] != steps:
        return False
    spot = _Spot(launcher, Setup(game, case.seed, case.cheat), steps)
    with contextlib.closing(spot.pictures(menus.unsteered(moves, controls))) as alone:
        return spot.signs(moves, alone, menus.may_confirm(controls)) == SIGNS_OF_PLAY
