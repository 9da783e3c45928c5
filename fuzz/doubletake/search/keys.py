"""Chooses the moves in a game that waits for a key: any key of a terminal, or a whole line.

A burst either tries keys, by what each has shown that was new, or it travels. On its travels it
presses the keys that have changed the place, now and then one that has raised a level, and at a
question whatever has led back into play.
"""

import itertools
import math
from bisect import bisect
from random import Random
from typing import Callable, Sequence

from ..bots.repertoire import FORMS, WAYS_ON, Typist, barred
from ..model.step import Change, press
from ..model.target import KeyMap
from .action_values import ActionValues, Bandit, MoveStats, Prompt
from .moves import Move, Played

STEERING_SHARE = 0.08  # A prompt is play itself if so many of its moves have changed the place.
MOVING_RATE = 0.15  # A key steers if it has changed the place in so many of its tries.
AGAIN_SHARE = 0.55  # Of steering keys, those that are pressed once more.
ANSWER_SHARE = 0.85  # At a question, those moves that are a known or a usual way on.
LONGEST_PLAN = 32
REWEIGH_EVERY = 100  # Moves at one prompt.

# The shares of the moves in play, each with the weight of a key within it.
_TRAVEL: tuple[tuple[float, Callable[[MoveStats], float]], ...] = (
    (
        0.68,
        lambda key: (key.moves / (1 + key.steers)) ** 2 * (key.moves > MOVING_RATE * key.steers),
    ),
    (
        0.12,
        lambda key: key.climbs / math.sqrt(1 + key.steers) * (key.moves < MOVING_RATE * key.steers),
    ),
    (0.05, lambda key: key.advances / (1 + key.steers)),
    (0.05, lambda key: key.works / (1 + key.steers)),
    # Stairs or a lever answer to a key that does nothing anywhere else.
    (0.12, lambda key: 1 / (1 + key.quits) ** 2 / (1 + 20 * key.leaves / (1 + key.steers))),
)


class KeyMover:
    def __init__(self, keys: KeyMap, values: ActionValues, rng: Random) -> None:
        self.values, self.typist, self._rng = values, Typist(barred(keys)), rng
        self._single: dict[str, Move] = {}
        # By prompt: until how many visits they hold, the keys, and their cumulative weights.
        self._odds: dict[Prompt, tuple[int, list[str], list[float]]] = {}

    def _move(self, name: str) -> Move:
        if name in FORMS:
            return Move(name, self.typist.type(name, self._rng))
        return self._single.get(name) or self._single.setdefault(name, Move(name, (press(name),)))

    def _is_play(self, prompt: Prompt | None) -> bool:
        return bool(
            prompt and self.values[prompt].moves > STEERING_SHARE * self.values[prompt].steers
        )

    def _travel_odds(self, at: Prompt) -> tuple[list[str], list[float]]:
        bandit = self.values[at]
        until, names, odds = self._odds.get(at, (0, [], []))
        if bandit.visits >= until:
            keys = {name: key for name, key in bandit.effects.items() if name not in FORMS}
            weights = [0.0] * len(keys)
            for share, weigh in _TRAVEL:
                own = [*map(weigh, keys.values())]
                if total := sum(own):
                    weights = [so_far + share * more / total for so_far, more in zip(weights, own)]
            names, odds = [*keys], [*itertools.accumulate(weights)]
            self._odds[at] = bandit.visits + min(REWEIGH_EVERY, bandit.visits // 4), names, odds
        return names, odds

    def _travel(self, at: Prompt, most: int) -> list[Move]:
        (names, odds), effects = self._travel_odds(at), self.values[at].effects
        random, moves = self._rng.random, list[Move]()
        while len(moves) < most:
            name = names[bisect(odds, random() * odds[-1])]
            key, move = effects[name], self._move(name)
            moves.append(move)
            if key.moves > MOVING_RATE * key.steers:
                while random() < AGAIN_SHARE:
                    moves.append(move)
            elif key.sure_to_lead_to not in (None, at):
                break
        return moves[:most]

    def _answer(self, bandit: Bandit) -> str:
        if self._rng.random() < ANSWER_SHARE:
            effects = bandit.effects
            ways = [name for name in WAYS_ON if name in effects and not effects[name].quits]
            if ways := [name for name in ways if self._is_play(effects[name].leads_to)] or ways:
                return self._rng.choice(ways)
        return bandit.pick(self._rng)

    def plan(self, at: Prompt, held: Sequence[Change], travels: bool, most: int) -> list[Move]:
        bandit, most = self.values[at], min(most, LONGEST_PLAN)
        if travels and not at.lines:
            if self._is_play(at._replace(stalled=False)):
                return self._travel(at._replace(stalled=False), most)
            return [self._move(self._answer(bandit))]
        moves: list[Move] = []
        while len(moves) < most:  # For as long as the prompt will probably stay the same.
            moves.append(self._move(name := bandit.pick(self._rng)))
            if at.lines or bandit.effects[name].sure_to_lead_to != at:
                break
        return moves

    def learn(self, burst: Sequence[Played]) -> None:
        cause = None  # The last key in play. A game may ask a question before its effect shows.
        for played in burst:
            name, at, reading = played.move.name, played.at, played.reading
            gain = played.gain if at.lines else played.gain / len(played.move.steps)
            self.values.learn(at, name, played.then, gain, played.has_changed)
            calm = self.values[at._replace(stalled=False) if at.stalled else at]
            key = calm.effects.get(name)
            if key and reading.is_placed:
                calm.steers += 1
                calm.moves += reading.has_moved
                key.steers += 1
                key.moves += reading.has_moved
                stays = played.then is not None and played.then.cue == at.cue
                key.leaves += not stays
                key.works += stays and played.has_new_scene and not reading.has_moved
                if calm.moves > STEERING_SHARE * calm.steers:
                    cause = key
            for event in reading.events:
                if cause and event.old is not None and event.new > event.old:
                    cause.climbs += event.is_level
                    cause.advances += not (event.is_level or reading.has_moved)
