"""`triage` for an unmodified game in a window, whose demos note no keys and hold no checkpoints.

The demo is played back under each variation. One that changes the playback would also part it
from the game that the player saw.
"""

from dataclasses import replace
from pathlib import Path
from typing import Iterator

from ..checks.base import Check
from ..checks.subject import Subject
from ..drivers import replays
from ..drivers.setup import Setup
from ..model.film import IDLE_TICKS
from ..model.step import Hold
from ..model.trial import Demo, Trial
from ..support.console import say
from ..support.errors import UserError
from ..support.text import last_lines, plural
from ..trials.judge import Judge

LONGEST_DEMO = 100_000  # Frames.
SECOND = Hold((), 60)


def trial_of(judge: Judge, path: Path) -> Trial:
    """One that plays all of the demo twice, with nothing varied."""
    target, seed = judge.game.target, judge.game.target.fit_seed(1)
    demo = Demo(target.replay_name or path.name, path.read_bytes())
    with judge.launcher() as launcher:
        (file := launcher.new_folder() / demo.name).write_bytes(demo.data)
        plain = replays.verify(launcher, Setup(judge.game, seed), file, LONGEST_DEMO)
    if not plain.film:
        raise UserError(f"the game shows no frame of {path}.\n{last_lines(plain.log, 4)}")
    say(f"{path} plays for {plural(len(plain.film), 'tick')}.")
    # Every run idles at its end, and one that stops must get as far as that.
    ticks = len(plain.film) + 1 if plain.stop else max(1, len(plain.film) - IDLE_TICKS)
    seconds, rest = divmod(ticks - 1, SECOND.ticks)
    steps = (*[SECOND] * seconds, Hold((), rest + 1))
    return Trial(seed, False, steps, replayed=True, demo=demo)


def attempts(check: Check, subject: Subject) -> Iterator[Trial]:
    for setting in check.for_playback(subject.game):
        yield replace(subject.trial, b={check.name: setting} if setting else {})
