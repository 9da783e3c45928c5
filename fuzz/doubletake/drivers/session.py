"""`Session`: the one way to talk to a game. Steps go in, and observations come out.

Steps become the protocol's words here, and nowhere else. `connect.open_session` picks the kind that
suits what the game can do.
"""

import base64
import contextlib
import functools
import glob
import itertools
import operator
import time
from pathlib import Path
from typing import Any, Callable, Container, Iterator, Sequence

from PIL import Image

from ..model.film import Film
from ..model.game import Game
from ..model.keys import MODIFIERS
from ..model.observation import Checkpoint, Observation
from ..model.screen import Screen
from ..model.script import spell_step
from ..model.step import LOOK, Hold, Look, Press, Script, Step, press, presses
from ..model.target import Keys
from ..model.ticks import as_holds, left_held, letting_go
from ..support.errors import Unavailable, UserError
from .connection import Connection, Refused, Stopped
from .setup import Setup

MAX_DISMISSALS = 12
SECONDS_PER_TICK = 1 / 16  # Times the limit of one reply: a frame may be drawn in software.
TICKS_AT_ONCE = 64  # So that a hang is noticed as soon in a long script as in a short one.
TICKS_TO_QUIT = 120
_LANE = operator.itemgetter(0)


@functools.cache
def key_request(key: str) -> dict[str, Any]:
    *held, code = key.split("+")
    return {"code": code, **{name.lower(): name in held for name in sorted(MODIFIERS)}}


@functools.lru_cache(maxsize=4096)
def _word(part: Step | Look) -> str:
    return "?" if isinstance(part, Look) else spell_step(part)


def _malformed(op: str, why: object) -> Refused:
    return Refused(f"the game's reply to '{op}' is not as docs/protocol.md has it: {why}")


