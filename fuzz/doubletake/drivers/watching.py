"""The host's options that say when a game runs, and what is watched while it does."""

from pathlib import Path

from ..model.target import MAX_SEED
from . import films
from .setup import Setup

# Any constant would do. The host hashes its seed into a date, a process id and random bytes.
_ANOTHER_DAY = 0x9E3779B97F4A7C15


def _state_options(setup: Setup) -> list[str]:
    state = setup.game.target.state
    return [
        *(f"--field={name}" for name in state.fields),
        *(f"--ignore={path}" for path in state.ignore),
        *(f"--array={rule}" for rule in state.arrays),
        *([f"--clock={state.clock}"] if state.clock else []),
    ]


def options(setup: Setup, folder: Path) -> list[str]:
    """For the process that is started for `folder`."""
    game = setup.game
    seed = (setup.seed + _ANOTHER_DAY) & MAX_SEED if setup.another_day else setup.seed
    words = [f"--seed={seed}"]
    if setup.compared:
        words += [f"--film={films.path_in(folder)}", *_state_options(setup)]
    if game.filmed:
        words += ["--sdl", f"--ticks={setup.most_ticks}", f"--frame-ms={setup.frame_ms}"]
    if game.target.keys.save:
        words.append("--keep-home")
    return words
