"""Proposes lines of a target file from experiments, for `init` to write and `doctor` to show."""

import json
from dataclasses import replace
from typing import Iterator, Sequence

from ..checks import with_dirty_heap
from ..model.divergence import Divergence
from ..model.target import State
from ..model.trial import Trial
from ..runs import canary
from ..runs.judge import Judge
from ..runs.record import Record
from ..search import island
from . import noise
from .locate import Locator, compare

STEPS = 60  # Of the game that is played. Chosen by judgement, as is the next.
MOST_KEYS = 12


def _against_idling(judge: Judge, trial: Trial) -> Divergence:
    """Returns what the player's keys have changed. A count of frames is the same without them."""
    assert judge.game.found
    start = len(judge.game.opening_steps)
    idle = replace(trial, steps=(*trial.steps[:start], *map(canary.idle, trial.steps[start:])))
    reader = judge.reading(judge.game.found.everything)
    with reader.launcher() as launcher:
        a, b = (Locator(reader, launcher, own).live("a", own.end) for own in (trial, idle))
    return Divergence(trial.end, a, b, compare(a, b))


def _state(judge: Judge, short: Record) -> State | None:
    if not judge.game.found:
        return None
    trial = short.trial.unvaried()
    variants = [with_dirty_heap(judge.game, trial)]
    variants += [replace(trial, replayed=True)] if judge.game.records else []
    controls = [own for own in variants if own and noise.is_harmless(judge, own)]
    rightly = noise.noise_in(judge, controls)
    state = noise.state_of(judge, _against_idling(judge, trial), rightly, controls)
    return state if state.fields else None


def _useful_keys(judge: Judge, short: Record) -> list[str]:
    """Returns the keys that most often moved the player, or else changed the screen."""
    if not short.finds:
        return []
    values = island.read(json.loads(short.finds.island), judge.game.target.keys).action_values
    prompts = [bandit for prompt, bandit in values.items() if not prompt.lines]
    effects = max(prompts, key=lambda own: (own.moves, own.visits)).effects if prompts else {}
    useful = [key for key, own in effects.items() if " " not in key and not own.quits]
    moving = [key for key in useful if effects[key].is_direction]
    chosen = moving or [key for key in useful if effects[key].changes]
    return sorted(chosen, key=lambda key: -effects[key].changes)[:MOST_KEYS]


def _line(name: str, value: str | Sequence[str]) -> str:
    return f"{name} = {json.dumps(value, ensure_ascii=False)}"


def _state_lines(state: State | None) -> Iterator[str]:
    for name in ("fields", "clock", "ignore") if state else ():
        if value := getattr(state, name):
            yield _line(name, value)


def propose(judge: Judge) -> dict[str, list[str]]:
    """Returns lines of TOML by the name of their table. The game's state has been sought."""
    with judge.with_usual_timeouts().launcher() as launcher:
        short = canary.sample(judge, launcher, STEPS)
    if not short:
        return {}
    keys, opening = _useful_keys(judge, short), judge.game.opening
    lines = [_line("extra", keys)] if keys else []
    if opening:  # As a `hold`, they would be the only controls that the bot uses.
        lines.append(f"# {_line('hold', opening.controls)}")
    return {"keys": lines, "state": [*_state_lines(_state(judge, short))]}
