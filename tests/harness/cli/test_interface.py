"""The command line and the Python functions, as scripts call them."""

import argparse
import inspect

import pytest

import doubletake
from doubletake.cli import run
from harness_support import fuzz, summary_of, toy

SHORT = "--cases 1 --steps 5 --check replay --jobs 1".split()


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


def test_every_flag_of_run_is_a_keyword():
    parser = argparse.ArgumentParser()
    run.configure(parser)
    assert set(inspect.signature(doubletake.run).parameters) == {
        *vars(parser.parse_args([])),
        "turns",
        "quiet",
    }


def test_turns_is_another_name_for_steps(tmp_path):
    target, flags = toy(tmp_path), "--cases 1 --turns 5 --check replay --jobs 1".split()
    assert fuzz("run", "--target", target, *flags, "--out", tmp_path / "flag").returncode == 0
    by_keyword = doubletake.run(1, turns=5, check="replay", target=target, out=tmp_path / "keyword")
    for summary in (summary_of(tmp_path / "flag"), by_keyword):
        assert summary["turns"] == summary["steps"] == 5


def test_a_misspelt_flag_gets_the_nearest(tmp_path):
    assert "Did you mean '--steps'?" in fuzz("run", "--stesp", 5, cwd=tmp_path).stderr


def test_a_summarys_seed_can_be_given_back(tmp_path):
    short = dict(cases=1, steps=5, check="replay", jobs=1, hours=1, fail_fast=True)
    summary = doubletake.run(target=toy(tmp_path), out=tmp_path / "out", seed="7", **short)
    assert (summary["seed"], summary["exit_code"]) == ("7", 0)


@pytest.mark.parametrize(
    "keywords, words",
    [
        ({"cases": 2.5}, "cases must be of type int"),
        ({"seed": "seven"}, "seed must be of type int"),
        ({"check": ["replay"]}, "check must be of type str"),
        ({"against": ""}, "against is empty"),
        ({"out": __file__}, "File exists"),
    ],
)
def test_a_bad_keyword_is_a_user_error(tmp_path, keywords, words):
    with pytest.raises(doubletake.UserError, match=words):
        doubletake.run(**{"out": tmp_path, **keywords})


def test_a_program_without_its_dashes_gets_a_hint(tmp_path):
    assert "write: -- ./cave" in fuzz("run", "./cave", cwd=tmp_path).stderr
