"""A playback counts as a check only if it could have failed, and it is a player's playback."""

import pytest
from verdicts.small_games import CRYPT_STATE, QUITS, crypt, paddock, verdict

NO_QUIT = 'never = ["Shift+Q", "Shift+S", "Shift+R"]\n'


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    "quirks, state",
    [
        ("verifies", ""),
        ("draws", CRYPT_STATE),
        ("silent", CRYPT_STATE),
        ("logs-mid-turn", CRYPT_STATE),
        ("draws overruns", CRYPT_STATE),
        ("draws", '[state]\nfields = "auto"\nclock = "world.turn"\n'),
    ],
)
def test_a_correct_playback_counts(tmp_path, quirks, state):
    assert verdict(crypt(tmp_path, quirks, state=state), "replay", 0)["checks"] == {"replay": 2}


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    "quirks, state, reason",
    [
        ("verifies records-nothing", "", "wrote no recording"),
        ("draws", "", "passed with a forged recording"),
        ("verifies starts-paused", CRYPT_STATE, "was not seen to follow the game"),
        ("verifies short-lives", "", "only a later game"),
        ("draws short-lives", CRYPT_STATE, "only a later game"),
    ],
)
def test_a_playback_that_could_not_fail_is_no_check(tmp_path, quirks, state, reason):
    summary = verdict(crypt(tmp_path, quirks, state=state), "replay", 2, turns=400)
    assert summary["checks"] == {} and reason in summary["doubt"]


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    "quirks", ["draws loses-keys", "silent loses-keys", "draws gold-from-date"]
)
def test_a_terminal_playback_is_compared_by_its_state(tmp_path, quirks):
    (bug,) = verdict(crypt(tmp_path, quirks, state=CRYPT_STATE), "replay", 1, cases=1)["failures"]
    assert bug["check"] == "replay" and "world.gold" in bug["fields"]


@pytest.mark.long
@pytest.mark.parametrize("quirks, expect", [("verifies", 0), ("verifies loses-keys", 1)])
def test_a_game_that_is_killed_still_writes_its_recording(tmp_path, quirks, expect):
    assert verdict(crypt(tmp_path, quirks, NO_QUIT), "replay", expect)["checks"] == {"replay": 2}


def test_a_key_may_interrupt_travel_if_the_recording_says_so(tmp_path):
    target = crypt(tmp_path, "verifies", QUITS + 'extra = ["G"]', CRYPT_STATE)
    assert verdict(target, "timing", 0, cases=4, turns=100)["checks"]["timing"] >= 1


@pytest.mark.long
def test_a_playback_runs_on_another_day(tmp_path):
    (bug,) = verdict(paddock(tmp_path, "seed-from-date"), "replay", 1, 1, 10)["failures"]
    assert "world.chance" in bug["fields"]


def test_state_hides_nothing_that_a_playback_shows(tmp_path):
    (bug,) = verdict(paddock(tmp_path, "flies-from-date"), "replay", 1, 1, 20)["failures"]
    assert (bug["kind"], bug["check"]) == ("visual", "replay")


def test_a_game_over_screen_hides_nothing(tmp_path):
    target = paddock(tmp_path, "loses-down-until-game-over", state="")
    assert verdict(target, "replay", 1, cases=2, turns=60)["failures"][0]["kind"] == "desync"


def test_the_idle_ticks_at_a_demo_s_end_are_not_taken_for_another_game(tmp_path):
    summary = verdict(paddock(tmp_path, state=""), "replay", 0, cases=4, turns=4)
    assert summary["checks"] == {"replay": 4}
