"""Two runs are aligned by the game's clock, whatever a menu, a save or a frame does to it."""

import pytest
from verdicts.small_games import CRYPT_STATE, crypt, paddock, verdict

DETOURS = "ui-keys,save-load,leftovers"
SAVES = 'save = ["Shift+S"]\nload = ["Shift+R"]\n'
RESUMES = 'save = ["Shift+S"]\nload = []\n'


@pytest.mark.sampled(3)
@pytest.mark.parametrize("rate", [0, 8, 50, 60, 144])
def test_a_game_that_never_pauses_passes_at_any_rate(tmp_path, rate):
    checks = verdict(paddock(tmp_path, rate=rate), DETOURS, 0, cases=3)["checks"]
    assert checks.keys() == {*DETOURS.split(",")}


def test_frames_of_other_lengths_raise_no_alarm(tmp_path):
    assert verdict(paddock(tmp_path, rate=50), "timing", 0, cases=3)["checks"]["timing"] >= 1


@pytest.mark.long
@pytest.mark.parametrize(
    "fault, check, field",
    [
        ("pause-draws", "ui-keys", "world.chance"),
        ("wolf-unsaved", "save-load", "world.wolf"),
        ("wolf-survives", "leftovers", "world.wolf"),
    ],
)
def test_keeping_to_the_clock_hides_no_bug(tmp_path, fault, check, field):
    bugs = verdict(paddock(tmp_path, fault, rate=50), check, 1, cases=3, turns=20)["failures"]
    assert [bug["check"] for bug in bugs] == [check]
    assert field in bugs[0]["fields"] and "world.tick" not in bugs[0]["fields"]


def test_with_no_clock_a_shift_is_no_desync(tmp_path):
    target = paddock(tmp_path, state='[state]\nfields = ["world"]\n')
    assert "as 'clock' under [state]" in verdict(target, "ui-keys", 2)["doubt"]


@pytest.mark.sampled(5)
@pytest.mark.parametrize(
    "quirks, keys, state",
    [
        ("plain", SAVES, CRYPT_STATE),
        ("plain", SAVES, ""),
        ("saves-here", SAVES, CRYPT_STATE),
        ("exits-to-save", RESUMES, CRYPT_STATE),
        ("exits-to-save saves-here", RESUMES, CRYPT_STATE),
        ("real-time", SAVES, CRYPT_STATE),
    ],
)
@pytest.mark.parametrize("fault", ["", "gold-unsaved"])
def test_saves_are_checked_in_a_terminal(tmp_path, quirks, keys, state, fault):
    keys += 'never = ["G", "Shift+R"]\n' if keys == RESUMES else 'never = ["G"]\n'
    target = crypt(tmp_path, f"{quirks} {fault}", keys, state, replays=False)
    summary = verdict(target, "save-load", 1 if fault else 0, cases=3, turns=20)
    assert summary["checks"]["save-load"] == 3
    assert [bug["check"] for bug in summary["failures"]] == (["save-load"] if fault else [])
