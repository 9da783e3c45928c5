"""Puts an unmodified game's command under the host. docs/hosting.md describes that program.

Each process is started for a folder of its own. The host writes its captures into that folder, and
keeps the game's home and its changes to other files in two folders beside it.
"""

import re
import shutil
from pathlib import Path
from typing import Iterable

from ..model.target import MAX_SEED, State, Target
from ..support.errors import UserError
from . import captures, native
from .setup import Setup

CANNOT_DRIVE = 125  # The host's own exit status, when it gives up.
IN_HOME, ELSEWHERE = "home", "elsewhere"  # The two parts of the folder of a save by keys.
_REFUSAL = re.compile(r"^doubletake-host: (.*)", re.MULTILINE)
# Any constant would do. The host hashes its seed into a date, a process id and random bytes.
_ANOTHER_DAY = 0x9E3779B97F4A7C15


def home_beside(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.home")


def changes_beside(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.changes")


def state_options(state: State) -> list[str]:
    words = [f"--field={name}" for name in state.fields]
    words += [f"--ignore={path}" for path in state.ignore]
    words += [f"--array={rule}" for rule in state.arrays]
    if state.clock:
        words.append(f"--clock={state.clock}")
    if state.reader:
        words.append(f"--reader={state.reader}")
    return words


def _saving_options(setup: Setup, folder: Path) -> list[str]:
    """Also puts a save's files in place, since none can be added outside the home later."""
    changes = changes_beside(folder)
    changes.mkdir(exist_ok=True)
    if setup.save:
        places = {ELSEWHERE: changes}
        if setup.resumes:
            places[IN_HOME] = home_beside(folder)
        for part, place in places.items():
            if (setup.save / part).exists():
                shutil.copytree(setup.save / part, place, dirs_exist_ok=True)
    return ["--keep-home", f"--changes={changes}"]


def run_options(setup: Setup, folder: Path) -> list[str]:
    """Returns the options that say on which day the game runs, for how long, and what is read."""
    game = setup.game
    seed = (setup.seed + _ANOTHER_DAY) & MAX_SEED if setup.another_day else setup.seed
    words = [f"--seed={seed}"]
    if setup.compared:
        state = game.target.state
        state = state.with_first_elements() if game.traits.has_spare_room else state
        words += [f"--film={captures.path_in(folder)}", *state_options(state)]
        words += ["--lazy"] * state.is_lazy + ["--undrawn"] * game.is_undrawn
    if setup.coverage:
        words.append(f"--coverage={setup.coverage}")
    if game.facts.ticks_are_frames:
        words += [f"--ticks={setup.most_ticks}", f"--frame-ms={setup.frame_ms}"]
    elif setup.dump_at is not None:
        words.append(f"--ticks={setup.dump_at}")
    if game.target.keys.save and setup.compared:
        words += _saving_options(setup, folder)
    return words


def command(
    target: Target, folder: Path, home: Path, attended: bool, more: Iterable[str] = ()
) -> list[str]:
    """Returns what goes before the game's own words. It starts in `folder`, with `home` copied."""
    options = [f"--display={target.host}", f"--folder={folder}", f"--home={home}"]
    options.append("--size={}x{}".format(*target.screen.size))
    options += ("--mask={2}x{3}+{0}+{1}".format(*mask) for mask in target.screen.masks)
    if not attended:
        options.append("--unattended")
    return [str(native.host(target.host)), *options, *more, "--"]


def raise_refusal(status: int | None, log: str) -> None:
    """A game that the host cannot drive, or the sandbox cannot confine, has not failed."""
    if status == CANNOT_DRIVE and (said := _REFUSAL.search(log)):
        output = "".join(f"\n| {line}" for line in log[: said.start()].splitlines()[-8:])
        raise UserError(f"{said[1]}.{output}")