@contextlib.contextmanager
def _reading(op: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise _malformed(op, repr(error)) from None


def _check_views(op: str, views: Sequence[str], radius: int) -> None:
    cells = (2 * radius + 1) ** 2
    if wrong := {*map(len, views)} - {0, cells}:
        raise _malformed(op, f"a view of radius {radius} has {cells} cells, not {wrong.pop()}.")


class Session:
    """One game, spoken to key by key."""

    def __init__(self, connection: Connection, game: Game, lane: int = 0) -> None:
        self.connection, self.game, self.target, self.lane = connection, game, game.target, lane
        self.screen: Screen | None = None  # The last reply to a plain key.
        self._recording = None if lane else connection.recording
        self._moved = False  # By a reset or a load.
        self._marks: Sequence[int] = []
        self._watches = self._screens = False

    def beside(self, lane: int) -> "Session":
        """Another game in the same process. `reset` opens it."""
        return type(self)(self.connection, self.game, lane)

    def begin(self, setup: Setup, record: Path | None = None) -> None:
        """Gets the game ready for its first step. Lane 0 has its seed and its recording already."""
        self._watches, self._screens = setup.view_radius is not None, setup.screens
        if self.lane:
            self.reset(setup.seed, record)
        if setup.seat is not None:
            self.ask("seat", player=setup.seat)
        if self.game.can("window"):
            self.ask("window", **setup.window)
        if not self.lane and self.target.keys.start:
            self.apply(presses(self.target.keys.start))

    def ask(self, op: str, **fields: Any) -> Any:
        return self.connection.ask(
            {"op": op, **({"lane": self.lane} if self.lane else {}), **fields}
        )

    # Playing.

    def apply(self, script: Script, radius: int | None = None, marks: bool = False) -> Observation:
        """With a `radius`, the observation has the view. Raises Stopped or Refused."""
        return self.apply_each([script], radius, marks)[0]

    def apply_each(
        self, scripts: Sequence[Script], radius: int | None = None, marks: bool = False
    ) -> list[Observation]:
        """One script for this game, and any others for the lanes that follow its own."""
        (script,) = scripts
        checkpoints, timeline, taken = [], [], 0
        try:
            for part in script:
                if isinstance(part, Look):
                    checkpoints.append(self._checkpoint())
                    continue
                taken += 1
                self.take(part)
                if marks and self._marks != (values := self._read_marks()):
                    self._marks = values
                    timeline.append((taken, values))
        except Stopped as stopped:
            stopped.seen = [Observation("", None, checkpoints, timeline)]
            raise
        view = "" if radius is None else self.view(radius)
        return [Observation(view, self.screen, checkpoints, timeline)]

    def survives(self, steps: Script) -> bool:
        """False if the game ends on the way, in the ordinary way."""
        try:
            self.apply(steps)
        except Stopped as stopped:
            if stopped.stop:
                raise
            return False
        return True

    def returns_from(self, detour: Script) -> bool:
        """As `survives`, with the controls left as they were."""
        return self.survives(detour)

    def take(self, step: Step) -> None:
        """By the plain protocol, whatever else the game speaks."""
        if not isinstance(step, Press):
            raise Unavailable("held keys need a game that offers 'script' and 'ticks'.")
        request, timed = key_request(step.key), self.game.can("timing")
        if step.pace and timed:
            request = {**request, **step.pace._asdict()}
        self._show(self.connection.ask(request))
        if step.pace and not timed:
            time.sleep(step.pace.frames * step.pace.ms / 1000)

    # Observing.

    def _show(self, reply: Any) -> None:
        try:
            self.screen = Screen.from_reply(reply)
        except UserError as error:
            raise Refused(str(error)) from None

    def _read_marks(self) -> list[int]:
        with _reading("marks"):
            return [*map(int, self.ask("marks")["marks"])]

    def _checkpoint(self) -> Checkpoint:
        if self.game.can("checkpoint"):
            return self.ask("checkpoint")
        return {"screen": self.screen.digest(self.target)} if self.screen else None

    def checkpoint(self) -> Checkpoint:
        return self.apply([LOOK]).checkpoints[0]

    def view(self, radius: int) -> str:
        if self.game.can("view"):
            with _reading("view"):
                view: str = "" + self.ask("view", radius=radius)["view"]
            _check_views("view", [view], radius)
            return view
        return screen.view(self.target, radius) if (screen := self.look()) else ""

    def look(self) -> Screen | None:
        """None from a game that shows nothing until a key is pressed."""
        if not self.screen and self.game.can("screen"):
            self._show(self.ask("screen"))
        return self.screen

    def image(self) -> Image.Image:
        with _reading("pixels"):
            frame = self.ask("pixels")
            width, height, rgb = (
                int(frame["width"]),
                int(frame["height"]),
                base64.b64decode(frame["rgb"]),
            )
        if len(rgb) != 3 * width * height:
            raise _malformed("pixels", f"{len(rgb)} bytes for {width}x{height} pixels.")
        return Image.frombytes("RGB", (width, height), rgb) if rgb else Image.new("RGB", (1, 1))

    def colours(self) -> Sequence[int]:
        """The background colour of each cell. A window's cells are a coarse picture of it."""
        return [*self.ask("screen")["bg"]]

    def film(self) -> Film:
        """Once it is closed: what the host saw after each tick or key."""
        return ()

    def left_out(self) -> dict[str, str]:
        """The paths of the state that are not compared, each with the reason."""
        return {}

    def in_play(self) -> bool:
        return bool(self.view(0))

    # Going elsewhere.

    def reset(self, seed: int, record: Path | None = None) -> None:
        self.ask("reset", seed=str(seed), **({"record": str(record)} if record else {}))
        self.screen, self._recording, self._moved = None, record, True
        start, shows = self.target.keys.start, self.game.can("view") or self.game.can("screen")
        if start and shows and not self.in_play():  # A new game may open on the title screen.
            self.apply(presses(start))

    def follow(self, earlier: "Session") -> None:
        """Takes the place of a session whose game is about to be loaded here."""

    def save(self, path: Path) -> None:
        self.ask("save", path=str(path))

    def load(self, path: Path) -> None:
        self.ask("load", path=str(path))
        self._moved = True

    def snapshot(self, slot: int) -> None:
        self.ask("snapshot", slot=slot)

    def restore(self, slot: int) -> None:
        self.ask("restore", slot=slot)
        self.screen = None

    def predict(self, steps: Sequence[Step], restores: bool = True) -> None:
        """The game takes its own snapshot, takes these steps, and goes back."""
        reply = self.ask("rollback", keys=" ".join(map(_word, steps)), restore=restores)
        if "stopped" in reply:
            self.connection.await_exit()
            self.close()
            raise Stopped(None)

    def effects(self) -> list[tuple[int, str, str, int]]:
        """Since it was last asked: the tick, name, id and pass of each."""
        with _reading("effects"):
            return [
                (int(effect["tick"]), str(effect["name"]), str(effect["id"]), int(effect["pass"]))
                for effect in self.ask("effects")["effects"]
            ]

    # Ending.

    def quit(self) -> bool:
        """Quits as a player would, for all lanes. False if the game stays."""
        keys, grace = self.target.keys, self.target.limits.start_seconds
        told = False
        try:
            for key in (keys.dismiss * MAX_DISMISSALS)[:MAX_DISMISSALS]:
                if self.game.by_views or self.target.host or not self.look() or self.in_play():
                    break
                self.take(press(key))
            for key in keys.quit:
                self.connection.send(key_request(key), grace)
            if told := bool(keys.quit):
                self.connection.await_exit()
                # A game that is slow to write its files is silent; one that plays on answers.
                self.connection.send(key_request(keys.moves[0]), grace)
            elif self.game.capabilities:  # It may have answered its last key, and then crashed.
                self.ask("hello")
        except Stopped as stopped:
            if stopped.stop and not (told and stopped.stop.kind == "hang"):
                raise
            return not stopped.stop
        # A game with no quit key can only be keeping its recording up to date as it goes.
        return not keys.quit

    def recording(self) -> Path | None:
        """The file that the game was to write. It may have added a suffix of its own."""
        if not (path := self._recording) or path.exists():
            return path
        # A game need not record what follows a reset or a load; all else it must.
        lacking = None if self._moved else path
        return next(iter(sorted(path.parent.glob(glob.escape(path.name) + "*"))), lacking)

    def close(self) -> str:
        """Ends the process, and returns the end of its output."""
        return self.connection.close()


class ScriptedSession(Session):
    """A game that takes whole scripts, for many lanes at once."""

    def apply_each(
        self, scripts: Sequence[Script], radius: int | None = None, marks: bool = False
    ) -> list[Observation]:
        self.screen = None
        if not self.game.can("timing") and len(scripts) == 1:  # Its pauses are real ones.
            if any(isinstance(part, Press) and part.pace for part in scripts[0]):
                return super().apply_each(scripts, radius, marks)
        texts = [" ".join(map(_word, script)) for script in scripts]
        request: dict[str, Any] = {"op": "play", "lane": self.lane, "keys": texts, "marks": marks}
        if radius is None:
            return self._play(request)
        if has_view := self.game.can("view"):
            request["view"] = radius
        if self._watches and self.game.can("watch"):
            request["watch"] = True
        if has_view and not self._screens:
            return self._play(request)
        seen = self._play({**request, **self._for_screens()})
        try:
            seen[0].screen = self.look() if texts[0] else None
            seen[0].view = seen[0].view if has_view else self.view(radius)
        except Stopped as stopped:  # The script's last step ended it.
            stopped.seen = seen
            raise
        return seen

    def _for_screens(self) -> dict[str, bool]:
        """What saves a round trip for the screen, where the game allows."""
        return {"screens": True} if self.game.can("watch", "screen") else {}

    def _play(self, request: dict[str, Any], grace: float = 0.0) -> list[Observation]:
        reply = self.connection.ask(request, grace)
        try:
            seen = self._observations(reply, request["keys"], request.get("view"))
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise _malformed("play", repr(error)) from None
        if "stopped" in reply:
            try:
                self.connection.await_exit()
                raise Stopped(None)
            except Stopped as stopped:
                self.close()
                stopped.seen = seen
                raise
        return seen

    def _observations(self, reply: Any, texts: list[str], radius: int | None) -> list[Observation]:
        views = [""] * len(texts)
        if radius is not None and "stopped" not in reply:
            views = reply["views"][: len(texts)]
            _check_views("play", views, radius)
        seen = [*map(Observation, views)]
        if len(seen) < len(texts):
            raise _malformed("play", "each script must give one entry in 'views'.")
        checkpoints = reply.get("checkpoints", ())
        if len(checkpoints) != "".join(texts).count("?") and "stopped" not in reply:
            raise _malformed("play", "each '?' must give one entry in 'checkpoints'.")
        for lane, entries in itertools.groupby(checkpoints, _LANE):
            seen[lane].checkpoints = [*seen[lane].checkpoints, *({**c} for _, c in entries)]
        for lane, entries in itertools.groupby(reply.get("marks", ()), _LANE):
            seen[lane].marks = [*seen[lane].marks, *((n, values) for _, n, values in entries)]
        for lane, screen in reply.get("screens", ()):
            self._show(screen)
            seen[lane].screen = self.screen
        self.screen = seen[0].screen
        return seen


class TickSession(ScriptedSession):
    """A game in real time. It is always in play, unless its `view` says otherwise."""

    def __init__(self, connection: Connection, game: Game, lane: int = 0) -> None:
        super().__init__(connection, game, lane)
        self.history: list[Hold] = []
        self.ticks = 0
        self._words: list[str] = []  # Gathered, and not yet sent...
        self._unsent = 0  # ...and their ticks.
        self._size = 0, 0
        self._watched: Container[int] = ()
        self._watcher: Callable[[TickSession], None] = lambda session: None

    def watch(self, ticks: Container[int], watcher: Callable[["TickSession"], None]) -> None:
        """Calls `watcher` after each of those ticks, from now on."""
        self._watched, self._watcher = ticks, watcher
        if self.ticks in ticks:
            watcher(self)

    def apply_each(
        self, scripts: Sequence[Script], radius: int | None = None, marks: bool = False
    ) -> list[Observation]:
        (script,), seen, taken = scripts, Observation(), 0
        try:
            for part in script:
                if not isinstance(part, Look):
                    taken += 1
                    for hold in as_holds(part):
                        self._hold(hold, seen)
                    if marks:
                        self._note_marks(taken, seen)
                elif self.game.can("checkpoint"):
                    self._words.append("?")
                else:
                    self._send(seen)
                    seen.checkpoints = [*seen.checkpoints, self._looks()]
            self._send(seen, with_screen=radius is not None)
            if radius is not None:
                seen.view, seen.screen, seen.size = self.view(radius), self.look(), self._size
        except Stopped as stopped:
            seen.checkpoints = [
                *seen.checkpoints,
                *(c for s in stopped.seen for c in s.checkpoints),
            ]
            stopped.seen = [seen]
            raise
        return [seen]

    def _hold(self, hold: Hold, seen: Observation) -> None:
        self.history.append(hold)
        changes, ticks = hold.changes, 0
        for left in reversed(range(hold.ticks)):
            self.ticks, self._unsent, ticks = self.ticks + 1, self._unsent + 1, ticks + 1
            watched = self.ticks in self._watched
            due = watched or self._unsent == TICKS_AT_ONCE
            if due or not left:
                self._words.append(_word(Hold(changes, ticks, hold.ms)))
                changes, ticks = (), 0
            if due:
                self._send(seen)
            if watched:
                self._watcher(self)
        if changes:  # They were followed by no tick at all.
            self._words.append(_word(Hold(changes, 0)))

    def _send(self, seen: Observation, with_screen: bool = False) -> None:
        words, ticks, self._words, self._unsent = self._words, self._unsent, [], 0
        if words:
            self.screen = None
            grace = ticks * SECONDS_PER_TICK * self.target.limits.reply_seconds
            request = {"op": "play", "keys": [" ".join(words)]}
            (more,) = self._play({**request, **(self._for_screens() if with_screen else {})}, grace)
            seen.checkpoints = [*seen.checkpoints, *more.checkpoints]

    def _note_marks(self, taken: int, seen: Observation) -> None:
        self._send(seen)
        if self._marks != (values := self._read_marks()):
            self._marks, seen.marks = values, [*seen.marks, (taken, values)]

    def _looks(self) -> Checkpoint:
        self._show(reply := self.ask("screen"))
        assert self.screen
        return {"screen": reply.get("frame") or self.screen.digest(self.target)}

    def _show(self, reply: Any) -> None:
        super()._show(reply)
        match reply:
            case {"size": [int(width), int(height)]}:
                self._size = width, height

    def view(self, radius: int) -> str:
        return super().view(radius) if self.game.can("view") else " " * (2 * radius + 1) ** 2

    def idle(self, ticks: int) -> None:
        """Lets go of everything."""
        if ticks > 0:
            self.apply([Hold(letting_go(self.history), ticks)])

    def returns_from(self, detour: Script) -> bool:
        held = left_held(self.history)
        return self.survives(detour) and self.survives([Hold(letting_go(self.history) + held, 1)])

    def reset(self, seed: int, record: Path | None = None) -> None:
        self.history, self.ticks = [], 0
        super().reset(seed, record)

    def follow(self, earlier: Session) -> None:
        assert isinstance(earlier, TickSession)
        self.apply([Hold(left_held(earlier.history), 1)])
        self.history, self.ticks = [*earlier.history], earlier.ticks
        self._watched, self._watcher = earlier._watched, earlier._watcher

    def _wind_down(self) -> Keys:
        """Ends the play, and gives the keys that then quit."""
        self.idle(1)
        return self.target.keys.quit

    def quit(self) -> bool:
        try:
            if keys := self._wind_down():
                self.apply([*presses(keys), Hold((), TICKS_TO_QUIT)])
        except Stopped as stopped:
            if stopped.stop:
                raise
            return True
        return not keys
