"""The scout, against a real game and against the keys that it is told to leave."""

from dataclasses import replace

import pytest

from doubletake.bots.repertoire import KEYS
from doubletake.drivers.launcher import Launcher
from doubletake.model.case import SCOUT, Case
from doubletake.support.scratch import open_scratch
from doubletake.targets import program
from doubletake.runs.prepare import BuildOrder, prepare
from doubletake.runs.scouting import new_scout

ROOM = 12 * 5


@pytest.fixture(scope="module")
def explore(project):
    target = program.target_for(["./cellar"], project().folder)
    with open_scratch() as scratch:
        game = prepare(target, BuildOrder(), scratch.root, scratch, print)

        def explore(never=(), without=()):
            own = replace(target, keys=replace(target.keys, never=never))
            changed = replace(game, target=own, capabilities=game.capabilities - {*without})
            with new_scout(Launcher(scratch), changed, Case(1, 0, SCOUT, 1, False, 400)) as scout:
                return scout, [step.key for step in scout.explore(3000, 400)]

        yield explore


def tries(scout, key):
    effects = (bandit.effects.get(key) for bandit in scout.action_values.values())
    return sum(effect.tries for effect in effects if effect)


def test_every_printable_and_control_key_is_a_candidate():
    assert len({*KEYS}) == 128 + 4 + 12  # ASCII, the arrows and the function keys.


@pytest.mark.parametrize("without", [(), ("snapshot",)])
def test_it_gets_in_learns_the_moves_and_seldom_quits(explore, without):
    scout, route = explore(without=without)
    assert len(scout.scenes) > ROOM * 2 // 3
    assert min(tries(scout, key) for key in "MZCE") > 3 * max(1, tries(scout, "Q"))
    assert 100 < len(route) <= 400


def test_the_same_case_takes_the_same_route(explore):
    assert explore()[1] == explore()[1]


def test_it_never_presses_what_it_is_told_not_to(explore):
    scout, route = explore(never=("C", "X"))
    assert "M" in route and not {"C", "X"} & {*route}
