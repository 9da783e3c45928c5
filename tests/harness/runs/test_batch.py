"""What a batch counts, on games in memory."""

import sys

import pytest
from harness.pocket import judge_of, play
from harness.pocket_game import SCRIPTED, Pocket, Refusal

from doubletake.model import batch


class Scripted(Pocket):
    capabilities = Pocket.capabilities + SCRIPTED


def tallied(result, kind):
    return {name: count for (own, name), count in result.tallies.items() if own == kind}


@pytest.mark.parametrize("kind", [Pocket, Scripted])
def test_a_correct_game_is_played_and_checked(tmp_path, kind):
    result = play(judge_of(kind, tmp_path, "replay", "ui-keys", "observer", "save-load"))
    assert not result.symptoms and not tallied(result, batch.SHORT)
    assert tallied(result, batch.PLAYED) == dict.fromkeys(batch.WITHOUT_PLAY, 8)
    assert result.cases[0].checks == ("observer", "replay", "save-load", "ui-keys")


class Hidden(Pocket):
    hero = "?"


class Doomed(Pocket):
    def after_turn(self, turn):
        sys.exit(0)


class Deaf(Pocket):
    def press(self, code):
        pass


@pytest.mark.parametrize("kind, signs", [(Hidden, 0), (Doomed, 1), (Deaf, 2)])
def test_each_sign_of_play_can_be_lacking(tmp_path, kind, signs):
    result = play(judge_of(kind, tmp_path, "replay"))
    assert [*tallied(result, batch.PLAYED)] == [*batch.WITHOUT_PLAY][:signs]


def test_a_refusal_in_one_lane_cuts_short_that_case_alone(tmp_path):
    class Stubborn(Scripted):
        def after_turn(self, turn):
            if self.seed == 0 and turn == 5:
                raise Refusal("not now")

    result = play(judge_of(Stubborn, tmp_path, "replay"))
    assert tallied(result, batch.SHORT) == {"first run: the game refused 'play': not now": 1}
    assert [case.checks for case in result.cases] == [()] + [("replay",)] * 7


@pytest.mark.parametrize("turn", [1, 15, 30])
def test_a_second_run_that_ends_early_is_a_symptom(tmp_path, turn):
    class Narrow(Scripted):
        def after_turn(self, now):
            if self.width > 100 and now == turn:
                sys.exit(0)

    symptom = play(judge_of(Narrow, tmp_path, "window")).symptoms[0]
    assert (symptom.case, symptom.checks) == (3, ("window",))
    assert "ends in one run" in symptom.failure.summary


@pytest.mark.parametrize("base", [Pocket, Scripted])
@pytest.mark.parametrize("first, second", [(9, 4), (9, 20), (9, 99), (9, 9)])
def test_a_mortal_game_must_end_at_the_same_step(tmp_path, base, first, second):
    class Mortal(base):
        def after_turn(self, turn):
            if turn == (second if "TZ" in self.environment else first):
                sys.exit(0)

    result = play(judge_of(Mortal, tmp_path, "environment"), cases=1)
    assert len(result.symptoms) == (first != second)


@pytest.mark.parametrize("base", [Pocket, Scripted])
def test_a_second_run_quits_as_a_first_does(tmp_path, base):
    class Untidy(base):
        def quit(self):
            assert "TZ" not in self.environment
            super().quit()

    symptoms = play(judge_of(Untidy, tmp_path, "environment")).symptoms
    assert {(symptom.failure.kind, symptom.failure.side) for symptom in symptoms} == {
        ("crash", "b")
    }
    assert len(symptoms) == 8
