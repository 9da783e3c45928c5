"""What counts as a difference between two runs."""

from dataclasses import replace

import pytest

from doubletake.model.game import Game
from doubletake.model.moment import Moment
from doubletake.model.outcome import Playback, Transcript
from doubletake.model.script import parse
from doubletake.model.target import KeyMap, Target
from doubletake.model.trial import Trial
from doubletake.runs import compare

END = Moment(2, late=True)
LIVE = Transcript({END: {"step": 2, "digest": "b"}}, reached=END, answered=2)


def replayed(last, live=LIVE, keys="Up Up"):
    trial = Trial(1, False, parse(keys))
    return compare.of_replay(
        live, Playback("ok", {"last": last}), trial, Game(Target(keys=KeyMap(restart=("N",))))
    )


@pytest.mark.parametrize(
    "last", [{"step": 1, "digest": "a"}, {"step": 2, "digest": "a"}, {"step": 1}]
)
def test_a_replay_must_end_where_the_live_game_ended(last):
    assert "does not end" in replayed(last).summary


@pytest.mark.parametrize(
    "last", [{"step": 1, "digest": "b"}, {"step": 3, "digest": "c"}, {"step": 2}, None]
)
def test_a_replay_may_count_or_tell_less_than_the_live_game(last):
    assert not replayed(last)


def test_a_recording_may_end_at_a_load_or_a_new_game():
    early = {"step": 1, "digest": "a"}
    assert not replayed(early, replace(LIVE, resumed=True))
    assert not replayed(early, keys="Up N")
    assert not replayed(
        early, replace(LIVE, checkpoints={Moment(1): {"step": 9}, **LIVE.checkpoints})
    )


def test_a_recording_that_went_on_past_a_new_game_must_reach_the_end():
    live = replace(LIVE, checkpoints={Moment(1): {"step": 1}, **LIVE.checkpoints})
    assert replayed({"step": 2, "digest": "a"}, live, keys="N Up")
    assert not replayed({"step": 1, "digest": "a"}, live, keys="N Up")


def test_live_runs_may_differ_in_their_step_alone():
    assert not compare.of_runs(LIVE, replace(LIVE, checkpoints={END: {"step": 4, "digest": "b"}}))
    other = replace(LIVE, checkpoints={END: {"step": 2, "digest": "c"}})
    assert compare.of_runs(LIVE, other).summary == "the runs differ in digest"


@pytest.mark.parametrize("steps", [1, 2])
def test_live_runs_must_end_together(steps):
    ended = Transcript(reached=Moment(steps), answered=steps - 1, ended=True)
    assert "ends in one run" in compare.of_runs(LIVE, ended).summary
    assert "ends in one run" in compare.of_runs(ended, LIVE).summary
    assert not compare.of_runs(ended, ended)


def test_a_last_reply_that_was_lost_as_the_game_exited_is_no_difference():
    lost = Transcript(reached=Moment(2), answered=1, ended=True)
    assert not compare.of_runs(lost, replace(LIVE, ended=True))
