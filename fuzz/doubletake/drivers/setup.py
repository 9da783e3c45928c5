"""How a game's process is started."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Callable

from ..model.game import Game
from ..model.step import Steps
from ..model.target import MAIN
from ..model.trial import Demo

if TYPE_CHECKING:
    from .launcher import Launcher


@dataclass
class Setup:
    game: Game
    seed: int
    cheat: bool = False
    build: str = MAIN
    args: tuple[str, ...] = ()  # Added to the command that plays.
    environment: dict[str, str] = field(default_factory=dict)
    shimmed: bool = False  # The shim is preloaded, and `environment` may hold its settings.
    compared: bool = True  # The host reads its state and films it. A scout needs neither.
    another_day: bool = False  # The host gives it another date, process id and random bytes.
    playback: Demo | None = None  # For the replay command, which then runs in place of play.
    earlier: Steps = ()  # Played before the 'new_game' keys, in a game that starts by them.
    frame_ms: int = 0  # How long a hosted playback's frames take; 0 for the usual time...
    most_ticks: int = 0  # ...and when it is cut off.
    dump_at: int | None = None  # The take of a playback in a terminal whose whole state is kept.
    save: Path | None = None  # A hosted game starts with the files of this save.
    resumes: bool = False  # It exited as it saved, and is started again to go on: no 'start' keys.
    fixed_addresses: bool = False  # The same in every process, where the kernel allows.
    home: Callable[["Launcher"], Path] | None = None  # Gives a home whose changes are kept.
    used_home: Steps | None = None  # An earlier game took these steps in its home, and quit.
    kept_home: Path | None = None  # A home whose changes outlast the process.
    seat: int | None = None  # The player whose machine it is told that it is.
    view_radius: int | None = None  # This view is read after every step.
    screens: bool = False  # With each view, the whole screen is read too.
    folder_name: str = "work"
    window: dict[str, int | bool] = field(default_factory=lambda: {"draw": False})
