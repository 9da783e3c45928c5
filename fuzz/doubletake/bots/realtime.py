"""The bot for real-time games, which knows only whether what it sees is new.

It starts one gesture after another, and these overlap, so keys combine. Gestures that were followed
by new places become likelier. When nothing new comes, it assumes that it is in a menu.
"""

import string
from collections import Counter, deque
from random import Random
from typing import Hashable

from ..model.game import Game
from ..model.observation import Observation
from ..model.screen import Screen
from ..model.script import is_axis
from ..model.step import Change, Hold
from ..support.errors import UserError
from . import gestures
from .base import Bot
from .gestures import Gesture
from .repertoire import barred
from .tapping import Tapper

Move = str | tuple[str, ...]  # A control to hold or move, or keys to type.

# What it tries if the target file names no controls, and how often.
USUAL_CONTROLS: dict[Move, float] = {
    **dict.fromkeys(("Up", "Left", "Right"), 8.0),
    **dict.fromkeys(("Down", "Space", "MouseX"), 4.0),
    **dict.fromkeys(("W", "A", "S", "D", "Z", "X", "Ctrl", "MouseLeft"), 1.5),
    **dict.fromkeys(("C", "Shift", "MouseRight", "PadLeftX", "PadLeftY", "PadA", "PadX"), 0.5),
}
# The ways on from a menu. No entry is as likely to start a game as the first.
MENU_KEYS: dict[tuple[str, ...], float] = {
    ("Enter",): 10.0,
    **dict.fromkeys([("Space",), ("Z",), ("X",)], 3.0),
    ("Down", "Enter"): 1.0,
    ("Right", "Enter"): 0.5,
    # P would pause, and Q quit.
    **{(key,): 0.5 for key in (*string.ascii_uppercase, "D1", "D2") if key not in "PQXZ"},
}
CLICK_SHARE, RETRACE_SHARE = 0.25, 0.2
STEERING_WEIGHT = 8.0  # Of the controls that the game is known to answer to.
EXTRA_WEIGHT, COMBO_WEIGHT = 0.3, 0.05  # Beside 1 for each control that is named.
BETWEEN_GESTURES = 12  # Ticks, on average, for each player.
BORED, TRAPPED = 40, 600  # Ticks with nothing new.
LONGEST_STEP = 20
CREDITED = 3  # This many of the last gestures share the credit for a new place.
PLACE_CELL = 4  # The side of a square of the picture, or of the world, that is one place.


def _blurred(screen: Screen) -> Hashable:
    return tuple(row[1::PLACE_CELL] for row in screen.rows()[1::PLACE_CELL])


