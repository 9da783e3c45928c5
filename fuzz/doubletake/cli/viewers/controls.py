"""Turns what a person does, in a window or at a terminal, into changes of a game's controls."""

import re
from collections import deque
from typing import Any, NamedTuple

from ...model.keys import CODES, MODIFIERS, canonical, typing
from ...model.step import Change
from .window import Window

# These were chosen by judgement, and count ticks.
POINTER_EVERY = 3  # Each move of the mouse costs a step.
KEY_DOWN, KEY_UP = 6, 2  # For a key whose release cannot be seen.

_PUNCTUATION = {
    **{"space": " ", "comma": ",", "less": "<", "period": ".", "greater": ">", "slash": "/"},
    **{"question": "/", "semicolon": ";", "colon": ":", "apostrophe": "'", "quotedbl": '"'},
    **{"minus": "-", "underscore": "_", "equal": "=", "plus": "+", "backslash": "\\", "bar": "|"},
    **{"bracketleft": "[", "braceleft": "{", "bracketright": "]", "braceright": "}"},
    **{"grave": "`", "asciitilde": "~", "exclam": "!", "at": "@", "numbersign": "#"},
    **{"dollar": "$", "percent": "%", "asciicircum": "^", "ampersand": "&", "asterisk": "*"},
    **{"parenleft": "(", "parenright": ")"},
}
_KEYPAD = "Insert End Down Next Left Begin Right Home Up Prior".split()
_RENAMED = {
    **{"Return": "Enter", "KP_Enter": "Enter", "Escape": "Esc", "BackSpace": "Backspace"},
    **{"ISO_Left_Tab": "Tab", "Control": "Ctrl", "Shift": "Shift", "Alt": "Alt", "Meta": "Alt"},
    **{f"KP_{name}": f"NumPad{n}" for n, key in enumerate(_KEYPAD) for name in (n, key)},
}
_BUTTONS = {1: "MouseLeft", 2: "MouseMiddle", 3: "MouseRight", 4: "WheelUp", 5: "WheelDown"}


def _control_of(keysym: str) -> str:
    """Returns "" for a key that the protocol lacks."""
    character = _PUNCTUATION.get(keysym, keysym)
    if len(character) == 1 and character.isascii():
        return typing(character)[0].removeprefix("Shift+")
    return _RENAMED.get(re.sub("_[LR]$", "", keysym), keysym if keysym in CODES else "")


class _Event(NamedTuple):
    change: Change
    ms: int = 0  # By the X server's clock.


class WindowControls:
    def __init__(self, window: Window, has_mouse: bool) -> None:
        self._window, self._events = window, deque[_Event]()
        self._keys: dict[int, str] = {}  # By keycode, since Shift may change the keysym meanwhile.
        self._values: dict[str, int] = {}  # As the game has them.
        self._pointer: dict[str, int] = {}
        self._ticks = 0
        bind = window.root.bind
        bind("<KeyPress>", self._press)
        bind("<KeyRelease>", self._release)
        bind("<FocusOut>", self._release_all)
        if has_mouse:
            bind("<Motion>", self._point)
            bind("<ButtonPress>", lambda event: self._click(event, 1))
            bind("<ButtonRelease>", lambda event: self._click(event, 0))

    def _press(self, event: Any) -> None:
        if not (control := self._keys.get(event.keycode) or _control_of(event.keysym)):
            return
        self._keys[event.keycode] = control
        # X repeats a held key as a release and a press in the same millisecond.
        if self._events and self._events[-1] == (Change(control, 0), event.time):
            self._events.pop()
        else:
            self._events.append(_Event(Change(control, 1), event.time))

    def _release(self, event: Any) -> None:
        if control := self._keys.pop(event.keycode, ""):
            self._events.append(_Event(Change(control, 0), event.time))

    def _release_all(self, _: Any) -> None:
        """The releases will go to another window."""
        self._events += (_Event(Change(control, 0)) for control in self._keys.values())
        self._keys.clear()

    def _point(self, event: Any) -> None:
        zoom = self._window.zoom
        self._pointer = {"MouseX": max(0, event.x // zoom), "MouseY": max(0, event.y // zoom)}

    def _click(self, event: Any, value: int) -> None:
        if event.num in _BUTTONS:
            self._point(event)
            changes = (*self._pointer.items(), (_BUTTONS[event.num], value))
            self._events += (_Event(Change(*change)) for change in changes)

    def next_tick(self) -> tuple[Change, ...]:
        """A control changes once a tick at most, so that a game which polls sees every tap."""
        self._window.update()
        self._ticks += 1
        wanted: dict[str, int] = {}
        while self._events and self._events[0].change.control not in wanted:
            control, value, _ = self._events.popleft().change
            wanted[control] = value
        if not (self._events or self._ticks % POINTER_EVERY):
            wanted = self._pointer | wanted
        changes = [Change(*own) for own in wanted.items() if own[1] != self._values.get(own[0], 0)]
        self._values |= wanted
        return (*changes,)

    def next_key(self) -> str | None:
        """For a game that takes keys one at a time."""
        self._window.update()
        while self._events:
            control, value, _ = self._events.popleft().change
            self._values[control] = value
            if value and control in CODES:
                return canonical("+".join([*filter(self._values.get, MODIFIERS), control]))
        return None


class TypedControls:
    """Holds each typed key for a moment, since neither a terminal nor a pipe reports releases."""

    def __init__(self, repeats: bool) -> None:
        """If it `repeats`, then a key that comes again while it is down is still being held."""
        self._repeats, self._waiting = repeats, deque[str]()
        self._held, self._ticks_left = "", 0

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or self._ticks_left)

    def add(self, key: str) -> None:
        if self._repeats and key == self._held and not self._waiting:
            self._ticks_left = KEY_DOWN + KEY_UP
        elif not (self._repeats and key in self._waiting):
            self._waiting.append(key)

    def next_tick(self) -> tuple[Change, ...]:
        key, value = "", 0
        if self._waiting and not self._ticks_left:
            key = self._held = self._waiting.popleft()
            value, self._ticks_left = 1, KEY_DOWN + KEY_UP
        elif self._ticks_left == KEY_UP:
            key, self._held = self._held, ""
        self._ticks_left = max(0, self._ticks_left - 1)
        names = key.replace("QuestionMark", "Shift+Slash").split("+") if key else ()
        return tuple(Change(name, value) for name in names)
