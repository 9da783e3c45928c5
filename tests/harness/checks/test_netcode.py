"""The checks for rollback and lockstep. `make faults ONLY=duel` tries duel's faults."""

import pytest
from harness.pocket import diagnose, judge_of, play
from harness.pocket_game import Pocket, Refusal

from doubletake.cli.doctor import capabilities
from doubletake.cli.doctor.common import Concern


class Netted(Pocket):
    """Correct: it chimes on every third turn, but not when that is run again."""

    capabilities = (*Pocket.capabilities, "rollback", "seat")
    player = furthest = passes = 0
    fired = ()

    def after_turn(self, turn):
        if turn % 3 == 0 and self.is_new(turn):
            self.fired += ({"name": "chime", "id": "0", "tick": turn, "pass": self.passes},)
        self.furthest = max(turn, self.furthest)

    def is_new(self, turn):
        return turn > self.furthest

    def keep(self):
        return dict(self.state)

    def put_back(self, kept):
        self.state = kept

    def rollback(self, keys, restore):
        kept = self.keep()
        for key in keys.split():
            self.press(key)
        self.passes += 1
        if restore:
            self.put_back(kept)

    def effects(self):
        return {"effects": self.fired}

    def seat(self, player):
        self.player = player


class KeepsGold(Netted):
    def put_back(self, kept):
        self.state = {**kept, "gold": self.state["gold"]}


class RemembersWrongWays(Netted):
    """The same inputs again would hide this: it only ever marks where it has been."""

    seen = frozenset()

    def after_turn(self, turn):
        self.seen |= {(turn, self.state["x"], self.state["y"])}
        self.state["hp"] = len({place for place in self.seen if place[0] <= turn})


class TidiesUp(Netted):
    def keep(self):
        self.state["hp"] += 1
        return super().keep()


class ChimesTwice(Netted):
    def is_new(self, turn):
        return True


class CannotRestore(Netted):
    def put_back(self, kept):
        raise Refusal("the buffer is too short")


class CannotSnapshot(Netted):
    def keep(self):
        raise Refusal("not in this mode")


class FavoursItsOwn(Netted):
    def after_turn(self, turn):
        self.state["hp"] += self.player * (turn == 4)


def run(kind, folder, *names):
    judge = judge_of(kind, folder, "replay", *names)
    return judge, play(judge, cases=4, turns=24)


def test_a_correct_game_passes_both(tmp_path):
    result = run(Netted, tmp_path, "rollback", "peer")[1]
    assert not result.symptoms
    assert {"rollback", "peer"} <= {name for case in result.cases for name in case.checks}


@pytest.mark.parametrize(
    "kind, signature, summary",
    [
        (KeepsGold, ["rollback", "gold"], "the runs differ in gold"),
        (RemembersWrongWays, ["rollback"], "the runs differ in hp"),
        (TidiesUp, ["rollback unused", "hp"], "the runs differ in hp"),
        (ChimesTwice, ["rollback effects"], "the effect 'chime' fires twice"),
        (CannotRestore, ["rollback"], "the game cannot restore its own snapshot"),
        (FavoursItsOwn, ["peer"], "the runs differ in hp"),
    ],
)
def test_a_fault_is_one_bug_of_its_own_check(tmp_path, kind, signature, summary):
    (bug,) = diagnose(*run(kind, tmp_path, "rollback", "peer"))
    assert (bug.signature[1:], bug.summary) == (signature, summary)
    others = {"rollback", "peer", "ui-keys", "observer"} - {bug.check}
    assert not run(kind, tmp_path, *others)[1].symptoms


def test_a_game_that_never_takes_a_snapshot_is_not_counted_as_checked(tmp_path):
    result = run(CannotSnapshot, tmp_path, "rollback")[1]
    assert not result.symptoms and all(case.checks == ("replay",) for case in result.cases)


def test_the_doctor_tries_a_rollback_and_a_seat(tmp_path):
    class Forgets(Netted):
        def put_back(self, kept):
            pass

    assert "prediction" in capabilities.test("rollback", judge_of(Netted, tmp_path))
    assert "2 seats" in capabilities.test("seat", judge_of(Netted, tmp_path))
    with pytest.raises(Concern, match="did not bring back"):
        capabilities.test("rollback", judge_of(Forgets, tmp_path))
