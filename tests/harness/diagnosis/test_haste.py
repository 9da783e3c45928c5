"""What makes a diagnosis quick saves runs and processes, and changes no result."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from harness.pocket import diagnose, judge_of, play
from harness.pocket_game import SCRIPTED, Pocket

from doubletake.diagnosis.diagnose import find_cause, guess_cause
from doubletake.diagnosis.shrink_cause import shrunk
from doubletake.diagnosis.shrink_loops import cut_loops
from doubletake.model.cause import Symptom
from doubletake.model.identity import Match, match
from doubletake.model.moment import Moment
from doubletake.model.script import parse, spell
from doubletake.model.trial import Setting, Trial
from doubletake.runs import work

HELP = {"ui-keys": Setting(events={6: "QuestionMark"})}
WALK = Trial(1, False, parse("Up Left") * 10, b=HELP)


class HelpHurts(Pocket):
    capabilities = Pocket.capabilities + SCRIPTED

    def press(self, code):
        super().press(code)
        self.state["hp"] -= code == "QuestionMark" and self.state["turn"] >= 3


def counting(judge):
    """The judge, and a list that grows with each process that it starts."""
    started = []

    def launch(*arguments):
        launcher = judge.launch(*arguments)
        connect = launcher.connect
        launcher.connect = lambda setup: started.append(setup) or connect(setup)
        return launcher

    return replace(judge, launch=launch), started


def test_a_guess_knows_the_cause_with_a_fraction_of_the_processes(tmp_path):
    judge, started = counting(judge_of(HelpHurts, tmp_path, "ui-keys"))
    symptom = Symptom(0, WALK, judge.failure(WALK))
    started.clear()
    cause, thorough = find_cause(judge, symptom), len(started)
    started.clear()
    assert guess_cause(judge, symptom).cause.identity == cause.identity
    assert 0 < len(started) <= thorough // 5


def test_what_only_a_shared_process_shows_cannot_mislead_the_shrinker(tmp_path):
    judge = judge_of(HelpHurts, tmp_path, "ui-keys")
    cause = find_cause(judge, Symptom(0, WALK, judge.failure(WALK)))

    class Crowded(HelpHurts):
        def __init__(self, seed, recording, environment):
            super().__init__(seed, recording, environment)
            environment["games"] = environment.get("games", 0) + 1
            self.state["hp"] += environment["games"] - 1

    assert len(shrunk(judge, cause, 60).trial.steps) == 3
    assert len(shrunk(judge_of(Crowded, tmp_path, "ui-keys"), cause, 60).trial.steps) == 3


def test_a_bug_that_passes_once_by_chance_is_not_blamed_on_the_check_that_was_left_out(tmp_path):
    class NearlyAlways(Pocket):
        capabilities = (*Pocket.capabilities, "window")
        games, was_lucky = 0, False

        def window(self, width=80, **_):
            kind = NearlyAlways
            kind.games += 1
            is_second = kind.games % 2 == 0
            lucky = is_second and width == 80 and not kind.was_lucky
            kind.was_lucky |= lucky
            self.drift = is_second and not lucky

        def after_turn(self, turn):
            self.state["hp"] += self.drift

    judge = judge_of(NearlyAlways, tmp_path, "window")
    trial = Trial(1, False, parse("Up"), b={"window": Setting({"size": [50, 20]})})
    assert not find_cause(judge, Symptom(0, trial, judge.failure(trial))).trial.checks
    assert NearlyAlways.was_lucky


def test_a_failure_is_told_before_its_batch_goes_on(tmp_path):
    judge, started = counting(judge_of(HelpHurts, tmp_path, "ui-keys"))
    told = []
    result = play(replace(judge, tell=lambda news: told.append((news.case, len(started)))))
    assert {case for case, _ in told} == {symptom.case for symptom in result.symptoms}
    assert told[0][1] < len(started) and len(diagnose(judge, result)) == 1


@pytest.mark.parametrize(
    "states, spots, proposed",
    [
        ("abbcdde", "0123456", ["A C D F"]),
        ("abcdefg", "0121345", ["A B C D E F", "A D E F"]),
        ("abcdefg", "0102342", ["A B C D E F", "A B C", "C D E F"]),
    ],
)
def test_steps_that_change_nothing_are_cut_at_once_and_round_walks_longest_first(
    states, spots, proposed
):
    checkpoints = [{"digest": state, "player": [spot]} for state, spot in zip(states, spots)]
    trial = Trial(1, False, parse("A B C D E F"))
    assert [spell(own.steps) for own in cut_loops(trial, checkpoints)] == proposed


def test_a_cause_whose_dumps_agreed_by_chance_is_like_another_at_its_moment(tmp_path):
    judge = judge_of(HelpHurts, tmp_path, "ui-keys")
    named = find_cause(judge, Symptom(0, WALK, judge.failure(WALK)))
    seen = named.divergence
    digests = replace(seen.b, state=seen.a.state)
    fields = [replace(seen.fields[0], path="digest.hp")]
    lucky = replace(named, divergence=replace(seen, b=digests, fields=fields))
    elsewhere = replace(named, divergence=replace(seen, fields=fields))
    later = replace(named, failure=replace(named.failure, moment=Moment(999)))
    other = replace(named, signature=("desync", "window"))
    assert match(lucky.identity, other.identity) is Match.SAME_FIELDS
    for one, two in ((lucky, replace(later, signature=())), (elsewhere, other)):
        assert match(one.identity, two.identity) < Match.SAME_FIELDS


def test_a_busy_machine_shrinks_a_bug_to_the_same_steps(tmp_path, monkeypatch):
    judge = judge_of(HelpHurts, tmp_path, "ui-keys")
    walk = Trial(1, False, parse("Up Left Left Down Left") * 20, b=HELP)
    cause = find_cause(judge, Symptom(0, walk, judge.failure(walk)))

    def shrunk_when(slowness, seconds):
        """The real clock is made to run `slowness` times as fast as the charges for runs."""
        clock = SimpleNamespace(monotonic=lambda: judge.work.seconds * slowness)
        monkeypatch.setattr(work, "time", clock)
        return shrunk(judge, cause, seconds).trial

    cut_short = shrunk_when(0.1, 0.01)
    assert len(shrunk_when(0.1, 60).steps) < len(cut_short.steps) < len(cause.trial.steps)
    assert shrunk_when(2.5, 0.01) == cut_short
