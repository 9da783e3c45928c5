"""The explorer's search ahead of its cases, and its ways back to a place."""

import contextlib
import json
from dataclasses import replace
from random import Random

import pytest
from harness.pocket_game import Refusal
from harness.tower import Tower, judge_of

from doubletake.bots.archive import Archive
from doubletake.model.case import Lookahead, make_case
from doubletake.model.step import presses
from doubletake.runs.batch import run_batch
from doubletake.search.lanes import Lanes

ROUTE = presses(tuple(Random(1).choices(("Up", "Down", "Left", "Right"), k=400)))


def without(*names):
    return tuple(name for name in Tower.capabilities if name not in names)


class WithSnapshots(Tower):
    capabilities = (*without("save", "load"), "snapshot")

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.slots = WithSnapshots.slots  # They outlast a reset.

    slots = {}


class OneLane(Tower):
    capabilities = without("lanes", "reset")


class NoSaves(Tower):
    capabilities = without("save", "load")


class LosesGold(Tower):
    def load(self, path):
        super().load(path)
        self.state["gold"] = 0


class RefusesToSave(Tower):
    def save(self, path):
        raise Refusal("not now")


class CrashesAsItLoads(Tower):
    def load(self, path):
        raise KeyError


class Collapses(Tower):
    def after_turn(self, turn):
        super().after_turn(turn)
        assert self.floor < 10


def marks_after(seed, steps):
    game = Tower(seed)
    for step in steps:
        game.press(step.key)
    return game.marks()["marks"]


@pytest.mark.parametrize(
    "kind, lane, is_quick",
    [
        (Tower, 1, True),
        (WithSnapshots, 0, True),
        (WithSnapshots, 1, False),  # Each lane has slots of its own.
        (OneLane, 0, True),
        (NoSaves, 0, False),
        (LosesGold, 0, False),
        (RefusesToSave, 0, False),
    ],
)
def test_a_second_visit_is_quick_only_if_a_snapshot_can_be_trusted(kind, lane, is_quick, tmp_path):
    judge = judge_of(kind, tmp_path)
    with judge.launcher() as launcher:
        with contextlib.closing(Lanes(launcher, judge.game, False, 1)) as lanes:
            lanes.go_to(0, 7, ROUTE[:390])
            lanes.go_to(lane, 8, ROUTE[:20])
            before = Tower.keys
            seen = lanes.go_to(lane, 7, ROUTE)
    assert Tower.keys - before == (40 if is_quick else 400)
    assert all(marks == marks_after(7, ROUTE[:count]) for count, marks in seen.marks)
    assert seen.marks[-1][1] == marks_after(7, ROUTE) != [0]


def batch_of(judge, searches):
    game = judge.game
    lookahead = Lookahead(json.dumps(Archive(game).to_json())) if searches else None
    cases = (make_case(game.target, 1, n, "explorer", None) for n in range(32, 40))
    return run_batch(judge, [replace(case, lookahead=lookahead) for case in cases])


def top_floor(result):
    return max(int(name.partition("=")[2]) for kind, name in result.tallies if kind == "mark")


def test_the_cases_play_the_furthest_routes_that_were_found(tmp_path):
    judge = judge_of(Tower, tmp_path)
    result, archive = batch_of(judge, searches=True), Archive(judge.game)
    archive.merge(result.discoveries[0])
    highest = max(archive.places(False), key=lambda place: place.marks)
    assert top_floor(result) >= highest.marks[0] > top_floor(batch_of(judge, searches=False))
    assert marks_after(highest.route.seed, archive.steps_to(highest)) == [*highest.marks]


def test_a_crash_that_the_search_meets_is_played_again_by_a_case(tmp_path):
    result = batch_of(judge_of(Collapses, tmp_path), searches=True)
    symptom = result.symptoms[0]
    assert (symptom.case, symptom.failure.kind) == (32, "crash")
    assert marks_after(symptom.trial.seed, symptom.trial.steps) == [10]
    assert len(symptom.trial.steps) < 150


@pytest.mark.parametrize("kind", [LosesGold, CrashesAsItLoads])
def test_a_broken_save_neither_fails_a_case_nor_misleads_the_search(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("doubletake.drivers.snapshots._Saves.cost", 10)
    judge = judge_of(kind, tmp_path)
    result, archive = batch_of(judge, searches=True), Archive(judge.game)
    archive.merge(result.discoveries[0])
    assert not result.symptoms and len(archive) > 15
    for place in archive.places(False):
        assert marks_after(place.route.seed, archive.steps_to(place)) == [*place.marks]
