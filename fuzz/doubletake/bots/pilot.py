"""Steers by the glyphs in view: towards some, clear of others, and otherwise along a heading."""

import re
from collections import Counter
from random import Random

from ..target import Target
from .square import AROUND, CENTRE, HORIZON, STEP, first_steps
from .tactics import ATTITUDES, Attitude, Tactics

SCENERY_CELLS = 10  # A glyph that fills this much of a view is ground, and no thing.
PATIENCE = 24  # Keys of seeking without a bump.
DETOUR_KEYS = (3, 16)
REMEMBERED_VIEWS = 64

_RESTING = ATTITUDES["shun 1"]
_TURNS = (0, 1, -1, 2, -2, 3, -3, 4)


class _Passable(dict[int, str]):
    """A table for str.translate, to the binary digits of a set of cells."""

    def __missing__(self, code: int) -> str:
        self[code] = "1"
        return "1"


class Pilot:
    def __init__(self, target: Target, tactics: Tactics, rng: Random, heading: int) -> None:
        self.heading = heading
        self._glyphs, self._tactics, self._rng = target.glyphs, tactics, rng
        ways = target.keys.directions
        self._moves = target.keys.moves
        self._steps = sum(step for step, key in zip(STEP, ways) if key)
        self._diagonals = any(ways[1::2])
        # For each heading, the steps and their keys, the straightest first.
        hand = rng.choice((1, -1))
        self._preferences = [
            [(STEP[(way + hand * turn) % 8], ways[(way + hand * turn) % 8]) for turn in _TURNS]
            for way in range(8)
        ]
        self._passable = _Passable((ord(glyph), "0") for glyph in self._glyphs.blocked)
        self._scenery = ""
        self._disregard(" " + self._glyphs.blocked + self._glyphs.player)
        self._attitudes: dict[str, Attitude] = {}
        self._resting_until: dict[str, int] = {}
        self._sightings: dict[str, int] = {}
        self._clock = self._seeking = self._detour_until = 0
        self._detour = heading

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

    def _attitude(self, glyph: str) -> Attitude:
        self._attitudes[glyph] = self._tactics.attitude(glyph, self._glyphs)
        return self._attitudes[glyph]

    def _stray(self) -> None:
        self._seeking = 0
        self._detour = (self.heading + self._rng.choice((1, 2, 2, 3, -1, -2, -2, -3))) % 8
        self._detour_until = self._clock + self._rng.randint(*DETOUR_KEYS)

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
        self._clock = clock = self._clock + 1
        if stuck := self._is_stuck(view):
            self._stray()
        steps, diagonals = self._steps, self._diagonals
        goals = feared = 0
        bump: tuple[Attitude, str, int] | None = None
        for thing in self._things(view):
            glyph, cell = thing[0], thing.start()
            attitude = self._attitudes.get(glyph) or self._attitude(glyph)
            if attitude.rest and self._resting_until.get(glyph, 0) > clock:
                attitude = _RESTING
            berth = attitude.berth
            if attitude.bumps and steps >> cell & 1 and not (bump and bump[0].berth >= berth):
                bump = attitude, glyph, cell
            if berth:
                feared |= AROUND[berth][cell]
            if attitude.seeks:
                goals |= AROUND[berth and berth + 1][cell]
        if bump and not stuck and (bump[0].berth or not feared >> bump[2] & 1):
            self._seeking, self._resting_until[bump[1]] = 0, clock + bump[0].rest
            return self._key(1 << bump[2], 0)

        passable = int(view.translate(self._passable)[::-1], 2)
        safe = passable & ~(feared | 1 << CENTRE)
        if not safe & steps:
            return self._key(passable & steps, self._rng.randrange(8))
        straying = clock < self._detour_until
        if goals and not straying and (best := first_steps(goals, safe, steps, diagonals)):
            self._seeking += 1
            return self._key(best, self.heading)
        heading = self._detour if straying else self.heading
        if not (best := first_steps(HORIZON[heading], safe, steps, diagonals)):
            self._stray()
            heading = self._detour
            best = first_steps(HORIZON[heading], safe, steps, diagonals)
        return self._key(best or safe & steps, heading)
