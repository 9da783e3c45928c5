"""Chooses the moves in a game that waits for a key: any key of a terminal, or a whole line.

A burst either tries keys, by what each has shown that was new, or it travels. On its travels it
presses the keys that have changed the place, now and then one that has raised a level, and at a
question whatever has led back into play.

Stairs or a lever answer to a key that does nothing anywhere else. So a new place may get a sweep:
one press of every key that is usually quiet.
"""

import itertools
import math
from bisect import bisect
from random import Random
from typing import Callable, Sequence

from ..bots.repertoire import FORMS, WAYS_ON, Typist, barred
from ..model.keys import IDLE_KEY
from ..model.step import Change, press
from ..model.target import KeyMap
from .action_values import ActionValues, Bandit, MoveStats, Prompt
from .moves import Move, Played, key_move
from .numbers import Knowledge
from .offers import OFFERED, offered_keys

STEERING_SHARE = 0.08  # A prompt is play itself if so many of its moves have changed the place.
AGAIN_SHARE = 0.55  # Of steering keys, those that are pressed once more.
ANSWER_SHARE = 0.85  # At a question, those moves that are a known or a usual way on.
LONGEST_PLAN = 32
QUIET_RATE = 0.3  # A quiet key changes neither place nor prompt in more of its tries than these.
SWEEP_SHARE = 0.2  # Of all moves, the most that go to sweeps at new places.
TRIAL = 4  # Once the place is known, each key that has changed the screen gets so many tries.
REWEIGH_EVERY = 100  # Moves at one prompt.

CHOICES = *FORMS, OFFERED  # The moves that are not the same key each time.
# The shares of the moves in play, each with the weight of a key within it.
_TRAVEL: tuple[tuple[float, Callable[[MoveStats], float]], ...] = (
    (0.80, lambda key: (key.moves / (1 + key.steers)) ** 2 * key.is_direction),
    (0.12, lambda key: key.climbs / math.sqrt(1 + key.steers) * (not key.is_direction)),
    (0.10, lambda key: key.changes / (1 + key.tries) * (key.steers < TRIAL and not key.quits)),
    (0.02, lambda key: key.advances / (1 + key.steers)),
    (0.02, lambda key: (1 + key.opens) * key.is_work),
    (0.04, lambda key: 1 / (1 + key.quits) ** 2 / (1 + 20 * key.leaves / (1 + key.steers))),
)


def _ignores_answers(bandit: Bandit) -> bool:
    answers = [bandit.effects[name] for name in WAYS_ON if name in bandit.effects]
    return sum(own.tries for own in answers) >= len(answers) and not any(a.changes for a in answers)


