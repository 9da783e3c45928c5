"""Has the explorer search ahead of a batch, and then gives each case a route that was found."""

import contextlib
import json
import time
from dataclasses import replace
from typing import Any, Iterator, Sequence

from ..bots.archive import Archive
from ..bots.places import Place
from ..bots.square import RADIUS
from ..drivers.launcher import Launcher
from ..model.case import USUAL_STEPS, Case
from ..model.game import Game
from ..model.outcome import Stop
from ..model.trial import Trial
from ..search.exploring import Exploration
from ..search.lanes import Lanes

# These are chosen by judgement.
STEPS_FOR_EACH = 2  # A search takes this many for each usual step of its batch's cases.
CHOSEN_SHARE = 0.25  # At most so many of the cases go to a stop, or to a new value of a mark.


def can_explore_ahead(game: Game) -> bool:
    """Without marks, a search could not tell that it climbs. Without scripts, it would be slow."""
    is_ported = not game.facts.unknown_controls
    return is_ported and bool(game.marks) and game.scripted and not game.real_time


def _values(places: Sequence[Place]) -> set[tuple[int, int]]:
    return {value for place in places for value in enumerate(place.marks)}


def _with_new_values(places: Sequence[Place], known: set[tuple[int, int]]) -> Iterator[Place]:
    """Yields the nearest place with each value that is not `known`, the furthest of those first."""
    nearest: dict[tuple[int, int], Place] = {}
    for place in sorted(places, key=lambda own: own.depth):
        for value in enumerate(place.marks):
            if value not in known:
                nearest.setdefault(value, place)
    routes = set()
    for place in reversed(nearest.values()):
        if place.route not in routes:  # A case passes the nearer places of its route anyway.
            routes.add(place.route)
            yield place


def _distinct(stops: Sequence[tuple[Trial, Stop]]) -> list[Trial]:
    """Returns the shortest trial for each way in which the game stopped."""
    longest_first = sorted(stops, key=lambda pair: -len(pair[0].steps))
    return [*{(stop.kind, stop.summary): trial for trial, stop in longest_first}.values()]


def explore_ahead(
    launcher: Launcher, game: Game, cases: Sequence[Case]
) -> tuple[Sequence[Case], list[Any]]:
    """Returns the cases with their routes, and the search's discoveries if there was one.

    Every case is played from its start, so only what recurs without snapshots can be a failure.
    """
    if not (lookahead := cases[0].lookahead):
        return cases, []
    archive, deadline = Archive(game, json.loads(lookahead.archive)), lookahead.deadline
    cheat = all(case.cheat or case.is_walk for case in cases)  # It holds for a whole process.
    led = [case for case in cases if case.cheat == cheat and not case.is_walk]
    routed: dict[int, Case] = {}
    if led:
        known = _values(archive.places(cheat))
        with contextlib.closing(Lanes(launcher, game, cheat, RADIUS)) as lanes:
            search = Exploration(game, lanes, archive, led, led[0].rng("search"))
            budget = STEPS_FOR_EACH * sum(min(case.length, USUAL_STEPS) for case in cases)
            search.run(budget, lambda: bool(deadline and time.time() > deadline))
        chosen = led[: max(1, round(CHOSEN_SHARE * len(cases)))]
        for case, trial in zip(chosen, _distinct(search.stops)):
            length = max(case.length, len(trial.steps))
            routed[case.number] = replace(case, seed=trial.seed, prefix=trial.steps, length=length)
        news = _with_new_values(archive.places(cheat), known)
        for case, place in zip(chosen[len(routed) :], news):
            routed[case.number] = archive.send_to(case, place)
    cases = [routed.get(case.number) or archive.direct(case, case.rng("start")) for case in cases]
    return cases, [archive.changes()]
