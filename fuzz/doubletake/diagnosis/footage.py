"""The former entry point for counting ticks. Call `Locator.tick_at` instead."""

from ..drivers.launcher import Launcher
from ..model.game import Game
from ..model.moment import Moment
from ..model.trial import Trial
from ..trials.judge import Judge
from .inspector import Inspector


def tick_at(game: Game, launcher: Launcher, trial: Trial, side: str, moment: Moment) -> int:
    return Inspector(Judge(game, launcher.scratch), launcher, trial).tick_at(side, moment)
