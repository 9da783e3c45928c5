"""The tests of a game in real time, ported or hosted."""

from dataclasses import replace

from ...model.ticks import count_ticks
from ...support.errors import UserError
from ...support.text import plural
from ...trials import canary
from ...trials.judge import Judge
from .common import Concern, require, started

STEPS = 100


def frames(judge: Judge) -> str:
    with started(judge) as session:
        if not judge.game.can("pixels"):
            return f"it has ticks, for {plural(judge.game.players, 'player')}"
        width, height = session.image().size
    return f"it has ticks, and frames of {width}x{height} pixels"


def same_seed(judge: Judge) -> str:
    with judge.launcher() as launcher:
        if not (short := canary.sample(judge, launcher, STEPS)):
            raise Concern("not tested, since no short game went well.")
    trial = replace(short.trial, b=short.trial.a, replayed=False)
    if judge.game.comparable and (failure := judge.failure(trial)):
        raise UserError(
            f"two processes with one seed parted at step {failure.moment.steps}: "
            f"{failure.summary}. `run` shows where; list what may rightly differ as 'ignore' under "
            "[state], or as 'masks' under [screen]."
        )
    require(
        short.first.recording or not judge.game.records,
        "the game runs on after its 'quit' keys, so its recording is never complete. Under [keys], "
        "set 'quit' to the keys that make it exit, or to [] if it records as it goes.",
    )
    return f"two processes agreed for {plural(count_ticks(trial.steps), 'tick')}"
