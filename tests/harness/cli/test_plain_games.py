"""The loop, on a game that speaks nothing but the plain protocol."""

import json

import pytest

from harness_support import campaign, fuzz, query, toy

SMALL = "--cases 3 --steps 12 --bot classic --shrink-seconds 1 --jobs 1"


def run(tmp_path, quirks, flags, expect, **target):
    path = toy(tmp_path / "game", *quirks.split(), **target)
    return campaign(tmp_path / "out", path, f"{SMALL} {flags}", expect)


def failing_cases(tmp_path):
    return [
        number for (number,) in query(tmp_path / "out", "SELECT number FROM cases WHERE bugs > ''")
    ]


@pytest.mark.long
def test_it_gets_every_check_that_needs_no_capability(tmp_path):
    summary = run(tmp_path, "chatty mortal", "", expect=0)
    assert set(summary["checks"]) == {"replay", "timing", "ui-keys", "heap", "environment"}
    assert "'save' and 'load'" in summary["skipped"]["save-load"]
    assert summary["turns"] == 6 + 6 + query(tmp_path / "out", "SELECT turns FROM cases")[2][0]


def test_a_check_that_is_named_and_cannot_run_is_an_error(tmp_path):
    done = fuzz("run", "--target", toy(tmp_path), "--check", "leftovers", cwd=tmp_path)
    assert done.returncode == 2 and "'reset' capability" in done.stderr


def test_the_canary_stops_a_game_whose_seed_does_nothing(tmp_path):
    done = fuzz("run", "--target", toy(tmp_path, "no-seed"), cwd=tmp_path)
    assert done.returncode == 2 and "{seed} do nothing" in done.stderr


def test_a_game_that_never_answers_is_an_error_with_its_output(tmp_path):
    target = tmp_path / "mute.toml"
    target.write_text('play = ["sh", "-c", "echo no such flag >&2; exit 64"]')
    done = fuzz("run", "--target", target, cwd=tmp_path)
    assert (
        done.returncode == 2 and "exit status 64" in done.stderr and "no such flag" in done.stderr
    )


def test_a_crash_has_its_signal_and_output_and_the_run_goes_on(tmp_path):
    summary = run(tmp_path, "crash", "--check replay", expect=1)
    (row,) = summary["failures"]
    assert (row["kind"], row["summary"], row["keys"]) == ("crash", "killed by SIGSEGV", 4)
    assert failing_cases(tmp_path) == [1] and summary["passed"] == 2
    folder = tmp_path / "out" / row["path"]
    assert "fell over" in (folder / "a.log").read_text()
    assert "\x1b[31m" not in fuzz("show", folder).stdout


def test_a_python_game_is_blamed_by_its_traceback(tmp_path):
    (row,) = run(tmp_path, "raise", "--check replay", expect=1)["failures"]
    assert row["source"].endswith(" misbehave") and "toy_game.py:" in row["source"]
    assert row["count"] == 3


def test_a_game_that_eats_memory_is_stopped_at_its_cap(tmp_path):
    (row,) = run(tmp_path, "glutton", "--check replay --cases 1", expect=1)["failures"]
    assert "MemoryError" in (tmp_path / "out" / row["path"] / "a.log").read_text()


def test_a_timeout_that_does_not_recur_is_no_hang(tmp_path):
    summary = run(tmp_path, "stall", "--check replay", expect=0, reply_seconds=0.5)
    assert "gave no reply in time" in json.dumps(summary)
    assert summary["passed"] == 3


@pytest.mark.long
@pytest.mark.parametrize(
    "quirk, check, keys",
    [
        ("help-draws", "ui-keys", 4),
        pytest.param("zone", "environment", 1, marks=pytest.mark.long),
        pytest.param("clock", "timing", 2, marks=pytest.mark.long),
    ],
)
def test_a_mix_is_narrowed_to_its_check_and_shrunk(tmp_path, quirk, check, keys):
    flags = "--check timing,ui-keys,heap,environment --cases 1 --shrink-seconds 20"
    (row,) = run(tmp_path, quirk, flags, expect=1)["failures"]
    assert (row["kind"], row["check"], row["keys"], row["flaky"]) == ("desync", check, keys, False)
    assert row["fields"] == ["screen[6]"]


@pytest.mark.long
def test_an_option_that_changes_the_game_is_named_and_runs_only_if_the_target_lists_it(tmp_path):
    more = 'option_args = [["--fancy"]]'
    flags = "--check environment --cases 6 --shrink-seconds 0"
    (row,) = run(tmp_path, "fancy", flags, expect=1, more=more)["failures"]
    folder = tmp_path / "out" / row["path"]
    assert "environment: args --fancy" in fuzz("show", folder).stdout
    assert fuzz("repro", folder).returncode == 1
    toy(tmp_path / "game", "fancy")
    assert "'option_args' lack --fancy" in fuzz("repro", folder).output


@pytest.mark.long
def test_a_flaky_bug_has_a_rate_and_is_not_called_fixed_lightly(tmp_path):
    (row,) = run(tmp_path, "flaky", "--check replay --cases 1 --steps 3", expect=1)["failures"]
    assert row["flaky"] and 0 < row["rate"] < 1
    folder = tmp_path / "out" / row["path"]
    record = json.loads((folder / "failure.json").read_text())
    (folder / "failure.json").write_text(json.dumps({**record, "hits": 8, "tries": 20}))
    assert fuzz("repro", folder).returncode == 1
    toy(tmp_path / "game")
    done = fuzz("repro", folder)
    assert done.returncode == 0 and "31 runs passed" in done.stdout


def test_a_users_own_bot_sees_the_screen_and_its_mistakes_name_the_line(tmp_path):
    target = toy(tmp_path, more='bot = "bot.py:Leftist"')
    bot = (
        "class Leftist:\n def __init__(self, rng): pass\n def choose(self, screen):\n  return %s\n"
    )
    (tmp_path / "bot.py").write_text(bot % "'Left' if screen.at(0, 0) == '#' else None")
    assert campaign(tmp_path / "out", target, "--cases 1 --steps 9", expect=0)["bot"] == "custom"
    (tmp_path / "bot.py").write_text(bot % "1 / 0")
    done = fuzz("run", "--target", target, cwd=tmp_path)
    assert done.returncode == 2 and "bot.py:4" in done.stderr and "ZeroDivision" in done.stderr
