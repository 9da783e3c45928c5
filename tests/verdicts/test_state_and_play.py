"""[state] hides nothing, and a bot that never got into the game gives no verdict."""

import pytest
from harness_support import fuzz
from verdicts.small_games import CRYPT_STATE, crypt, verdict


def test_screens_are_compared_beside_the_state(tmp_path):
    target = crypt(tmp_path, "unset-gems", state=CRYPT_STATE, replays=False)
    summary = verdict(target, "heap", 1, cases=1)
    assert [(bug["kind"], bug["check"]) for bug in summary["failures"]] == [("visual", "heap")]


@pytest.mark.long
def test_what_is_not_read_is_reported(tmp_path):
    target = crypt(tmp_path, "plain", state=CRYPT_STATE + 'ignore = ["*.gold"]', replays=False)
    summary = verdict(target, "replay", 0, cases=1)
    assert summary["state"]["left_out"].keys() == {"world.pack", "*.gold"}
    assert "Not compared: world.pack" in summary["output"]
    assert "world.pack" in (tmp_path / "out/index.html").read_text()
    assert "Not compared: world.pack" in fuzz("doctor", "--target", target).output


@pytest.mark.parametrize(
    "line", ['ignore = ["*.glod"]', 'ignore = ["world.x.y"]', 'arrays = ["world.pack[gems]"]']
)
def test_a_name_that_matches_nothing_is_refused(tmp_path, line):
    output = verdict(crypt(tmp_path, "plain", state=CRYPT_STATE + line), "replay", 2)["output"]
    assert line.split('"')[1] in output and "matches no" in output


@pytest.mark.sampled(3)
@pytest.mark.parametrize("quirks", ["menu", "menu stars", "question"])
def test_a_bot_that_is_stuck_has_not_played(tmp_path, quirks):
    summary = verdict(crypt(tmp_path, quirks, keys="", replays=False), "replay", 2, cases=4)
    assert "never got past a menu or a question" in summary["doubt"]


def test_a_game_that_is_soon_lost_has_been_played(tmp_path):
    summary = verdict(crypt(tmp_path, "soon-lost", keys="", replays=False), "replay", 0, cases=1)
    assert summary["played"]["moved"] == 1
