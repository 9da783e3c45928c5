"""`triage` for an unmodified game in a window, whose demos note no keys and hold no checkpoints.

The demo is played back under each variation. One that changes the playback would also part it
from the game that the player saw.
"""

import itertools
from pathlib import Path

from .. import checks
from ..checks import CHECKS
from ..diagnosis import footage
from ..diagnosis.locate import compare
from ..drivers import replays
from ..drivers.launcher import Launcher
from ..model.difference import representative
from ..model.film import Alignment
from ..model.outcome import Playback
from ..model.trial import Trial
from ..reports import words
from ..support.console import say
from ..support.errors import UserError
from ..support.text import last_lines, plural
from ..trials.judge import Judge

LONGEST_DEMO = 100_000  # Frames.
FIELDS_SHOWN = 8


def _play(judge: Judge, launcher: Launcher, demo: Path, trial: Trial, frames: int) -> Playback:
    return replays.verify(launcher, checks.make_plan(judge.game, trial, "b"), demo, frames)


def _finding(
    judge: Judge, launcher: Launcher, demo: Path, trial: Trial, plain: Playback
) -> list[str]:
    """How the trial's playback differs from the plain one; empty if it does not."""
    varied = _play(judge, launcher, demo, trial, 4 * len(plain.film))
    if varied.stop or not varied.film:
        return [varied.stop.summary if varied.stop else "it shows no frame"]
    alignment = Alignment(plain.film, varied.film)
    if not (parting := alignment.parting()):
        return []
    sides = (Trial(trial.seed, False, ()), parting.tick), (trial, alignment.twin(parting.tick))
    looks = (
        footage.of_playback(judge.game, launcher, side, demo, [tick], footage.inspect).values()
        for side, tick in sides
    )
    seen = [*itertools.chain(*looks)]
    fields = compare(*seen) if len(seen) == 2 and not judge.game.only_screens else []
    lines = map(words.difference, representative(fields, FIELDS_SHOWN))
    return [f"at tick {parting.tick}, {parting.words}", *lines]


def run(judge: Judge, path: Path, asked: tuple[str, ...] | None) -> int:
    game, base = judge.game, Trial(judge.game.target.fit_seed(1), False, ())
    selection = checks.select(game, asked)
    with judge.launcher() as launcher:
        demo = launcher.new_folder() / (game.target.replay_name or path.name)
        demo.write_bytes(path.read_bytes())
        plain = _play(judge, launcher, demo, base, LONGEST_DEMO)
        if plain.stop:
            say(f"{path}: {plain.stop.summary}.\n{last_lines(plain.log, 8)}", "bold red")
            return 1
        if not plain.film:
            raise UserError(f"the game shows no frame of {path}.\n{last_lines(plain.log, 4)}")
        say(f"{path} plays for {plural(len(plain.film), 'tick')}.")
        for name in selection.enabled:
            settings = [*CHECKS[name].for_playback(game)]
            for trial in (base.with_setting("b", name, setting) for setting in settings):
                if finding := _finding(judge, launcher, demo, trial, plain):
                    how = " | ".join(checks.describe(trial.b)) or "nothing varied"
                    say(f"It plays differently with {how}", "bold red")
                    say("\n".join(f"  {line}" for line in finding))
                    return 1
            if settings:
                say(f"Ruled out {name}: {plural(len(settings), 'playback')}, with no difference.")
    for name, reason in selection.skipped.items():
        say(f"Not tried: {name} ({reason})", "dim")
    say("Every playback agrees. If the player saw another game, its recorder missed something.")
    say("`run` looks for that.")
    return 0
