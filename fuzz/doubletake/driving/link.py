"""A game process and the socket to it."""

import json
import time
from pathlib import Path
from typing import Any, Sequence

import zmq

from .. import keys
from ..errors import UserError
from ..screen import Screen
from .launcher import Launcher
from .plan import Plan
from .process import Stop, abnormal_exit

POLL_MS = 5  # How soon the death of a silent game is noticed.
SECONDS_PER_BYTE = 2e-4  # A long script gets more time than one key.
MAX_DISMISSALS = 12

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Stopped(Exception):
    """The game is gone or silent. `stop` is None if it merely ended, by exiting with 0."""

    def __init__(self, stop: Stop | None) -> None:
        self.stop = stop


class Refused(UserError):
    """The game answered with an error."""

    def __init__(self, request: Any, reason: str) -> None:
        super().__init__(f"the game refused {str(request)[:120]}: {reason}")
        self.reason = reason


class Link:
    def __init__(self, launcher: Launcher, plan: Plan, build: str) -> None:
        self.game, commands = plan.game.resolve(build)
        self.target = self.game.target
        self.replay = launcher.scratch.new_path(".replay")
        self.screen: Screen | None = None  # The last reply to a plain key.
        self.answered = False
        self._launcher = launcher
        self._marks: list[int] = []
        endpoint = f"ipc://{launcher.scratch.new_path()}"
        command = commands.play + (self.target.cheat_args if plan.cheat else ()) + plan.args
        words = self.target.expand(command, [self.replay], endpoint=endpoint, seed=plan.seed)
        self.process = launcher.start(plan, build, words, endpoint)
        self._socket = zmq.Context.instance().socket(zmq.REQ)
        self._socket.setsockopt(zmq.LINGER, 0)
        self._socket.setsockopt(zmq.RECONNECT_IVL, 1)
        self._socket.setsockopt(zmq.RCVTIMEO, POLL_MS)
        self._socket.connect(endpoint)

    def close(self) -> str:
        """Ends the game, and returns the end of its output."""
        self._socket.close()
        return self.process.close()

    def exchange(self, message: bytes) -> bytes:
        try:
            self._socket.send(message)
        except zmq.ZMQError as error:
            # Found out only now, because asking after each reply would slow every round trip.
            if error.errno == zmq.EFSM and self._socket.getsockopt(zmq.RCVMORE):
                raise UserError("the game's reply has several frames; it must send one.") from None
            raise
        try:
            reply: bytes = self._socket.recv()
        except zmq.Again:
            reply = self._await_reply(len(message))
        self.answered = True
        return reply

    def _await_reply(self, request_bytes: int) -> bytes:
        limits = self.target.limits
        limit = limits.reply_seconds * (1 + request_bytes * SECONDS_PER_BYTE)
        limit = limit * self._launcher.patience + (0 if self.answered else limits.start_seconds)
        # Time is counted in polls, so a machine that sleeps or stalls does not use it up.
        waited = 0.0
        while waited < limit:
            status = self.process.wait(0)
            try:
                reply: bytes = self._socket.recv()
                return reply
            except zmq.Again:
                waited += POLL_MS / 1000
            if status is not None:
                raise Stopped(abnormal_exit(status, self.close()) if status else None)
        self._launcher.on_hang(self.process)
        raise Stopped(Stop("hang", f"no reply within {limit:.1f} s", self.close()))

    def ask(self, request: dict[str, Any]) -> Any:
        message = self.exchange(_encode(request).encode())
        try:
            reply = json.loads(message.decode(errors="replace"))
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise UserError(
                f"the game's reply is not a JSON object: {message[:100]!r}. "
                "`doubletake doctor` tests a game against the protocol."
            )
        if "error" in reply:
            raise Refused(request, str(reply["error"]))
        return reply

    def op(self, name: str, lane: int = 0, **fields: Any) -> Any:
        return self.ask({"op": name, **({"lane": lane} if lane else {}), **fields})

    def open(self, plan: Plan, lane: int, record: Path | None) -> None:
        """Gets a lane ready for the plan's first key. Lane 0 has its seed already."""
        if lane:
            self.reset(lane, plan.seed, record)
        if self.game.can("window"):
            self.op("window", lane, **plan.window)
        if not lane and self.target.keys.start:
            self.play(0, [" ".join(self.target.keys.start)])

    def reset(self, lane: int, seed: int, record: Path | None) -> None:
        self.op("reset", lane, seed=str(seed), **({"record": str(record)} if record else {}))
        self.screen = None

    def view(self, lane: int, radius: int) -> str:
        if self.game.can("view"):
            return str(self.op("view", lane, radius=radius)["view"])
        if not self.screen and self.game.can("screen"):
            self.screen = Screen.from_reply(self.op("screen"))
        return self.screen.view(self.target, radius) if self.screen else ""

    def play(
        self, lane: int, scripts: Sequence[str], radius: int | None = None, marks: bool = False
    ) -> Any:
        """The `play` op, acted out key by key for a game that lacks it."""
        if not self.game.scripted:
            return self._act_out(scripts[0], radius, marks)
        request: dict[str, Any] = {"op": "play", "lane": lane, "keys": scripts, "marks": marks}
        if radius is not None:
            request["view"] = radius
        return self.ask(request)

    def _act_out(self, script: str, radius: int | None, marks: bool) -> Any:
        reply: dict[str, list[Any]] = {"checkpoints": [], "marks": []}
        pressed = 0
        for word in script.split():
            if word == "?":
                reply["checkpoints"].append([0, self._look()])
                continue
            pressed += 1
            self._press(word)
            if marks and (values := self.op("marks")["marks"]) != self._marks:
                self._marks = values
                reply["marks"].append([0, pressed, values])
        if radius is not None:
            reply["views"] = [self.view(0, radius)]
        return reply

    def _look(self) -> Any:
        if self.game.can("checkpoint"):
            return self.op("checkpoint")
        return {"screen": self.screen.masked_rows(self.target)} if self.screen else None

    def _press(self, word: str) -> None:
        chord, _, pace = word.partition("@")
        request = keys.request(chord)
        frames, ms = map(int, pace.split("x")) if pace else (0, 0)
        if pace and self.game.can("timing"):
            request.update(frames=frames, ms=ms)
        self.screen = Screen.from_reply(self.ask(request))
        if pace and not self.game.can("timing"):
            time.sleep(frames * ms / 1000)

    def quit(self) -> bool:
        """Quits as a player would. False if the game plays on, its recording unfinished."""
        try:
            dismiss = self.target.keys.dismiss * MAX_DISMISSALS
            for key in dismiss[:MAX_DISMISSALS]:
                if self.game.scripted or not self.screen or self.view(0, 0):
                    break
                self._press(key)
            for key in self.target.keys.quit:
                self.exchange(_encode(keys.request(key)).encode())
        except Stopped as stopped:
            if stopped.stop:
                raise
            return True
        patient = self.target.limits.reply_seconds * max(1.0, min(self._launcher.patience, 10))
        status = self.process.wait(patient if self.target.keys.quit else 0)
        if status:
            raise Stopped(abnormal_exit(status, self.close()))
        # A game with no quit key can only be keeping its recording up to date as it goes.
        return status == 0 or not self.target.keys.quit
