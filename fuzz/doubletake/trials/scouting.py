"""Has the scout find a route for a case, before its first run."""

from dataclasses import dataclass, field, replace
from typing import Sequence

from ..bots.scout import Scout
from ..drivers.connection import Refused, Stopped
from ..drivers.launcher import Launcher
from ..drivers.session import Session, open_session
from ..drivers.setup import Setup
from ..model import batch
from ..model.case import SCOUT, Case
from ..model.game import Game
from ..model.moment import Moment
from ..model.outcome import Failure, Transcript
from ..model.trial import Trial
from ..support.errors import UserError

STEPS_FOR_EACH = 5  # That it takes for each step of the route...
FEWEST_STEPS = 600  # ...and to try most keys at all.


@dataclass(frozen=True)
class Scouting:
    case: Case  # With the route as its prefix.
    stops: Sequence[tuple[Trial, Failure]] = ()  # Crashes and hangs on other routes.
    tallies: dict[str, int] = field(default_factory=dict)


def new_scout(launcher: Launcher, game: Game, case: Case) -> Scout:
    setup = Setup(game, case.seed, case.cheat)

    def start() -> Session:
        session = open_session(launcher, setup)
        try:
            session.begin(setup)
        except (Stopped, Refused):
            session.close()
            raise
        return session

    return Scout(game, start, case.rng("scout"))


def _depth(game: Game, case: Case) -> int:
    """How far the scout leads. In a hosted game, other bots need it to get past the opening."""
    if case.bot == SCOUT:
        return case.length - case.repeats
    knows_the_opening = case.bot == "custom" and case.number % 2 == 0
    helped = game.target.host and case.bot in ("classic", "custom") and not knows_the_opening
    return (case.length - case.repeats) // 2 if helped else 0


def scout_for(launcher: Launcher, game: Game, case: Case) -> Scouting:
    if not (depth := _depth(game, case)):
        return Scouting(case)

    if not game.can("checkpoint"):
        raise UserError("the scout needs a game that offers 'checkpoint'. Name another --bot.")

    scout = new_scout(launcher, game, case)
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
    return Scouting(replace(case, prefix=route), stops, tallies)
