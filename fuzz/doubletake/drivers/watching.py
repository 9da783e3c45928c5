"""The host's options that say when a game runs, and what is watched while it does."""

import shutil
from pathlib import Path

from ..model.target import MAX_SEED
from . import films, hosting
from .setup import Setup

IN_HOME, ELSEWHERE = "home", "elsewhere"  # The parts of the folder of a save by keys.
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


def changes_beside(folder: Path) -> Path:
    """Where the host keeps what the game for `folder` writes outside its home."""
    return folder.with_name(f"{folder.name}.changes")


def _saving_options(setup: Setup, folder: Path) -> list[str]:
    """Files outside the home cannot be added once the game runs."""
    changes = changes_beside(folder)
    changes.mkdir(exist_ok=True)
    if setup.save:
        places = {ELSEWHERE: changes}
        if setup.resumes:
            places[IN_HOME] = hosting.home_beside(folder)
        for part, place in places.items():
            if (setup.save / part).exists():
                shutil.copytree(setup.save / part, place, dirs_exist_ok=True)
    return ["--keep-home", f"--changes={changes}"]


def options(setup: Setup, folder: Path) -> list[str]:
    """For the process that is started for `folder`."""
    game = setup.game
    seed = (setup.seed + _ANOTHER_DAY) & MAX_SEED if setup.another_day else setup.seed
    words = [f"--seed={seed}"]
    if setup.compared:
        words += [f"--film={films.path_in(folder)}", *_state_options(setup)]
    if game.filmed:
        words += ["--sdl", f"--ticks={setup.most_ticks}", f"--frame-ms={setup.frame_ms}"]
    elif setup.dump_at is not None:
        words.append(f"--ticks={setup.dump_at}")
    if game.target.keys.save and setup.compared:
        words += _saving_options(setup, folder)
    return words