def _place(seen: Observation) -> Hashable:
    match seen.checkpoints:
        case [*_, {"scene": int(scene)}]:
            return scene
        case [*_, {"player": [int(), int()]}]:
            return tuple(number // PLACE_CELL for number in seen.checkpoints[-1]["player"])
    return _blurred(seen.screen) if seen.screen else None


class RealTime(Bot):
    whimsical = False

    def __init__(self, game: Game, rng: Random) -> None:
        super().__init__(game, rng)
        if not game.real_time:
            raise UserError("--bot realtime needs a game that has ticks. Leave it out.")
        keys = game.target.keys
        self._barred = {*barred(keys), *keys.quit[:1]}
        self._guesses = not keys.hold
        self._weights: dict[Move, float] = dict.fromkeys(keys.hold, 1.0) or {**USUAL_CONTROLS}
        self._weights.update({(key,): EXTRA_WEIGHT for key in keys.extra})
        self._weights.update({(key,): COMBO_WEIGHT for key in keys.restart})
        if self._guesses and game.opening:
            self._weights.update(dict.fromkeys(game.opening.controls, STEERING_WEIGHT))
        self._weights.update(dict.fromkeys(keys.combos, COMBO_WEIGHT))
        self._tries: Counter[Move] = Counter()
        self._finds: Counter[Move] = Counter()
        self._recent: deque[Move] = deque(maxlen=CREDITED)
        self._places: set[Hashable] = set()
        self._due: Gesture = []  # In order, by the tick.
        self._now = self._next_gesture = 0
        self._last_find = self._last_menu = self._last_motion = 0
        self._picture: Screen | None = None
        self._in_vain: Counter[tuple[str, ...]] = Counter()  # In menus, since the last find.
        self._tapper, self._last = Tapper(keys.restart, rng), Hold((), 0)
        # A screen that stands still says nothing of the rules, and an axis cannot be tapped.
        has_state = game.facts.ticks_are_frames and game.has_state
        self._may_tap = has_state and bool(keys.hold) and not any(map(is_axis, keys.hold))

    def choose(self, seen: Observation) -> Hold:
        place = _place(seen)
        if place not in self._places:
            self._places.add(place)
            self._finds.update(self._recent)
            self._last_find = self._now
            self._in_vain.clear()
        if seen.screen != self._picture:
            self._picture, self._last_motion = seen.screen, self._now
        self._tapper.note(self._last, seen)
        taps = self._may_tap and self._tapper.waits
        self._last = (
            self._tapper.tap(self._keys) if taps and not self._due else self._go_on(seen, taps)
        )
        self._now += self._last.ticks
        return self._last

    def _keys(self) -> tuple[str, ...]:
        move = self._pick()
        keys = (move,) if isinstance(move, str) else move
        return keys if self._barred.isdisjoint(keys) else ()

    def _go_on(self, seen: Observation, finishing: bool) -> Hold:
        if finishing:
            self._next_gesture = self._due[-1][0] + 1
        if self._now >= self._next_gesture:
            self._begin_gesture(seen)
        changes = []
        while self._due and self._due[0][0] <= self._now:
            changes.append(self._due.pop(0)[1])
        soonest = min([self._next_gesture, *(tick for tick, _ in self._due[:1])])
        return Hold(tuple(changes), min(soonest - self._now, LONGEST_STEP))

    def _begin_gesture(self, seen: Observation) -> None:
        rng, players = self.rng, self.game.players
        pause = 1 + int(rng.expovariate(players / BETWEEN_GESTURES))
        if self._suspects_menu():
            gesture, player, typing, pause = self._in_menu(seen), 0, True, gestures.KEYSTROKE
            self._last_menu = self._now
        else:
            move = self._pick()
            gesture, player = self._gesture(move, seen), rng.randrange(players)
            typing = not isinstance(move, str)
        busy = {(change.player, change.control) for _, change in self._due}
        if typing and gesture:  # One thing at a time, or the keys would spell something else.
            start = max([self._now, *(tick for tick, _ in self._due)])
            pause += start - self._now + gesture[-1][0]
        elif any((player, change.control) in busy for _, change in gesture):
            start, gesture = self._now, []
        else:
            start = self._now
        if not any(change.control in self._barred for _, change in gesture):
            self._due += [(start + t, Change(c.control, c.value, player)) for t, c in gesture]
            self._due.sort(key=lambda entry: entry[0])
        self._next_gesture = self._now + pause

    def _suspects_menu(self) -> bool:
        """Guesses a menu nearly always if the picture stands still, and sometimes if it repeats."""
        if not self._guesses or self._now - self._last_find < BORED:
            return False
        still = self._now - self._last_motion >= BORED // 2
        return self._now - self._last_menu >= BORED // 2 or (still and self.rng.random() < 0.9)

    def _pick(self) -> Move:
        def promise(move: Move) -> float:
            rate = (2 + self._finds[move]) / (2 + self._tries[move])
            return self._weights[move] * rate * rate  # Shared credit has blurred the rates.

        (move,) = self.rng.choices([*self._weights], [*map(promise, self._weights)])
        self._tries[move] += 1
        self._recent.append(move)
        return move

    def _gesture(self, move: Move, seen: Observation) -> Gesture:
        if not isinstance(move, str):
            return gestures.typed(move)
        if move in ("MouseX", "MouseY"):
            return gestures.point(seen.screen, seen.size, self.rng) if seen.screen else []
        return (gestures.tilt if is_axis(move) else gestures.hold)(move, self.rng)

    def _in_menu(self, seen: Observation) -> Gesture:
        if self._now - self._last_find >= TRAPPED:  # It quits many games, so it comes last.
            self._last_find = self._now
            return gestures.typed(["Esc"])
        if self.game.opening and self.rng.random() < RETRACE_SHARE:  # The game may be over.
            return gestures.retraced(self.game.opening.steps)
        if seen.screen and self.rng.random() < CLICK_SHARE:
            return gestures.click(seen.screen, seen.size, self.rng)
        weights = [weight / (1 + self._in_vain[keys]) ** 3 for keys, weight in MENU_KEYS.items()]
        (keys,) = self.rng.choices([*MENU_KEYS], weights)
        self._in_vain[keys] += 1
        return gestures.typed(keys)
