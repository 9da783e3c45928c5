"""A long route that no cut shortens is replaced by another way to the same marks."""

from random import Random

import pytest
from harness.tower import Tower, judge_of

from doubletake.diagnosis import shrink_cause, shrink_marks
from doubletake.diagnosis.identify import identify
from doubletake.model.step import presses
from doubletake.model.trial import Setting, Trial

HIGH = 15  # This floor is 45 stairs up.


class Collapses(Tower):
    def after_turn(self, turn):
        super().after_turn(turn)
        assert self.floor < HIGH


class Forgets(Tower):
    def load(self, path):
        super().load(path)
        self.state["hp"] -= self.floor >= HIGH


def random_way_up():
    game, rng, keys = Tower(7), Random(3), []
    while game.floor < HIGH:
        keys.append(rng.choice(("Up", "Down", "Left", "Right")))
        game.press(keys[-1])
    return presses(tuple(keys))


@pytest.mark.parametrize("kind", [Collapses, Forgets])
def test_the_search_finds_a_shorter_way_than_cuts_do(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(shrink_marks, "ROUND_STEPS", 400)
    monkeypatch.setattr("doubletake.runs.work.BACKSTOP", 1000)  # The machine may be busy.
    steps = random_way_up()
    saving = {"save-load": Setting(events={len(steps): {"load": "fresh"}})}
    trial = Trial(7, False, steps, b=saving if kind is Forgets else {})
    judge = judge_of(kind, tmp_path, "save-load")
    cause = identify(judge, trial, judge.failure(trial))

    small = shrink_cause.shrunk(judge, cause, 0.3)
    assert small.id == cause.id and judge.failure(small.trial)
    monkeypatch.setattr(shrink_cause, "MANY_STEPS", len(steps))
    only_cut = shrink_cause.shrunk(judge, cause, 0.3)
    assert len(small.trial.steps) < 0.7 * len(only_cut.trial.steps)
