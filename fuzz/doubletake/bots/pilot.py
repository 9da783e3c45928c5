"""Steers the explorer by the glyphs in view: towards some, clear of others, or along a heading."""

import re
from collections import Counter
from random import Random

from ..model.target import Target
from .square import AROUND, CENTRE, HERE, HORIZON, STEP, first_steps
from .tactics import Tactics

SCENERY_CELLS = 10  # A glyph that fills this much of a view is scenery.
PATIENCE = 24  # After this many steps of seeking without a bump, it takes a detour.
DETOUR_STEPS = (3, 12)
SIDESTEP_STEPS = 2  # For each eighth of a turn that it takes to find a way on.
CHARGE_SHARE, CHARGE_STEPS = 0.5, 5
REMEMBERED_VIEWS = 64

_CLOSE = AROUND[2][CENTRE]
_TURNS = (0, 1, -1, 2, -2, 3, -3, 4)


class _Passable(dict[int, str]):
    """A table for str.translate, to the binary digits of a set of cells."""

    def __missing__(self, code: int) -> str:
        self[code] = "1"
        return "1"


class Pilot:
    def __init__(self, target: Target, tactics: Tactics, rng: Random, heading: int | None) -> None:
        self.heading = rng.randrange(8) if heading is None else heading
        self._glyphs, self._tactics, self._rng = target.glyphs, tactics, rng
        ways = target.keys.directions
        self._moves = target.keys.moves
        self._steps = sum(step for step, key in zip(STEP, ways) if key)
        self._diagonals = any(ways[1::2])
        # For each heading, the steps and their keys, the straightest first.
        self._hand = hand = rng.choice((1, -1))
        self._preferences = [
            [(STEP[(way + hand * turn) % 8], ways[(way + hand * turn) % 8]) for turn in _TURNS]
            for way in range(8)
        ]
        self._passable = _Passable((ord(glyph), "0") for glyph in self._glyphs.blocked)
        self._reach = AROUND[tactics.reach()][CENTRE]
        self._scenery = ""
        self._disregard(" " + self._glyphs.blocked + self._glyphs.player)
        self._seen: list[re.Match[str]] = []
        self._sightings: dict[str, int] = {}
        self._clock = self._seeking = self._detour_until = self._charge_until = 0
        self._detour = self.heading

    def turn(self, *eighths: int) -> None:
        """Turns left or right, by one of these."""
        self.heading = (self.heading + self._rng.choice(eighths) * self._rng.choice((1, -1))) % 8

    def nearby(self) -> list[str]:
        """Returns the tactical questions about whatever was close by at the last step."""
        close = [thing[0] for thing in self._seen if _CLOSE >> thing.start() & 1]
        return [self._tactics.question(glyph) for glyph in close]

    def _disregard(self, glyphs: str) -> None:
        self._scenery += glyphs
        self._find_things = re.compile(f"[^{re.escape(self._scenery)}]").finditer

    def _things(self, view: str) -> list[re.Match[str]]:
        while len(things := list(self._find_things(view))) >= SCENERY_CELLS:
            glyph, count = Counter(thing[0] for thing in things).most_common(1)[0]
            if count < SCENERY_CELLS:
                break
            self._disregard(glyph)
        return things

    def _stray(self) -> None:
        self._seeking = 0
        self._detour = (self.heading + self._rng.choice((1, 2, 2, 3, -1, -2, -2, -3))) % 8
        self._detour_until = self._clock + self._rng.randint(*DETOUR_STEPS)

    def _key(self, steps: int, heading: int) -> str:
        for step, key in self._preferences[heading]:
            if step & steps:
                return key
        return self._rng.choice(self._moves)

    def _is_stuck(self, view: str) -> bool:
        sightings = self._sightings
        if len(sightings) > REMEMBERED_VIEWS:
            sightings.clear()
        sightings[view] = count = sightings.get(view, 0) + 1
        return count % 3 == 0 or self._seeking > PATIENCE

    def steer(self, view: str) -> str:
        self._clock += 1
        if stuck := self._is_stuck(view):
            self._stray()
        steps, charging = self._steps, self._clock < self._charge_until
        goals = shunned = 0
        menaced = [0, 0, 0]  # By the clearance of what menaces them.
        bump, bump_clearance = 0, -1
        self._seen = self._things(view)
        for thing in self._seen:
            attitude = self._tactics.attitude(thing[0])
            cell, clearance = (
                thing.start(),
                0 if charging and attitude.seeks else attitude.clearance,
            )
            if not attitude.bumps:
                shunned |= AROUND[clearance][cell] if clearance else 0
            elif steps >> cell & 1 and clearance > bump_clearance:
                bump, bump_clearance = 1 << cell, clearance
            if attitude.bumps and clearance:
                menaced[clearance] |= AROUND[clearance][cell]
            if attitude.seeks and (self._reach >> cell & 1 or thing[0] in self._glyphs.food):
                goals |= AROUND[clearance and clearance + 1][cell]
        if stuck and goals & HERE and self._rng.random() < CHARGE_SHARE:  # The quarry won't come.
            self._charge_until, self._detour_until = self._clock + CHARGE_STEPS, 0
        feared = shunned | menaced[1] | menaced[2]
        # An item is taken only where that is safe. A foe is struck unless a worse one is near.
        if bump_clearance == 0:
            wise = not bump & feared
        else:
            wise = bump_clearance != 1 or not menaced[2] & HERE
        if bump and wise and not stuck:
            self._seeking = 0
            return self._key(bump, 0)

        passable = int(view.translate(self._passable)[::-1], 2) & ~HERE
        for avoided in (feared, menaced[1] | menaced[2], menaced[2]):
            safe = passable & ~avoided
            if safe & steps:
                return self._walk(goals, safe)
        return self._key(bump or passable & steps, self._rng.randrange(8))

    def _walk(self, goals: int, safe: int) -> str:
        steps, diagonals = self._steps, self._diagonals
        straying = self._clock < self._detour_until
        if goals and not straying and (best := first_steps(goals, safe, steps, diagonals)):
            self._seeking += 1
            return self._key(best, self.heading)
        heading = self._detour if straying else self.heading
        for turn in _TURNS:
            way = (heading + turn * self._hand) % 8
            if best := first_steps(HORIZON[way], safe, steps, diagonals):
                if turn:
                    self._detour, self._detour_until = way, self._clock + SIDESTEP_STEPS * abs(turn)
                return self._key(best, way)
        return self._key(safe & steps, heading)
