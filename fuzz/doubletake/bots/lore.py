"""What each move does at each of a game's prompts, as far as play has shown.

A move is worth the news that it brings, plus how much better the next prompt is than this one.
So Esc is learnt to be good at a question, though it shows nothing new, and quitting to be bad.
"""

import itertools
import math
from bisect import bisect
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from ..model.target import KeyMap
from .repertoire import hunches

FORESIGHT = 0.7  # The share of the next prompt's worth that counts.
MEMORY = 12  # Tries. Older ones fade, since what is new does not stay so.
GREED = 10  # A move that is worth 0.1 more is e times as likely.
CURIOSITY = 0.08  # The share of moves that are picked whatever their worth.


class Prompt(NamedTuple):
    """What the game seems to want."""

    cue: str  # Any text that stays the same while it wants the same.
    lines: bool
    stalled: bool  # The last few moves changed nothing.


@dataclass(slots=True)
class Effect:
    worth: float
    tries: int = 0
    leads_to: Prompt | None = None  # Mostly. None for the game's end.
    trust: int = 0  # In that.
    changes: int = 0  # Tries that changed the screen.
    quits: int = 0  # Tries that ended the game.

    @property
    def sure_to_lead_to(self) -> Prompt | None:
        return self.leads_to if self.trust > 1 else None


class Habits:
    """At one prompt."""

    def __init__(self, guessed: dict[str, float]) -> None:
        self.effects = {move: Effect(worth) for move, worth in guessed.items()}
        self.worth = 0.0  # Of the moves that were made here, on average.
        self._moves, self._visits = list(guessed), 0
        self._odds: list[float] = []
        self._odds_until = 0

    def pick(self, rng: Random) -> str:
        if rng.random() < CURIOSITY:
            move = rng.choice(self._moves)
            # Even quitting is done now and then, since it has code of its own.
            if rng.random() * (1 + self.effects[move].quits) ** 2 < 1:
                return move
        if self._visits >= self._odds_until:  # Weighing them all takes longer than a key does.
            self._odds_until = self._visits + 1 + min(self._visits // 8, 40)
            chances = (math.exp(GREED * e.worth) for e in self.effects.values())
            self._odds = list(itertools.accumulate(chances))
        return self._moves[bisect(self._odds, rng.random() * self._odds[-1])]

    def note(self, effect: Effect, outlook: float) -> None:
        effect.tries += 1
        self._visits += 1
        worth = outlook - FORESIGHT * self.worth
        effect.worth += (worth - effect.worth) / min(effect.tries + 1, MEMORY)
        self.worth += (outlook - self.worth) / min(self._visits, 4 * MEMORY)


class Lore(dict[Prompt, Habits]):
    def __init__(self, keys: KeyMap) -> None:
        self._keys = keys

    def __missing__(self, prompt: Prompt) -> Habits:
        habits = self[prompt] = Habits(hunches(self._keys, prompt.lines))
        return habits

    def learn(self, at: Prompt, move: str, then: Prompt | None, gain: float, changed: bool) -> None:
        habits = self[at]
        if not (effect := habits.effects.get(move)):  # It was meant for another prompt.
            return
        effect.changes += changed
        effect.quits += not then
        if then == effect.leads_to:
            effect.trust = min(effect.trust + 1, 4)
        elif effect.trust > 1:
            effect.trust -= 1
        else:
            effect.leads_to, effect.trust = then, 1
        habits.note(effect, gain + FORESIGHT * self[then].worth if then else -1.0)
