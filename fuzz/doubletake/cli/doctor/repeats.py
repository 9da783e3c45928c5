"""Whether two runs of the game can be compared: they agree when they should, and only then."""

import re
import time
from dataclasses import replace
from random import Random
from typing import Any, Iterator

from ... import checks
from ...drivers import replays
from ...drivers.connection import Stopped
from ...drivers.setup import Setup
from ...model.observation import differing_sections
from ...model.target import MAIN
from ...support.errors import UserError
from ...support.text import clip, last_lines, plural
from ...trials import canary, recordings
from ...trials.judge import Judge
from .common import Concern, compared, require, started, type_keys

CLOCK_TICK_SECONDS = 1.05
MAX_CLOCKS = 3
_NUMBER = re.compile(r"\d+(?:[:./-]\d+)*")


def _looks(judge: Judge, pause: float) -> list[Any]:
    looks: list[Any] = []
    try:
        with started(judge) as session:
            for key in Random(0).choices(judge.game.target.keys.moves, k=canary.STEPS):
                type_keys(session, [key])
                looks.append(compared(session))
                if len(looks) == 1:
                    time.sleep(pause)
    except Stopped as stopped:
        if stopped.stop:
            raise
    return looks


def _clocks(a: list[str], b: list[str]) -> Iterator[tuple[int, int, int]]:
    """The row, start and end of each number that differs. ValueError if anything else does."""
    for y, (first, second) in enumerate(zip(a, b, strict=True)):
        spans = [match.span() for row in (first, second) for match in _NUMBER.finditer(row)]
        for x, pair in enumerate(zip(first, second, strict=True)):
            if pair[0] != pair[1]:
                starts, ends = zip(*(span for span in spans if span[0] <= x < span[1]))
                yield y, min(starts), max(ends)


def _masks_for(pairs: list[tuple[Any, Any]]) -> list[list[int]]:
    """Rectangles that hide all that differs, if that is no more than a few numbers."""
    rows: dict[int, list[int]] = {}
    try:
        for a, b in pairs:
            for y, start, end in _clocks(a, b):
                rows.setdefault(y, []).extend((start, end))
    except ValueError:
        return []
    masks = [[min(xs), y, max(xs) - min(xs), 1] for y, xs in sorted(rows.items())]
    return masks if len(masks) <= MAX_CLOCKS else []


def same_seed(judge: Judge) -> str:
    game = judge.game
    if not game.comparable:
        return ""
    # The pause shows up a clock of either kind, and a seed taken from the time.
    a, b = _looks(judge, CLOCK_TICK_SECONDS), _looks(judge, 0)
    what = "checkpoints" if game.can("checkpoint") else "screens"
    if a == b:
        return f"two processes gave the same {what} for {plural(len(a), 'key')}"
    pairs = list(zip(a, b))
    first = next((n for n, (x, y) in enumerate(pairs) if x != y), len(pairs))
    words = f"two processes with one seed gave different {what} at key {first + 1}."
    if what == "screens" and (masks := _masks_for(pairs)):
        masks = [list(mask) for mask in game.target.screen.masks] + masks
        raise UserError(
            f"{words} Only numbers differ.\nIf that is a clock, put under [screen]: masks = {masks}"
        )
    if not any("{seed}" in word for word in game.target.builds[MAIN].play):
        raise UserError(f"{words} Pass {{seed}} in 'play', and seed the game's RNG with it alone.")
    words += (
        " Either {seed} is not the only source of chance, or this is a first desync, which "
        "`run` will explain."
    )
    for x, y in pairs[first : first + 1]:
        if what == "checkpoints":
            words += f"\nThey differ in {', '.join(differing_sections(x, y))}."
        elif rows := next(((one, other) for one, other in zip(x, y) if one != other), None):
            words += "".join(f"\n| {clip(row.rstrip(), 100)}" for row in rows)
    raise UserError(words)


def seeds_differ(judge: Judge) -> str:
    with judge.launcher() as launcher:
        if not (short := canary.sample(judge, launcher)):
            raise Concern("not tested, since no short game went well.")
        canary.prove_comparison(judge, launcher, short)
    by_keys = judge.game.target.host or judge.game.real_time
    return f"games with different {'keys' if by_keys else 'seeds'} are told apart"


def replay(judge: Judge) -> str:
    if not judge.game.records:
        return ""
    with judge.launcher() as launcher:
        if not (short := canary.sample(judge, launcher)) or not (file := short.first.recording):
            why = short.first.unrecorded if short else "no short game went well"
            raise Concern(f"not tested, since {why}.")
        judge = replace(judge, game=canary.with_room_to_replay(judge.game, launcher, short))
        doubt = canary.prove_replay_command(judge, launcher, short)
        playback = judge.replay(launcher, short.trial, short.first)
        outcome = playback.stop.summary if playback.stop else playback.status
        require(
            playback.status == "ok",
            f"the 'replay' command must exit with 0 on the game's own recording, but gave: "
            f"{outcome}.\n{playback.details.get('error') or last_lines(playback.log, 8)}".rstrip(),
        )
        if judge.game.target.host:
            doubt = recordings.shortfall(judge, launcher, short, short.first, playback)
        told = replays.inspect(launcher, Setup(judge.game, short.trial.seed), file, canary.STEPS, 1)
    if doubt:
        raise Concern(doubt)
    if judge.game.target.inspect_args and "state" not in told:
        raise Concern("with 'inspect_args', the verdict should hold 'state', but does not.")
    tells = playback.details or playback.film
    extra = "" if tells else "; a JSON verdict would earn a better diagnosis"
    return f"the game's own recording verifies, and a forged one does not{extra}"


def broken_parts(judge: Judge) -> dict[str, str]:
    usable = tuple(name for name, check in checks.CHECKS.items() if not check.missing(judge.game))
    with judge.launcher() as launcher:
        short = canary.sample(judge, launcher)
        return canary.broken_parts(replace(judge, checks=usable), launcher, short) if short else {}
