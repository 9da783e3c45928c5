"""Has the scout find a route for a case, before its first run."""

import contextlib
from dataclasses import dataclass, field, replace
from typing import Callable, Iterator, Sequence

from ..bots.scout import Scout
from ..bots.signs import Rows, SignsOfPlay
from ..drivers.connect import open_session
from ..drivers.connection import Refused, Stopped
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..drivers.setup import Setup
from ..model import batch
from ..model.case import SCOUT, Case
from ..model.game import Game
from ..model.keys import IDLE_KEY
from ..model.moment import Moment
from ..model.outcome import Failure, Transcript
from ..model.step import press
from ..model.trial import Trial
from ..support.errors import UserError

# Both are chosen by judgement.
STEPS_FOR_EACH = 5  # The scout may take this many steps for each step of the route that it finds.
FEWEST_STEPS = 600  # It needs this many to try most keys at all.


@dataclass(frozen=True)
class Scouting:
    case: Case  # With the route as its prefix.
    stops: Sequence[tuple[Trial, Failure]] = ()  # Crashes and hangs on other routes.
    tallies: dict[str, int] = field(default_factory=dict)
    is_stuck: bool = False  # Nothing shows that it got past the game's menus and questions.


class _LeftAlone(contextlib.ExitStack):
    """The screens of a game in which no key does anything. It is played as far as it is asked."""

    def __init__(self, start: Callable[[], Session]) -> None:
        super().__init__()
        self._start = start
        self._session: Session | None = None
        self._screens: list[Rows] = []

    def after(self, count: int) -> Rows:
        """The last screen stands for all that would follow the game's end."""
        with contextlib.suppress(Stopped, Refused):
            if not self._session:
                self._session = self._start()
                self.callback(self._session.close)
            while len(self._screens) <= count and not self._session.connection.gone:
                screen = self._session.look()
                self._screens.append(screen.rows() if screen else ())
                self._session.apply([press(IDLE_KEY)])
        return self._screens[min(count, len(self._screens) - 1)] if self._screens else ()


@contextlib.contextmanager
def new_scout(launcher: Launcher, game: Game, case: Case) -> Iterator[Scout]:
    setup = Setup(game, case.seed, case.cheat, compared=False)

    def start() -> Session:
        session = open_session(launcher, setup)
        try:
            session.begin(setup)
        except (Stopped, Refused):
            session.close()
            raise
        return session

    with _LeftAlone(start) as left_alone:
        signs = SignsOfPlay(left_alone.after if game.traits.animated else None)
        yield Scout(game, start, case.rng("scout"), signs)


def _depth(game: Game, case: Case) -> int:
    """How far the scout leads. In a hosted game, other bots need it to get past the opening."""
    if case.bot == SCOUT:
        return case.length - case.repeats
    knows_the_opening = case.bot == "custom" and case.number % 2 == 0
    needs_help = case.bot in ("classic", "custom") and not knows_the_opening
    helped = game.facts.unknown_controls and needs_help
    return (case.length - case.repeats) // 2 if helped else 0


def scout_for(launcher: Launcher, game: Game, case: Case) -> Scouting:
    if not (depth := _depth(game, case)):
        return Scouting(case)

    if not game.can("checkpoint"):
        raise UserError("the scout needs a game that offers 'checkpoint'. Name another --bot.")

    with new_scout(launcher, game, case) as scout:
        route = scout.explore(max(FEWEST_STEPS, STEPS_FOR_EACH * depth), depth)
    # One shallow bug is met again and again; the last stop may well be another.
    stops = [
        (
            Trial(case.seed, case.cheat, steps),
            Transcript(reached=Moment(len(steps))).stopped_by(stop, "a"),
        )
        for steps, stop in scout.stops[:1] + scout.stops[1:][-1:]
    ]
    tallies = {batch.STEPS: scout.taken, batch.SCREENS: len(scout.scenes)}
    is_stuck = game.checkpoints_are_screens and not scout.signs.are_enough
    return Scouting(replace(case, prefix=route), stops, tallies, is_stuck)
