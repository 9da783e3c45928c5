"""Carries requests to a game's process, and brings back its replies or the news of its end."""

import json
from pathlib import Path
from typing import Any, Callable, NoReturn, Sequence

import zmq

from ..model.observation import Observation
from ..model.outcome import Stop
from ..model.target import Target
from ..support.errors import UserError
from ..support.process import Process
from . import endings, hosting

# Both were chosen by judgement.
POLL_MS = 5  # How soon the death of a silent game is noticed.
SECONDS_PER_BYTE = 2e-4  # A long script gets more time than one key.

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Stopped(Exception):
    """The game is gone or silent. `stop` is None if it merely ended, in the ordinary way."""

    def __init__(self, stop: Stop | None, log: str = "") -> None:
        self.stop, self.log = stop, log
        self.seen: Sequence[Observation] = ()  # What a script showed until then, for each lane.


class Refused(UserError):
    """The game answered with an error, or with what the protocol does not allow."""

    def __init__(self, words: str, reason: str = "") -> None:
        super().__init__(words)
        self.reason = reason or words  # In the game's own words, if it gave any.


class Connection:
    """What a session needs of a game. Tests have one that is no process."""

    recording: Path  # Where the game was told to record itself.
    gone = False

    @property
    def folder(self) -> Path:
        """The folder that a hosted game's process was started for."""
        return self.recording.parent

    def exchange(self, message: bytes, grace: float = 0.0) -> bytes:
        """Returns the reply, or raises Stopped. `grace` adds seconds to the usual time limit."""
        raise NotImplementedError

    def await_exit(self) -> None:
        """Raises Stopped if the game ends within the time of one reply."""
        raise NotImplementedError

    def ask_to_end(self) -> None:
        """Sends the signal that lets a process tidy up, and waits a moment for it to end."""
        raise NotImplementedError

    def close(self) -> str:
        """Ends the game, and returns the end of its output."""
        raise NotImplementedError

    def send(self, request: dict[str, Any], grace: float = 0.0) -> bytes:
        return self.exchange(_encode(request).encode(), grace)

    def ask(self, request: dict[str, Any], grace: float = 0.0) -> Any:
        message = self.send(request, grace)
        try:
            reply = json.loads(message.decode(errors="replace"))
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise Refused(
                f"the game's reply is not a JSON object: {message[:100]!r}. "
                "`doubletake doctor` tests a game against the protocol."
            )
        if "error" in reply:
            what, reason = repr(request["op"]) if "op" in request else "a key", str(reply["error"])
            raise Refused(f"the game refused {what}: {reason}", reason)
        return reply


class SocketConnection(Connection):
    def __init__(
        self,
        process: Process,
        endpoint: str,
        recording: Path,
        target: Target,
        timeout_scale: float,
        on_hang: Callable[[Process], None],
    ) -> None:
        self.recording = recording
        self.process, self._target = process, target
        self._patience, self._on_hang = timeout_scale, on_hang
        self._start_seconds = target.limits.start_seconds * min(1.0, timeout_scale)
        self._heard = self._heard_before = 0  # Bytes of output, as of the last two requests.
        self._judged: int | None = None  # Bytes of output, as of the last reply.
        self._socket = zmq.Context.instance().socket(zmq.REQ)
        self._socket.setsockopt(zmq.LINGER, 0)
        self._socket.setsockopt(zmq.RECONNECT_IVL, 1)
        self._socket.setsockopt(zmq.RCVTIMEO, POLL_MS)
        self._socket.connect(endpoint)

    def ask_to_end(self) -> None:
        self.process.ask_to_end()

    def close(self) -> str:
        self.gone = True
        self._socket.close()
        return self.process.close()

    def exchange(self, message: bytes, grace: float = 0.0) -> bytes:
        # A game may answer and then crash, so its last words can precede the request that fails.
        self._heard_before, self._heard = self._heard, self.process.written
        try:
            self._socket.send(message)
        except zmq.ZMQError as error:
            # This is noticed only now, because asking after each reply would slow every round trip.
            if error.errno == zmq.EFSM and self._socket.getsockopt(zmq.RCVMORE):
                raise Refused("the game's reply has several frames; it must send one.") from None
            raise
        try:
            reply: bytes = self._socket.recv()
        except zmq.Again:
            reply = self._await_reply(len(message), grace)
        self._start_seconds = 0.0
        if self._target.host:
            self._raise_report()
        return reply

    def _raise_report(self) -> None:
        """Ends a game that has logged a failure and plays on, so that its step is known.

        What it logs while it starts is left for the end of the run, or it could not be greeted.
        """
        self.process.catch_up()
        judged, self._judged = self._judged, self.process.written
        if judged is not None and judged < self._judged:
            fresh = self.process.log_since(judged)
            if stop := endings.of_playing_on(fresh, self._target.ok_messages):
                raise Stopped(stop, self.close())

    def _await_reply(self, request_bytes: int, grace: float) -> bytes:
        limit = self._target.limits.reply_seconds * (1 + request_bytes * SECONDS_PER_BYTE)
        limit = limit * self._patience + self._start_seconds + grace * min(1.0, self._patience)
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
                self._exited(status)
        self._on_hang(self.process)
        log, recent = self.close(), self.process.log_since(self._heard)
        summary = f"no reply within {limit:.1f} s"
        raise Stopped(endings.of_silence(summary, log, recent, self._target.ok_messages))

    def await_exit(self) -> None:
        seconds = self._target.limits.reply_seconds * max(1.0, min(self._patience, 10))
        if (status := self.process.wait(seconds)) is not None:
            self._exited(status)

    def _exited(self, status: int) -> NoReturn:
        log, recent = self.close(), self.process.log_since(self._heard_before)
        hosting.raise_refusal(status, log)
        stop = endings.of_exit(status, self._target.ok_exit, log, recent, self._target.ok_messages)
        raise Stopped(stop, log)
