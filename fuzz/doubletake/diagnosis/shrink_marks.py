"""Searches a ported game for a shorter way to the marks at which a trial fails.

A key that is cut from a long route changes every later move of the monsters, so few cuts survive.
The explorer makes new routes instead. A **sweep** climbs one mark as high as it can from the places
within a few steps of the start, then from those within a few more, and so on up to the trial's
length. So only the quickest climbs are carried on.

The search plays from snapshots and with no variation. It only proposes candidates, and the shrinker
runs each of them from its start.
"""

import contextlib
import itertools
import math
from random import Random
from typing import Callable, Iterator, Sequence

from ..bots.archive import Archive
from ..bots.places import ANY_GOAL, Focus, ending_of, heights
from ..bots.square import RADIUS
from ..drivers.launcher import Launcher
from ..model.case import Case
from ..model.game import Game
from ..model.observation import Timeline
from ..model.step import Step
from ..model.trial import Trial
from ..runs.judge import Judge
from ..runs.work import Budget
from ..search.exploring import Exploration
from ..search.lanes import Lanes

# These are chosen by judgement, and were tried on comedown's deep faults.
ROUNDS, ROUND_STEPS = 12, 4000  # Of one sweep.
EARLY_ROUNDS = 3  # Their routes are so short that they are not worth a run.
CANDIDATES = 12  # Of a round's bursts.
SHORTER_SHARE = 0.92  # A new route has at most this share of the trial's steps.
LAST_STEPS = 8  # The most that follow a trial's last event, and are kept with it.


def _rerouted(trial: Trial, route: Sequence[Step]) -> Trial:
    """Puts the route in place of the trial's steps. Its events move to the end of the route."""
    count = len(trial.steps)
    last_event = max((n for *_, own in trial.settings() for n in own.events), default=count)
    return trial.spliced(0, max(last_event, count - LAST_STEPS), tuple(route))


def _goals(game: Game, timeline: Timeline) -> list[int]:
    """Returns the marks that the route climbed, first the one that reached the most new heights."""
    records = {}
    for goal, height in heights(game).items():
        so_far = itertools.accumulate((height(marks) for _, marks in timeline), max)
        if timeline[-1][1][goal] > timeline[0][1][goal]:
            records[goal] = len({*so_far})
    return sorted(records, key=lambda goal: -records[goal]) or [ANY_GOAL]


def _most_alike(
    game: Game, timeline: Timeline, search: Exploration, rng: Random
) -> Iterator[Sequence[Step]]:
    """Yields the routes of the bursts that came nearest to the last marks of `timeline`.

    It is not known which marks the failure needs, so each pick ranks them anew. The later the
    failing route came to a mark's value, the likelier that is why the route is long.
    """
    ends = [(steps, marks) for steps, marks in search.ends if marks and not ending_of(game, marks)]
    rng.shuffle(ends)
    wanted, indexes = timeline[-1][1], range(len(game.marks))
    firsts = [next(n for n, marks in timeline if marks[i] == wanted[i]) for i in indexes]

    def gap(marks: Sequence[int], index: int) -> int:
        if game.marks[index].climbs:
            return max(0, wanted[index] - marks[index])
        return marks[index] != wanted[index]

    for _ in range(min(CANDIDATES, len(ends))):
        order = rng.choices(indexes, [1 + first for first in firsts], k=len(indexes))
        at = min(range(len(ends)), key=lambda n: [gap(ends[n][1], index) for index in order])
        yield ends.pop(at)[0]


def other_climbs(
    judge: Judge, launcher: Launcher, best: Callable[[], Trial], is_stop: bool, budget: Budget
) -> Iterator[Trial]:
    """`best` gives the shortest trial so far. `is_stop` says that its steps alone stop the game."""
    game, rng, archive, vain_sweeps = judge.game, Random(0), Archive(judge.game), 0
    with contextlib.closing(Lanes(launcher, game, best().cheat, RADIUS)) as lanes:
        while not budget.is_spent:
            trial = best()
            if not (timeline := lanes.replay(trial.seed, trial.steps[:-1])):
                return
            archive.add_route(trial, timeline)
            goals, most = _goals(game, timeline), round(SHORTER_SHARE * len(trial.steps))
            case = Case(0, 0, "explorer", trial.seed, trial.cheat, most, is_capped=True)
            for count in range(1, ROUNDS + 1):
                if budget.is_spent or best() != trial:
                    break
                focus = Focus(goals[vain_sweeps % len(goals)], math.ceil(most * count / ROUNDS))
                search = Exploration(game, lanes, archive, [case], rng, focus)
                search.run(ROUND_STEPS)
                judge.work.add_search(search.spent, (stop for _, stop in search.stops))
                for stopped, _ in search.stops:
                    yield trial.spliced(0, len(trial.steps), stopped.steps)
                if not is_stop and count > EARLY_ROUNDS:
                    for route in _most_alike(game, timeline, search, rng):
                        yield _rerouted(trial, route)
            vain_sweeps += best() == trial
