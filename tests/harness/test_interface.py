"""The command line and the Python functions, as scripts call them."""

import pytest

from harness_support import fuzz, summary_of, toy

SHORT = "--cases 1 --turns 5 --check replay --jobs 1".split()


@pytest.mark.parametrize("flag", ["--against", "--ref", "--target", "--out", "--known"])
def test_an_unset_shell_variable_is_not_taken_for_the_default(tmp_path, flag):
    done = fuzz("run", flag, "", "--strict", cwd=tmp_path)
    assert done.returncode == 2 and f"{flag} is empty" in done.stderr
    assert not any(tmp_path.iterdir())


def test_help_takes_a_command():
    assert fuzz("help", "repro").stdout == fuzz("repro", "--help").stdout


def test_a_run_tests_the_game_of_its_folder_and_resumes_from_any_other(tmp_path):
    for name in ("mine", "other"):
        toy(tmp_path / name).rename(tmp_path / name / "doubletake.toml")
    out = tmp_path / "out"
    assert fuzz("run", *SHORT, "--out", out, cwd=tmp_path / "mine").returncode == 0
    assert summary_of(out)["game"] == "toy"
    assert fuzz("run", "--resume", "--out", out, cwd=tmp_path / "other").returncode == 0
