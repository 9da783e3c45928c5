"""Sends single requests of the protocol to one game, and checks the shape of its replies."""

import base64
import contextlib
import functools
import itertools
import operator
import time
from typing import Any, Iterator, Sequence

from PIL import Image

from ..model.game import Game
from ..model.keys import MODIFIERS
from ..model.observation import Observation
from ..model.screen import Screen
from ..model.script import spell
from ..model.step import Press, Step
from ..support.errors import Unavailable, UserError
from .connection import Connection, Refused, Stopped

_LANE = operator.itemgetter(0)


@functools.cache
def key_request(key: str) -> dict[str, Any]:
    *held, code = key.split("+")
    return {"code": code, **{name.lower(): name in held for name in sorted(MODIFIERS)}}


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


class Client:
    """Talks to the game in one lane of a process. Any request may raise Stopped or Refused."""

    def __init__(self, connection: Connection, game: Game, lane: int = 0) -> None:
        self.connection, self.game, self.target, self.lane = connection, game, game.target, lane
        self.screen: Screen | None = None  # The last that it sent, unless it has played on since.
        self.pixel_size = 0, 0  # Of the picture that the screen sums up, if there is one.
        self._marks: Sequence[int] = []

    def ask(self, op: str, **fields: Any) -> Any:
        lane = {"lane": self.lane} if self.lane else {}
        return self.connection.ask({"op": op, **lane, **fields})

    def close(self) -> str:
        """Ends the process, and returns the end of its output."""
        return self.connection.close()

    # Playing.

    def take(self, step: Step) -> None:
        """Presses a key by the plain protocol, whatever else the game speaks."""
        if not isinstance(step, Press):
            raise Unavailable("held keys need a game that offers 'script' and 'ticks'.")
        request, timed = key_request(step.key), self.game.can("timing")
        if step.pace and timed:
            request = {**request, **step.pace._asdict()}
        self._keep_screen(self.connection.ask(request))
        if step.pace and not timed:
            time.sleep(step.pace.frames * step.pace.ms / 1000)

    def play(self, request: dict[str, Any], grace: float = 0.0) -> list[Observation]:
        """Sends a `play` request, and returns an observation for each of its scripts."""
        self.screen = None
        reply = self.connection.ask(request, grace)
        try:  # This is `_reading`, written out because most requests come this way.
            seen = self._observations(reply, request["keys"], request.get("view"))
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise _malformed("play", repr(error)) from None
        if "stopped" in reply:
            stopped = self._how_it_ended()
            stopped.seen = seen
            raise stopped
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
            seen[lane].screen = self._keep_screen(screen)
        self.screen, seen[0].features = seen[0].screen, reply.get("features", ())
        return seen

    def _how_it_ended(self) -> Stopped:
        """Waits for a game that has said that it stops, since it may yet crash as it exits."""
        try:
            self.connection.await_exit()
        except Stopped as stopped:
            return stopped
        finally:
            self.close()
        return Stopped(None)

    # Observing.

    def _keep_screen(self, reply: Any) -> Screen:
        try:
            self.screen = Screen.from_reply(reply)
        except UserError as error:
            raise Refused(str(error)) from None
        match reply.get("size"):
            case [int(width), int(height)]:
                self.pixel_size = width, height
        return self.screen

    def look(self) -> Screen | None:
        """Returns the screen, or None for a game that shows nothing until a key is pressed."""
        if not self.screen and self.game.can("screen"):
            self._keep_screen(self.ask("screen"))
        return self.screen

    def frame_hash(self) -> str:
        """Returns the hash of the game's pixels if it gives one, or else that of its cells."""
        screen = self._keep_screen(reply := self.ask("screen"))
        return reply.get("frame") or screen.digest(self.target)

    def view(self, radius: int) -> str:
        """Returns the square around the player, or "" while no player is in play."""
        if self.game.can("view"):
            with _reading("view"):
                view: str = "" + self.ask("view", radius=radius)["view"]
            _check_views("view", [view], radius)
            return view
        if self.game.real_time:  # Such a game is always in play, unless its own view denies it.
            return " " * (2 * radius + 1) ** 2
        return screen.view(self.target, radius) if (screen := self.look()) else ""

    def in_play(self) -> bool:
        return bool(self.view(0))

    def image(self) -> Image.Image:
        with _reading("pixels"):
            reply = self.ask("pixels")
            width, height = int(reply["width"]), int(reply["height"])
            rgb = base64.b64decode(reply["rgb"])
        if len(rgb) != 3 * width * height:
            raise _malformed("pixels", f"{len(rgb)} bytes for {width}x{height} pixels.")
        return Image.frombytes("RGB", (width, height), rgb) if rgb else Image.new("RGB", (1, 1))

    def colours(self) -> Sequence[int]:
        """Returns the background of each cell. A window's cells are a coarse picture of it."""
        return [*self.ask("screen")["bg"]]

    def note_marks(self, taken: int, seen: Observation) -> None:
        """Adds the marks to `seen` if they have changed, as of that many steps."""
        with _reading("marks"):
            values = [*map(int, self.ask("marks")["marks"])]
        if values != self._marks:
            self._marks, seen.marks = values, [*seen.marks, (taken, values)]

    def effects(self) -> list[tuple[int, str, str, int]]:
        """Returns the tick, name, id and pass of each effect since the last call."""
        with _reading("effects"):
            return [
                (int(effect["tick"]), str(effect["name"]), str(effect["id"]), int(effect["pass"]))
                for effect in self.ask("effects")["effects"]
            ]

    # Going back.

    def snapshot(self, slot: int) -> None:
        self.ask("snapshot", slot=slot)

    def restore(self, slot: int) -> None:
        self.ask("restore", slot=slot)
        self.screen = None

    def predict(self, steps: Sequence[Step], restores: bool = True) -> None:
        """Has the game take its own snapshot, take these steps, and go back."""
        if "stopped" in self.ask("rollback", keys=spell(steps), restore=restores):
            raise self._how_it_ended()
