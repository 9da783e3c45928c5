"""From symptoms to causes, on games in memory."""

from random import Random

import pytest
from harness.pocket import judge_of, play
from harness.pocket_game import Pocket

from doubletake import checks
from doubletake.campaign.ledger import Ledger
from doubletake.campaign.loop import task_for
from doubletake.campaign.settings import Settings
from doubletake.diagnosis.diagnose import Filing, explain, find_cause
from doubletake.diagnosis.recheck import Status, recall, recheck
from doubletake.model.bug import Origin
from doubletake.model.cause import FalseAlarm, Symptom
from doubletake.model.script import parse
from doubletake.model.trial import Setting, Trial

MIX = "ui-keys", "observer", "environment", "save-load"
ORIGIN = Origin("pocket", "", None, False, "", "", None, {})


def first_bug(judge):
    symptom = play(judge, cases=1).symptoms[0]
    cause = find_cause(judge, symptom)
    return explain(judge, symptom, cause, Filing(cause.id, ORIGIN, 10)).bug


def rows(judge, known={}, cases=8):
    ledger = Ledger(known=known)
    ledger.add(play(judge, cases).symptoms, 0)
    while ledger.backlog:
        assert (jobs := list(ledger.jobs())), "it waits, and asks nothing"
        for job in jobs:
            ledger.answer(job, task_for(job, ORIGIN, Settings(shrink_seconds=0))(judge))
        list(ledger.resolve(cases))
    return set(ledger.bugs)


class HelpHurts(Pocket):
    def press(self, code):
        self.state["hp"] -= code == "QuestionMark"
        super().press(code)


def test_a_mix_is_narrowed_to_one_check_and_shrunk_to_its_key(tmp_path):
    bug = first_bug(judge_of(HelpHurts, tmp_path, *MIX))
    assert (bug.signature, bug.checks, bug.keys) == (["desync", "ui-keys", "hp"], ["ui-keys"], 1)
    assert bug.nearest_screenshot().player == (4, 4)
    assert recheck(judge_of(HelpHurts, tmp_path), bug).status is Status.ALIVE
    assert recheck(judge_of(Pocket, tmp_path), bug).status is Status.FIXED


@pytest.mark.parametrize("rate", [0.01, 0.03, 0.1])
def test_a_flaky_desync_is_one_row_whichever_checks_met_it(tmp_path, rate):
    chance = Random(1)

    class Racy(Pocket):
        def after_turn(self, turn):
            self.state[chance.choice(["hp", "gold"])] += chance.random() < rate

    assert len(rows(judge_of(Racy, tmp_path, "replay", *MIX), cases=6)) == 1


def test_a_tool_that_breaks_the_game_late_is_a_false_alarm_and_a_date_that_does_is_a_bug(tmp_path):
    def cause_with(is_fatal):
        class Late(Pocket):
            def after_turn(self, turn):
                assert turn < 28 or not is_fatal(self.environment.get("DOUBLETAKE_DATE", ""))

        judge = judge_of(Late, tmp_path, "environment")
        return find_cause(judge, play(judge, cases=1).symptoms[0])

    alarm = cause_with(bool)
    assert isinstance(alarm, FalseAlarm) and alarm.part == "environment:date"
    assert checks.filed_under(cause_with(lambda time: ":" in time).trial, True) == ["environment"]


def test_narrowing_does_not_stray_to_a_later_bug_that_needs_less(tmp_path):
    class TwoBugs(HelpHurts):
        def after_turn(self, turn):
            self.state["gold"] += turn == 2 and "TZ" in self.environment

    judge = judge_of(TwoBugs, tmp_path, "ui-keys", "environment")
    mix = {"ui-keys": Setting(events={5: "QuestionMark"}), "environment": Setting({"zone": "UTC"})}
    trial = Trial(1, False, parse("Up") * 8, b=mix)
    cause = find_cause(judge, Symptom(0, trial, judge.failure(trial)))
    assert (cause.trial.checks, cause.places) == ({"environment"}, {"gold"})


def with_faults(*faults):
    class Faulty(Pocket):
        def after_turn(self, turn):
            zoned, odd = "TZ" in self.environment, self.seed % 2
            assert not ("first line" in faults and turn == 3 and not odd)
            assert not ("second line" in faults and turn == 3 and odd)
            self.state["hp"] -= "hp" in faults and zoned and not odd
            self.state["gold"] += "gold" in faults and zoned and odd

    return Faulty


@pytest.mark.long
@pytest.mark.parametrize("old, new", [("first line", "second line"), ("hp", "gold")])
def test_a_kept_bug_vouches_for_itself_and_for_no_other_with_its_id(tmp_path, old, new):
    bug = first_bug(judge_of(with_faults(old), tmp_path, "environment"))

    def found(*faults):
        judge = judge_of(with_faults(*faults), tmp_path, "environment")
        return rows(judge, {bug.id: recall(judge, bug)[1]})

    assert found(old) == {bug.id}
    assert len(found(new) - {bug.id}) == len(found(new)) == 1
    assert found(old, new) == found(old) | found(new)
