"""Learns what each move is worth at each of a game's prompts, with one bandit for each prompt.

A move's value is the reward for what it shows that is new, plus how much better the next prompt is
than this one. So the search learns that Esc is good at a question, though it shows nothing new, and
that quitting is bad.
"""

import itertools
import math
from bisect import bisect
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from ..bots.repertoire import priors
from ..model.target import KeyMap
from .offers import OFFERED

DISCOUNT = 0.7  # The share of the next prompt's value that counts.
MEMORY = 12  # A value is the mean of about this many tries, since novelty wears off.
INVERSE_TEMPERATURE = 10  # A move whose value is 0.1 higher is e times as likely.
MOVING_RATE, WORKING_RATE = 0.03, 0.2  # Of a key's tries: see MoveStats.
OFFER_PRIOR = 0.6  # It beats every single key, since it stands for several.
EPSILON = 0.08  # The share of moves that are picked whatever their value.


class Prompt(NamedTuple):
    """What the game seems to want."""

    cue: int  # It stays the same while the game wants the same.
    lines: bool
    stalled: bool  # The last few moves changed nothing.


@dataclass(slots=True)
class MoveStats:
    value: float
    tries: int = 0
    leads_to: Prompt | None = None  # The usual next prompt, or None for the game's end.
    confidence: int = 0  # It rises each time that `leads_to` comes true.
    changes: int = 0  # Tries that changed the screen.
    quits: int = 0  # Tries that ended the game.
    # These count only the tries that were made while the place was known.
    steers: int = 0
    moves: int = 0  # Those that changed the place...
    leaves: int = 0  # ...the prompt...
    works: int = 0  # ...the scene alone...
    advances: int = 0  # ...a progress number alone...
    climbs: int = 0  # ...and those that raised a level.
    opens: int = 0  # How often it opened a way, as a tool: see obstacles.py.

    @property
    def is_direction(self) -> bool:
        return self.moves > MOVING_RATE * self.steers

    @property
    def is_work(self) -> bool:
        """Such a key lets time pass, as in searching, digging or resting."""
        return self.works > WORKING_RATE * self.steers and not self.is_direction

    @property
    def sure_to_lead_to(self) -> Prompt | None:
        return self.leads_to if self.confidence > 1 else None


class Bandit:
    """Picks among the moves at one prompt, by a softmax of their values."""

    def __init__(self, guessed: dict[str, float]) -> None:
        self.effects = {move: MoveStats(value) for move, value in guessed.items()}
        self.value = 0.0  # The mean reward of the moves that were made here.
        self._moves, self.visits = list(guessed), 0
        self.steers = self.moves = 0  # The sums of those of its moves.
        self._odds: list[float] = []
        self._odds_until = 0

    def pick(self, rng: Random) -> str:
        if rng.random() < EPSILON:
            move = rng.choice(self._moves)
            # Even quitting is done now and then, since it has code of its own.
            if rng.random() * (1 + self.effects[move].quits) ** 2 < 1:
                return move
        if self.visits >= self._odds_until:  # Weighing them all takes longer than a step does.
            self._odds_until = self.visits + 1 + min(self.visits // 8, 40)
            chances = (math.exp(INVERSE_TEMPERATURE * e.value) for e in self.effects.values())
            self._odds = list(itertools.accumulate(chances))
        return self._moves[bisect(self._odds, rng.random() * self._odds[-1])]

    def note(self, effect: MoveStats, reward: float) -> None:
        effect.tries += 1
        self.visits += 1
        value = reward - DISCOUNT * self.value
        effect.value += (value - effect.value) / min(effect.tries + 1, MEMORY)
        self.value += (reward - self.value) / min(self.visits, 4 * MEMORY)


class ActionValues(dict[Prompt, Bandit]):
    def __init__(self, keys: KeyMap) -> None:
        self._keys = keys

    def __missing__(self, prompt: Prompt) -> Bandit:
        guessed = priors(self._keys, prompt.lines) | (
            {} if prompt.lines else {OFFERED: OFFER_PRIOR}
        )
        bandit = self[prompt] = Bandit(guessed)
        return bandit

    def learn(self, at: Prompt, move: str, then: Prompt | None, gain: float, changed: bool) -> None:
        bandit = self[at]
        effect = bandit.effects.get(move)
        if not effect:  # The move was meant for another prompt.
            return
        effect.changes += changed
        effect.quits += not then
        if then == effect.leads_to:
            effect.confidence = min(effect.confidence + 1, 4)
        elif effect.confidence > 1:
            effect.confidence -= 1
        else:
            effect.leads_to, effect.confidence = then, 1
        bandit.note(effect, gain + DISCOUNT * self[then].value if then else -1.0)
