"""Finds out whether a game with no [state] has variables that can be read, and which is its clock.

The clock is a whole number that rises by one with each tick of play. Of several such numbers, it is
the one that stands still in a pause, has begun latest, and keeps a playback in step with the game.
"""

import contextlib
import itertools
import re
from dataclasses import replace
from typing import Iterator, Sequence

from ..drivers.connect import open_session
from ..drivers.connection import Refused, Stopped
from ..drivers.features import Feed, open_feed
from ..drivers.launcher import Launcher
from ..drivers.setup import Setup
from ..model.game import Found, Game
from ..model.outcome import Playback
from ..model.script import is_axis
from ..model.step import Change, Hold, Steps, presses
from ..model.trial import Trial
from ..support.errors import UserError
from . import calibration, canary, compare
from .judge import Judge

# These are chosen by judgement.
SINGLE_TICKS = 24  # They are looked at one by one.
LONG_WAITS = [(Hold((), 40),)] * 10  # A timer would start again within them.
FEWEST_RISES, LARGEST_RISE = 6, 3  # A game may tick less often than it draws, or more often.
MOST_CLOCKS = 6  # That are tried on a playback.
_TELLS_TIME = re.compile(r"tic|time(?!r)|turn|step|clock", re.IGNORECASE)  # It only breaks a tie.

Values = dict[str, object]


def _is_readable(launcher: Launcher, game: Game) -> bool:
    setup = Setup(game.reading(Found().everything), game.target.fit_seed(1))
    with contextlib.closing(open_session(launcher, setup)) as session:
        try:
            session.ask("hello")
        except (Stopped, Refused, UserError):  # It has no debug info, most likely.
            return False
    return True


def _values_after(feed: Feed, moves: Sequence[Steps]) -> Iterator[Values]:
    names: list[str] = []
    values: Values = {}
    for move in moves:
        (features,) = feed.play([move])
        for key, value in zip(features[4::2], features[5::2]):
            if isinstance(key, str):
                names.append(key)
            values[key if isinstance(key, str) else names[key]] = value
        yield dict(values)


def _rises(seen: Sequence[Values], name: str) -> list[int]:
    """Returns none unless it has been a whole number all along."""
    numbers = [values.get(name) for values in seen]
    whole: list[int] = [own for own in numbers if isinstance(own, int)]
    if len(whole) < len(seen):
        return []
    return [after - before for before, after in itertools.pairwise(whole)]


def _counts_ticks(rises: Sequence[int]) -> bool:
    single = rises[:SINGLE_TICKS]
    is_steady = single.count(1) >= FEWEST_RISES and max(single) <= LARGEST_RISE
    return is_steady and min(rises) >= 0


def _clocks(launcher: Launcher, game: Game) -> list[str]:
    """Returns the numbers that may be the clock, the likeliest first."""
    settling = (*game.opening_steps, Hold((), 30))
    waits: list[Steps] = [*[(Hold((), 1),)] * SINGLE_TICKS, *LONG_WAITS]
    controls = game.target.keys.hold or (game.opening.controls if game.opening else ())
    for key in (own for own in controls if not is_axis(own)):  # It would restart a key's timer.
        waits += [(Hold((Change(key, value),), 3),) for value in (1, 0, 1, 0)]
    menus = [presses(keys) for keys in game.target.keys.ui]
    setup = Setup(game, game.target.fit_seed(1), compared=False)
    seen: list[Values] = []
    with contextlib.closing(open_session(launcher, setup)) as session:
        with contextlib.suppress(Stopped, Refused):  # What it has shown until then will do.
            session.begin(setup)
            session.apply(settling)
            for values in _values_after(open_feed(session, ()), [(), *waits, *menus]):
                seen.append(values)
    waiting = seen[: len(waits) + 1]
    names = [name for name in (seen[-1] if seen else ()) if name[0] != "+" and "[" not in name]

    def rank(name: str) -> tuple[object, ...]:
        in_menus = sum(_rises(seen[len(waits) :], name))
        return in_menus, not _TELLS_TIME.search(re.split(r"[.:]", name)[-1]), waiting[0][name], name

    return sorted((n for n in names if _counts_ticks(_rises(waiting, n))), key=rank)


def _aligns(judge: Judge, clock: str, trial: Trial) -> bool:
    """Whether the playback shows the live game's screen at each value of that clock."""
    judge = judge.reading(replace(Found(clock).clock_alone, is_lazy=True))
    outcome = judge.outcome(trial)
    if outcome.failure or not isinstance(outcome.b, Playback):
        return False
    alignment = compare.align(outcome.a, outcome.b, judge.game)
    return bool(alignment and alignment.by_clock and alignment.is_whole)


def find(judge: Judge) -> Found | None:
    game = judge.game
    if game.target.state.fields or not game.facts.unmodified or not game.comparable:
        return None
    with judge.with_usual_timeouts().launcher() as launcher:
        if not _is_readable(launcher, game):
            return None
        clocks = _clocks(launcher, game)[:MOST_CLOCKS] if game.real_time else []
        judge = replace(judge, game=replace(game, found=Found()))
        short = clocks and canary.sample(judge.reading(Found(clocks[0]).clock_alone), launcher)
        if not short:
            return Found()
        if game.records and clocks[1:]:
            clocks = [next((own for own in clocks if _aligns(judge, own, short.trial)), clocks[0])]
        found = Found(clocks[0])
        return replace(
            found, traits=calibration.traits(judge.reading(found.clock_alone), launcher, short)
        )
