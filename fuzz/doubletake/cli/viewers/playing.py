"""Lets a person play a game, and keeps the steps that they take.

The steps are the very ones that the game is sent, so they lead to the same place when replayed.
"""

import time

from ...drivers.connection import Refused
from ...drivers.features import open_feed
from ...drivers.session import Session
from ...model.keys import WAIT_KEY
from ...model.observation import CURSOR_AXES, ENDED, RUNS_ON
from ...model.step import Hold, Press, Step
from ...model.step import Pace as KeyPace
from ...model.ticks import letting_go
from ...store.corpus import MAX_RECORDED_STEPS
from .controls import TypedControls, WindowControls
from .keyboard import Keyboard
from .pace import Pace
from .painter import Painter, Picture, picture_of
from .window import POLL_SECONDS, Window

KEY_SECONDS = 0.1  # The virtual time that the host gives each key.
# Both were chosen by judgement.
QUICK_KEY = KeyPace(1, 20)  # Keys that come faster get less, or they would speed the game up.
LONGEST_HOLD = 20  # Ticks. The search can branch off only between two steps.


class _TerminalGame:
    """Sends keys to a hosted game, and learns from the host what its screen does not say."""

    def __init__(self, session: Session) -> None:
        self._feed = open_feed(session, None)
        self._names: list[str] = []
        self._numbers: dict[str, int | None] = {}
        self.flags = 0
        self.take(None)

    def take(self, step: Step | None) -> None:
        for self.flags, _, _, _, *changes in self._feed.play([(step,) if step else ()]):
            for key, value in zip(changes[::2], changes[1::2]):
                if isinstance(key, str):
                    self._names.append(key)
                self._numbers[key if isinstance(key, str) else self._names[key]] = value

    @property
    def cursor(self) -> tuple[int, int] | None:
        x, y = map(self._numbers.get, CURSOR_AXES)
        return None if x is None or y is None else (x, y)


class Recorder:
    """`steps` is up to date at every moment, so an interrupt or the game's end loses nothing."""

    def __init__(self, keyboard: Keyboard, painter: Painter | None, window: Window | None) -> None:
        self._keyboard, self._painter, self._window = keyboard, painter, window
        self._steps: list[Step] = []
        self.has_input = False
        self._has_typed = False  # Some of the input came from the keyboard, and not the window.
        self.picture = Picture([])  # The latest, if it was not shown in a window.

    @property
    def is_full(self) -> bool:
        return len(self._steps) >= MAX_RECORDED_STEPS - 1

    @property
    def steps(self) -> tuple[Step, ...]:
        """They end with nothing held."""
        releases = letting_go(step for step in self._steps if isinstance(step, Hold))
        return (*self._steps, Hold(releases, 1)) if releases else (*self._steps,)

    def play(self, session: Session) -> None:
        """Returns when the input ends or the recording is full. It may raise Stopped or Closed."""
        controls = None
        if self._window:
            hold = session.target.keys.hold  # The game's own recordings may lack any other control.
            has_mouse = not hold or any(name.startswith(("Mouse", "Wheel")) for name in hold)
            controls = WindowControls(self._window, has_mouse)
        if session.game.real_time:
            self._play_ticks(session, controls)
        elif session.game.can("features") and session.game.facts.virtual_system:
            self._play_hosted_keys(session)
        else:
            self._play_keys(session, controls)

    def _show(self, session: Session, cursor: tuple[int, int] | None = None) -> None:
        name = session.target.name
        if self._window:
            self._window.draw(session.image(), f"doubletake record: {name}")
            return
        self.picture = picture_of(session)
        if self._painter:
            status = f"Recording {name}. Ctrl+C stops, and keeps what you have played."
            self._painter.paint(self.picture, status, not self.has_input, cursor)

    @property
    def _goes_on(self) -> bool:
        """A window stays open if its standard input was empty from the start."""
        has_keys = not self._keyboard.has_ended or (self._window and not self._has_typed)
        return bool(has_keys) and not self.is_full

    def _read(self, seconds: float | None) -> str | None:
        key = self._keyboard.read(seconds)
        self._has_typed |= bool(key)
        return key

    def _play_keys(self, session: Session, controls: WindowControls | None) -> None:
        self._show(session)
        while self._goes_on:
            if controls:
                time.sleep(POLL_SECONDS)
            if key := (controls.next_key() or self._read(0)) if controls else self._read(None):
                self._steps.append(step := Press(key))
                try:
                    session.apply([step])
                except Refused:  # The game need not know every key.
                    self._steps.pop()
                self.has_input = bool(self._steps)
                self._show(session)

    def _play_hosted_keys(self, session: Session) -> None:
        """While the game runs on by itself, waits are recorded too. A script's keys need none."""
        game, due = _TerminalGame(session), time.monotonic()  # When the game's clock is right.
        self._show(session, game.cursor)
        while self._goes_on and not game.flags & ENDED:
            runs_on = bool(game.flags & RUNS_ON) and self._keyboard.is_terminal
            key = self._read(due - time.monotonic() if runs_on else None)
            # The host would type a digit for Home or Page Up.
            if self._keyboard.has_ended or (key and "NumPad" in key):
                continue
            now = time.monotonic()
            due = max(due, now - KEY_SECONDS) if runs_on else now
            is_quick = due > now + KEY_SECONDS
            due += QUICK_KEY.ms / 1000 if is_quick else KEY_SECONDS
            self._steps.append(step := Press(key or WAIT_KEY, QUICK_KEY if is_quick else None))
            self.has_input |= bool(key)
            game.take(step)
            self._show(session, game.cursor)

    def _play_ticks(self, session: Session, controls: WindowControls | None) -> None:
        typed, pace = TypedControls(self._keyboard.is_terminal), Pace()
        is_script = not (controls or self._keyboard.is_terminal)  # No time passes between its keys.
        while self._goes_on or (typed.is_busy and not self.is_full):
            if not is_script:
                while key := self._read(0):
                    typed.add(key)
            elif not typed.is_busy:
                if not (key := self._read(None)):
                    break
                typed.add(key)
            changes = (*typed.next_tick(), *(controls.next_tick() if controls else ()))
            self._note(Hold(changes, 1))
            session.apply([Hold(changes, 1)])
            if not is_script and pace.wait_for(session.seconds):
                self._show(session)
        if is_script:
            self._show(session)

    def _note(self, tick: Hold) -> None:
        last = self._steps[-1] if self._steps else None
        if isinstance(last, Hold) and not tick.changes and last.ticks < LONGEST_HOLD:
            self._steps[-1] = last._replace(ticks=last.ticks + 1)
        else:
            self._steps.append(tick)
        self.has_input |= bool(tick.changes)