class KeyMover:
    """`look` gives the rows of the screen."""

    def __init__(
        self,
        keys: KeyMap,
        values: ActionValues,
        numbers: Knowledge,
        rng: Random,
        look: Callable[[], Sequence[str]],
    ) -> None:
        self._look, self._barred, self._numbers = look, barred(keys), numbers
        self.values, self.typist, self._rng = values, Typist(barred(keys)), rng
        # By prompt: until how many visits they hold, the keys, and their cumulative weights.
        self._odds: dict[Prompt, tuple[int, list[str], list[float]]] = {}
        self._sweeps = False  # The next travel begins with a sweep.
        self._spare = 0.0  # The moves that sweeps may still take.

    def begin_burst(self, is_new_place: bool) -> None:
        self._sweeps = is_new_place

    def forget_climbs(self) -> None:
        for bandit in self.values.values():
            for key in bandit.effects.values():
                key.climbs = 0

    def sweep(self, at: Prompt, is_full: bool) -> list[Move]:
        """Presses the quiet keys that have raised a level, and if it `is_full` the others too."""
        quiet = {
            name: key
            for name, key in self.values[at._replace(stalled=False)].effects.items()
            if name not in CHOICES and not key.quits
            if not key.is_direction and key.leaves <= QUIET_RATE * key.steers
        }
        moves = [self._move(name) for name, key in quiet.items() if key.climbs]
        self._rng.shuffle(moves)
        if is_full:
            # Such a key may ask a question that cannot be seen, and swallow those after it.
            cancel = (press("Esc"),) if "Esc" in quiet else ()
            names = self._rng.sample([*quiet], len(quiet))
            moves += [Move(name, (press(name), *cancel)) for name in names]
            self._spare -= len(moves) * (1 + len(cancel))
        return moves

    def _move(self, name: str) -> Move:
        if name in FORMS:
            return Move(name, self.typist.type(name, self._rng))
        if name == OFFERED:
            keys = [key for key in offered_keys(self._look()) if key not in self._barred]
            return Move(name, (press(self._rng.choice(keys or [IDLE_KEY])),))
        return key_move(name)

    def is_play(self, prompt: Prompt | None) -> bool:
        calm = prompt and self.values[prompt._replace(stalled=False)]
        return bool(calm and calm.moves > STEERING_SHARE * calm.steers)

    def _travel_odds(self, at: Prompt) -> tuple[list[str], list[float]]:
        bandit = self.values[at]
        until, names, odds = self._odds.get(at, (0, [], []))
        if bandit.visits >= until:
            keys = {name: key for name, key in bandit.effects.items() if name not in CHOICES}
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
            if key.is_direction:
                while random() < AGAIN_SHARE:
                    moves.append(move)
            elif key.sure_to_lead_to not in (None, at):
                break
        return moves[:most]

    def _answer(self, bandit: Bandit) -> str:
        if self._rng.random() < ANSWER_SHARE:
            effects = bandit.effects
            ways = [name for name in WAYS_ON if name in effects and not effects[name].quits]
            if ways := [name for name in ways if self.is_play(effects[name].leads_to)] or ways:
                return self._rng.choice(ways)
        return bandit.pick(self._rng)

    def _lively(self, bandit: Bandit) -> str | None:
        """Picks a key that usually changes the screen. Until a place is known, those may steer."""
        keys = {name: key for name, key in bandit.effects.items() if name not in CHOICES}
        odds = [(key.changes / (1 + key.tries)) ** 2 * (not key.quits) for key in keys.values()]
        return self._rng.choices([*keys], odds)[0] if any(odds) else None

    def plan(self, at: Prompt, held: Sequence[Change], travels: bool, most: int) -> list[Move]:
        bandit, most = self.values[at], min(most, LONGEST_PLAN)
        sweeps, self._sweeps = self._sweeps, False
        if travels and not at.lines:
            if self.is_play(calm := at._replace(stalled=False)):
                swept = self.sweep(calm, self._spare > 0) if sweeps else []
                return swept or self._travel(calm, most)
            # Play may pass for a question at first, but there the usual answers do nothing.
            if self._numbers.axes and not _ignores_answers(self.values[calm]):
                return [self._move(self._answer(bandit))]
            if lively := self._lively(self.values[calm]):
                return [self._move(lively)]
        moves: list[Move] = []
        while len(moves) < most:  # For as long as the prompt will probably stay the same.
            moves.append(self._move(name := bandit.pick(self._rng)))
            if at.lines or bandit.effects[name].sure_to_lead_to != at:
                break
        return moves

    def learn(self, burst: Sequence[Played]) -> None:
        self._spare += SWEEP_SHARE * len(burst)
        cause = None  # The last key in play. A game may ask a question before its effect shows.
        for played in burst:
            name, at, reading = played.move.name, played.at, played.reading
            gain = played.gain if at.lines else played.gain / len(played.move.steps)
            if name in FORMS or len(played.move.steps) == 1:
                self.values.learn(at, name, played.then, gain, played.has_changed)
            calm = self.values[at._replace(stalled=False) if at.stalled else at]
            key = calm.effects.get(name)
            if key and name not in FORMS and len(played.move.steps) > 1:
                cause = key  # A sweep hides what else the key does.
            elif key and reading.is_placed:
                calm.steers += 1
                calm.moves += reading.has_moved
                key.steers += 1
                key.moves += reading.has_moved and not reading.has_leapt
                stays = played.keeps_prompt
                key.leaves += not stays
                key.works += stays and played.has_new_scene and not reading.has_moved
                if calm.moves > STEERING_SHARE * calm.steers:
                    cause = key
            for event in reading.events:
                if cause and event.is_rise:
                    cause.climbs += event.is_level
                    cause.advances += not (event.is_level or reading.has_moved)
