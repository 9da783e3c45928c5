"""The shrinker, with a predicate in place of a game."""

from random import Random

import pytest

from doubletake.diagnosis.shrink import Shrinker
from doubletake.model.game import Game
from doubletake.model.moment import Moment
from doubletake.model.outcome import Failure
from doubletake.model.script import parse, spell
from doubletake.model.step import presses
from doubletake.model.trial import Setting, Trial
from doubletake.targets import target_file
from doubletake.runs.work import Budget, Work

COMEDOWN = target_file.load(None)


@pytest.mark.parametrize("seed", range(5))
def test_shrinking_keeps_only_the_keys_and_events_that_matter(seed):
    keys = Random(seed).choices(COMEDOWN.keys.moves, k=300)
    keys[40], keys[200] = "E", "D2"
    asides = Setting(events={n: "Esc Esc" for n in range(0, 300, 7)})
    judged = []

    def fails(trial):
        judged.append(trial.to_json())
        events = trial.b.get("ui-keys", Setting()).events
        left = spell(trial.steps).split()
        if "E" in left and "D2" in left:
            if any(left.index("E") < n <= left.index("D2") for n in events):
                return Failure("desync", trial.end, "")

    trial = Trial(1, True, presses(tuple(keys)), b={"ui-keys": asides})
    shrunk, _ = Shrinker(trial, fails(trial), fails, Game(COMEDOWN), Budget(Work(), 60)).run()
    assert shrunk == Trial(1, False, parse("E D2"), b={"ui-keys": Setting(events={1: "Esc Esc"})})
    assert all(judged.count(candidate) == 1 for candidate in judged)
    assert Trial.from_json(shrunk.to_json()) == shrunk


def test_what_holds_chance_steady_is_not_shrunk_away():
    a, b = ({"entropy": Setting({"pid": pid})} for pid in (0, 1))
    failure = Failure("desync", Moment(1), "they differ")
    trial = Trial(1, False, parse("Up"), a, b)
    shrunk, _ = Shrinker(
        trial, failure, lambda _: failure, Game(COMEDOWN), Budget(Work(), 60)
    ).run()
    assert (shrunk.a, shrunk.b) == (a, b)
