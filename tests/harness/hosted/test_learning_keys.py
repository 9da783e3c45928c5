"""The search learns a real game's keys, and leaves alone those that it is told to."""

from dataclasses import replace

import pytest

from doubletake.bots.repertoire import KEYS
from doubletake.drivers.launcher import Launcher
from doubletake.model.case import SCOUT, Case
from doubletake.runs.prepare import BuildOrder, prepare
from doubletake.runs.searching import new_search
from doubletake.search import island as islands
from doubletake.search.loop import Limits
from doubletake.support.scratch import open_scratch
from doubletake.targets import program

ROOM = 12 * 5


@pytest.fixture(scope="module")
def explore(project):
    target = program.target_for(["./cellar"], project().folder)
    with open_scratch() as scratch:
        game = prepare(target, BuildOrder(), scratch.root, scratch, print)

        def explore(never=(), has_snapshots=True):
            own = replace(target, keys=replace(target.keys, never=never))
            changed = replace(game, target=own, snapshots=game.snapshots * has_snapshots)
            island, case = islands.read(None, own.keys), Case(1, 0, SCOUT, 1, False, 400)
            with new_search(Launcher(scratch), changed, case, island) as search:
                search.run(Limits(3000, 400))
                route = search.play_on(search.best_route(), 400)
            return search, island, [step.key for step in route.all_steps()]

        yield explore


def tries(island, key):
    effects = (bandit.effects.get(key) for bandit in island.action_values.values())
    return sum(effect.tries for effect in effects if effect)


def test_every_printable_and_control_key_is_a_candidate():
    assert len({*KEYS}) == 128 + 4 + 12  # ASCII, the arrows and the function keys.


@pytest.mark.parametrize("has_snapshots", [True, False])
def test_it_gets_in_learns_the_moves_and_seldom_quits(explore, has_snapshots):
    search, island, route = explore(has_snapshots=has_snapshots)
    assert len(search.tally.scenes) > ROOM * 2 // 3
    assert min(tries(island, key) for key in "MZCE") > 3 * max(1, tries(island, "Q"))
    assert 100 < len(route) <= 400


def test_the_same_case_takes_the_same_route(explore):
    assert explore()[2] == explore()[2]


def test_it_never_presses_what_it_is_told_not_to(explore):
    _, _, route = explore(never=("C", "X"))
    assert "M" in route and not {"C", "X"} & {*route}
