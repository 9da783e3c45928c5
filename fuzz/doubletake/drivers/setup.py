"""`Setup` says how a game's process is started, and how its session begins."""

from dataclasses import dataclass, field
from pathlib import Path

from ..model.game import Game
from ..model.step import Steps
from ..model.target import MAIN
from ..model.trial import Demo


@dataclass
class Setup:
    game: Game
    seed: int

    # The command.
    cheat: bool = False
    build: str = MAIN
    args: tuple[str, ...] = ()  # They are added to the command that plays.
    playback: Demo | None = None  # The replay command runs in place of play, on this recording.

    # The process's surroundings.
    environment: dict[str, str] = field(default_factory=dict)
    shimmed: bool = False  # The shim is preloaded, and `environment` may hold its settings.
    fixed_addresses: bool = False  # They are the same in every process, where the kernel allows.
    folder_name: str = "work"
    used_home: Steps | None = None  # An earlier game took these steps in its home, and quit.
    kept_home: Path | None = None  # It is the home, and its changes outlast the process.
    coverage: Path | None = None  # The path of a Tracker, which logs the code that runs.

    # What the host does, if one runs the game.
    compared: bool = True  # It reads the state and writes captures. A search needs neither.
    another_day: bool = False  # It gives the game another date, process id and random bytes.
    frame_ms: int = 0  # A playback's frames take this long, or the usual time if it is 0.
    most_ticks: int = 0  # A playback in real time is cut off after this many.
    dump_at: int | None = None  # Of any other playback, the whole state at this capture is kept.
    save: Path | None = None  # The game starts with the files of this save.

    # How the session begins.
    resumes: bool = False  # The game exited as it saved, and now goes on without its 'start' keys.
    earlier: Steps = ()  # They are played before the 'new_game' keys, if those start the game.
    seat: int | None = None  # The game is told that it is this player's machine.
    view_radius: int | None = None  # A view of this radius is read after every step.
    screens: bool = False  # With each view, the whole screen is read too.
    window: dict[str, int | bool] = field(default_factory=lambda: {"draw": False})
