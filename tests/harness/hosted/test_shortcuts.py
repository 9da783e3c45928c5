"""The search for shortcuts on the long route of an unmodified game."""

from random import Random

import pytest

from doubletake.diagnosis.shrink import Shrinker
from doubletake.diagnosis.shrink_places import shortcuts
from doubletake.model.outcome import Failure
from doubletake.model.script import parse
from doubletake.model.step import presses
from doubletake.model.trial import Trial
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder, prepare
from doubletake.runs.work import Budget
from doubletake.support.scratch import open_scratch
from doubletake.targets import program

WANDERING = presses(tuple(Random(2).choices("MZCE", k=300)))


@pytest.mark.long
def test_a_wandering_route_is_replaced_by_a_direct_one_to_the_same_place(project, monkeypatch):
    monkeypatch.setattr("doubletake.runs.work.BACKSTOP", 1000)  # The machine may be busy.
    target = program.target_for(["./cellar"], project().folder)
    trial = Trial(1, False, (*parse("A Enter"), *WANDERING, *parse("M") * 11, *parse("C") * 4))
    with open_scratch() as scratch:
        judge = Judge(prepare(target, BuildOrder(), scratch.root, scratch, print), scratch)
        with judge.launcher() as launcher:

            def last_screen(own):
                return judge.play(launcher, own, "a").checkpoints[own.end]["digest"]

            def fails(own):
                return Failure("desync", own.end, "") if last_screen(own) == corner else None

            corner, budget = last_screen(trial), Budget(judge.work, 1.2)
            shrinker = Shrinker(trial, fails(trial), fails, judge.game, budget)
            for candidate in shortcuts(judge, launcher, lambda: shrinker.best, budget):
                shrinker.consider(candidate)
    assert len(shrinker.best.steps) < 80
