"""`Session` is the one way to play a game. Steps go in, and observations come out.

It adds a game's life to the single requests of `Client`: it begins, plays scripts, saves and quits.
`connect.open_session` makes one, and gives it adapters for what the game cannot do on request.
"""

import glob
from pathlib import Path
from typing import Callable, Container, NamedTuple, Sequence

from ..model.capture import IDLE_TICKS, Captures
from ..model.game import Game
from ..model.observation import Checkpoint, Observation
from ..model.step import LOOK, Hold, Press, Script, Steps, press, presses
from ..model.ticks import SECONDS_PER_FRAME, left_held, letting_go
from . import captures, stepping
from .client import Client, key_request
from .connection import Connection, Stopped
from .setup import Setup

# Both were chosen by judgement.
MAX_DISMISSALS = 12  # The most keys that are pressed to get past prompts.
TICKS_TO_QUIT = 120  # How long a game may run on after its 'quit' keys.


class Adapters(NamedTuple):
    """Stand-ins for requests that a game lacks. Each is None if the game needs none."""

    save: Callable[["Session", Path], None] | None = None
    load: Callable[["Session", Path], None] | None = None
    new_game: Callable[["Session", Steps], None] | None = None  # It plays those steps first.


class Session(Client):
    def __init__(
        self, connection: Connection, game: Game, lane: int = 0, adapters: Adapters = Adapters()
    ) -> None:
        super().__init__(connection, game, lane)
        self._adapters = adapters
        self._real_time, self._scripted = game.real_time, game.scripted
        self._watches = self._screens = self._plays_back = False  # As `begin` is told.
        self._recording = None if lane else connection.recording
        self._has_jumped = False  # A reset or a load has taken place.
        self._log = stepping.TickLog()
        self._watcher: Callable[[Session], None] = lambda session: None
        self._earlier_ticks = 0  # Those of `ticks` that an earlier process ran.
        self._kept_captures: int | None = None  # The later ones show it quitting.

    def beside(self, lane: int) -> "Session":
        """Returns a session for another game in the same process. `reset` starts that game."""
        return Session(self.connection, self.game, lane, self._adapters)

    def begin(self, setup: Setup, record: Path | None = None) -> None:
        """Gets the game ready for its first step. Lane 0 has its seed and its recording already."""
        self._watches, self._screens = setup.view_radius is not None, setup.screens
        self._plays_back = bool(setup.playback)
        if self.lane:
            self.reset(setup.seed, record)
        if setup.seat is not None:
            self.ask("seat", player=setup.seat)
        if self.game.can("window"):
            window = setup.window
            if self.game.facts.own_window and (size := self.target.screen.window):
                window = {"width": size[0], "height": size[1], **window}
            self.ask("window", **window)
        if self.lane or setup.playback or setup.resumes:
            return
        if self.target.keys.start:
            self.apply(presses(self.target.keys.start))
        if self._adapters.new_game:
            self._adapters.new_game(self, setup.earlier)
        if self.target.own_saves and self.target.keys.load:
            self.apply(presses(self.target.keys.load))

    # Playing.

    def apply(self, script: Script, radius: int | None = None, marks: bool = False) -> Observation:
        """Plays a script. With a `radius`, the observation has the view after its last step."""
        return self.apply_each([script], radius, marks)[0]

    def apply_each(
        self, scripts: Sequence[Script], radius: int | None = None, marks: bool = False
    ) -> list[Observation]:
        """Plays the first script in this game, and any others in the lanes after its own."""
        if self._scripted and not self._real_time:
            if not self._needs_real_pauses(scripts):
                watches, screens = self._watches, self._screens
                return stepping.by_scripts(self, scripts, radius, marks, watches, screens)
            self.screen = None
        (script,) = scripts
        if self._real_time:
            return [stepping.by_ticks(self, script, radius, marks, self._log, self._call_watcher)]
        return [stepping.by_keys(self, script, radius, marks)]

    def _needs_real_pauses(self, scripts: Sequence[Script]) -> bool:
        """A game that cannot be told how much time passes must be kept waiting between keys."""
        if len(scripts) > 1 or self.game.can("timing"):
            return False
        return any(isinstance(part, Press) and part.pace for part in scripts[0])

    def survives(self, script: Script) -> bool:
        """Plays a script, and returns False if the game exits normally on the way."""
        try:
            self.apply(script)
        except Stopped as stopped:
            if stopped.stop:
                raise
            return False
        return True

    def returns_from(self, detour: Script) -> bool:
        """Does as `survives`, and then holds the controls as they were before."""
        held = left_held(self.history)
        if not self.survives(detour):
            return False
        return not self._real_time or self.survives([Hold(letting_go(self.history) + held, 1)])

    def checkpoint(self) -> Checkpoint:
        return self.apply([LOOK]).checkpoints[0]

    # In real time. Any other game stays at tick 0.

    @property
    def ticks(self) -> int:
        return self._log.ticks

    @property
    def seconds(self) -> float:
        """How long those ticks would have taken a player."""
        ms = captures.last_ms(self.connection.folder) if self.game.facts.playback_observed else None
        return self.ticks * SECONDS_PER_FRAME if ms is None else ms / 1000

    @property
    def history(self) -> Sequence[Hold]:
        """All that was held since the game began."""
        return self._log.holds

    def watch(self, ticks: Container[int], watcher: Callable[["Session"], None]) -> None:
        """Calls `watcher` after each of those ticks, from now on."""
        self._log.pauses, self._watcher = ticks, watcher
        if self.ticks in ticks:
            watcher(self)

    def _call_watcher(self) -> None:
        self._watcher(self)

    def idle(self, ticks: int) -> None:
        """Lets go of every control, and lets that many ticks pass."""
        if ticks > 0:
            self.apply([Hold(letting_go(self.history), ticks)])

    # New games and saves.

    def reset(self, seed: int, record: Path | None = None) -> None:
        self._log = stepping.TickLog(pauses=self._log.pauses)
        self.ask("reset", seed=str(seed), **({"record": str(record)} if record else {}))
        self.screen, self._recording, self._has_jumped = None, record, True
        start, shows = self.target.keys.start, self.game.can("view") or self.game.can("screen")
        if start and shows and not self.in_play():  # A new game may open on the title screen.
            self.apply(presses(start))

    def save(self, path: Path) -> None:
        if self._adapters.save:
            self._adapters.save(self, path)
        else:
            self.ask("save", path=str(path))

    def load(self, path: Path) -> None:
        if self._adapters.load:
            self._adapters.load(self, path)
        else:
            self.ask("load", path=str(path))
            self._has_jumped = True

    def follow(self, earlier: "Session") -> None:
        """Takes over the ticks and held controls of a session whose save is about to be loaded."""
        if self._real_time:
            self.apply([Hold(left_held(earlier.history), 1)])
            self._earlier_ticks = earlier.ticks - self.ticks
            self._log = stepping.TickLog([*earlier.history], earlier.ticks, earlier._log.pauses)
            self._watcher = earlier._watcher

    # Ending.

    def quit(self) -> bool:
        """Quits as a player would, for all lanes. Returns False if the game stays."""
        has_quit = self._quit_in_real_time() if self._real_time else self._quit_between_steps()
        is_running = not (self.target.keys.quit or self.connection.gone)
        if is_running and self.game.records and self.game.facts.virtual_system:
            # The host has the game write out what it has buffered, and then ends it.
            self.connection.ask_to_end()
        return has_quit

    def _dismiss_prompts(self) -> None:
        if self.game.by_views or self.game.facts.unknown_controls:
            return
        for key in (self.target.keys.dismiss * MAX_DISMISSALS)[:MAX_DISMISSALS]:
            if not self.look() or self.in_play():
                return
            self.take(press(key))

    def _quit_between_steps(self) -> bool:
        keys, grace = self.target.keys, self.target.limits.start_seconds
        was_told = False
        try:
            self._dismiss_prompts()
            for key in keys.quit:
                self.connection.send(key_request(key), grace)
            if was_told := bool(keys.quit):
                self.connection.await_exit()
                # A game that is slow to write its files is silent, and one that plays on answers.
                self.connection.send(key_request(keys.moves[0]), grace)
            elif self.game.capabilities:  # It may have answered its last key, and then crashed.
                self.ask("hello")
        except Stopped as stopped:
            if stopped.stop and not (was_told and stopped.stop.kind == "hang"):
                raise
            return not stopped.stop
        # A game with no 'quit' keys can only be keeping its recording up to date as it goes.
        return not keys.quit

    def _quit_in_real_time(self) -> bool:
        keys = () if self._plays_back else self.target.keys.quit
        is_observed = self.game.facts.playback_observed and self.game.records
        if not self.survives([Hold(letting_go(self.history), IDLE_TICKS if is_observed else 1)]):
            return True
        self._kept_captures = self.ticks - self._earlier_ticks + 1
        return not keys or not self.survives([*presses(keys), Hold((), TICKS_TO_QUIT)])

    # What it leaves behind, once it is closed.

    def recording(self) -> Path | None:
        """Returns the file that the game was to write. It may have added a suffix of its own."""
        if not (path := self._recording) or path.exists():
            return path
        if suffixed := sorted(path.parent.glob(glob.escape(path.name) + "*")):
            return suffixed[0]
        # A game need not record what follows a reset or a load. It must record all else.
        return None if self._has_jumped else path

    def captures(self) -> Captures:
        """Returns what the host captured after each step or frame, if it observes this game."""
        if not self.game.facts.playback_observed:
            return ()
        return captures.read(self.connection.folder)[: self._kept_captures]

    def left_out(self) -> dict[str, str]:
        """Returns the paths of the state that were not compared, each with the reason."""
        if not self.game.facts.playback_observed:
            return {}
        ignored = dict.fromkeys(self.target.state.ignore, "the target file ignores it")
        return {**captures.left_out(self.connection.folder), **ignored}
