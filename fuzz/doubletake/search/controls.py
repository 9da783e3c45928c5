"""Chooses the moves in real time. A move holds some controls down for some ticks.

Each move changes only some of the controls, so that a run goes on through a jump. Each burst has
a style of its own, since one obstacle needs a key to be left alone and the next needs it held.
"""

import math
from random import Random
from typing import Sequence

from ..bots.gestures import FULL_TILT, KEYSTROKE
from ..bots.menus import ARROWS, LETTERS
from ..bots.realtime import MENU_KEYS
from ..bots.repertoire import barred
from ..model.game import Game
from ..model.script import is_axis
from ..model.step import Change, Hold
from .action_values import Prompt
from .moves import Move, Played

USUAL_TICKS, LONGEST_MOVE = 9, 30
TURN_SHARE = 0.4  # Of moves, those that choose each pair of directions anew.
ACTION_SHARES = 0, 0.15, 0.15, 0.45, 0.45, 0.9  # Of a burst's moves, those that hold an action.
FAVOURED_WEIGHTS = 0, 0, 6  # Added to one direction of a pair, beside 2 for each and 1 for none.
TAP_SHARE, TAP_SHARE_IF_LOST = 0.02, 0.25  # Of moves, those that type a key or click.
USUAL_ACTIONS = "Space", "Z", "X", "Ctrl"
_OPPOSITES = (
    ARROWS[:2],
    ARROWS[2:],
    LETTERS[:2],
    LETTERS[2:],
    ("PadLeft", "PadRight"),
    ("PadUp", "PadDown"),
)
_POINTER = "MouseX", "MouseY"


class ControlMover:
    def __init__(self, game: Game, rng: Random) -> None:
        keys, self._rng = game.target.keys, rng
        found = game.opening.controls if game.opening else ()
        unwanted = {*barred(keys), *keys.quit[:1]}
        named = keys.hold or (*found, *ARROWS, *USUAL_ACTIONS)
        controls = [name for name in dict.fromkeys(named) if name not in unwanted]
        pairs = ([name for name in pair if name in controls] for pair in _OPPOSITES)
        self._pairs = [pair for pair in pairs if pair]
        self._sticks = [name for name in controls if is_axis(name) and name not in _POINTER]
        self._points = not {*controls}.isdisjoint([*_POINTER, "MouseLeft"])
        steering = {*self._sticks, *_POINTER, *(name for pair in self._pairs for name in pair)}
        self._actions = [name for name in controls if name not in steering]
        # Any other key may be missing from the recordings of a game whose controls are named.
        taps = dict.fromkeys(((key,) for key in keys.extra), 1.0) | ({} if keys.hold else MENU_KEYS)
        self._taps = {own: weight for own, weight in taps.items() if unwanted.isdisjoint(own)}
        self.size = 0, 0  # Of the window.
        self.goes_to_and_fro = False  # See steering.py.
        self._shares: dict[str, float] = dict.fromkeys(self._actions, 0)
        self._ways = self._pairs

    def begin_burst(self) -> None:
        rng = self._rng
        self._shares = {action: rng.choice(ACTION_SHARES) for action in self._actions}
        self._ways = [
            [*pair, *pair, "", *[rng.choice(pair)] * rng.choice(FAVOURED_WEIGHTS)]
            for pair in self._pairs
        ]

    def _next(self, held: dict[str, int]) -> dict[str, int]:
        rng, wanted = self._rng, dict(held)
        for pair, ways in zip(self._pairs, self._ways):
            if rng.random() < TURN_SHARE:
                chosen = rng.choice(ways)
                wanted.update({name: int(name == chosen) for name in pair})
        for stick in self._sticks:
            if rng.random() < TURN_SHARE:
                wanted[stick] = rng.choice(
                    (0, FULL_TILT) + (-FULL_TILT,) * ("Trigger" not in stick)
                )
        for action, share in self._shares.items():
            wanted[action] = int(rng.random() < share)
        if self._points and rng.random() < TURN_SHARE:
            wanted.update(zip(_POINTER, (int(rng.random() * side) for side in self.size)))
        return wanted

    def _tap(self, held: dict[str, int]) -> Move:
        (chords,) = self._rng.choices([*self._taps], [*self._taps.values()])
        steps = []
        for chord in chords:
            for value in (1, 0):
                held.update(dict.fromkeys(chord.split("+"), value))
                steps.append(Hold(tuple(Change(key, value) for key in chord.split("+")), KEYSTROKE))
        return Move(" ".join(chords), tuple(steps))

    def _to_and_fro(self, held: dict[str, int], most: int) -> list[Move]:
        """Holds one direction alone for some moves, and then the opposite one."""
        moves: list[Move] = []
        while len(moves) < most:
            pair = self._rng.choice(self._pairs)
            for name in self._rng.sample(pair, len(pair)):
                wanted = {own: 0 for own in held if own not in _POINTER} | {name: 1}
                changes = (Change(*own) for own in wanted.items() if own[1] != held.get(own[0], 0))
                moves.append(Move(name, (Hold((*changes,), USUAL_TICKS),)))
                moves += [Move(name, (Hold((), USUAL_TICKS),))] * self._rng.randint(1, 2)
                held = wanted
        return moves

    def plan(self, at: Prompt, held: Sequence[Change], travels: bool, most: int) -> list[Move]:
        rng, moves = self._rng, []
        now = {change.control: change.value for change in held}
        if self.goes_to_and_fro and self._pairs:
            return self._to_and_fro(now, most)
        for _ in range(most):
            if self._taps and rng.random() < (TAP_SHARE if travels else TAP_SHARE_IF_LOST):
                moves.append(self._tap(now))
                continue
            wanted = self._next(now)
            changes = tuple(
                Change(*pair) for pair in wanted.items() if pair[1] != now.get(pair[0], 0)
            )
            ticks = math.ceil(rng.lognormvariate(math.log(USUAL_TICKS), 0.6))
            steering = (*self._sticks, *(name for pair in self._pairs for name in pair))
            name = " ".join(f"{own}={wanted[own]}" for own in steering if wanted.get(own))
            moves.append(Move(name, (Hold(changes, min(ticks, LONGEST_MOVE)),)))
            now = wanted
        return moves

    def learn(self, burst: Sequence[Played]) -> None:
        """All controls stay equally likely: a jump seldom shows its worth by itself."""
