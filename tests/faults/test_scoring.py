"""The benchmark of planted faults says when a goal is missed, and keeps its results."""

import json
from dataclasses import replace

import pytest

import support
from bench import cli
from bench.faults.plots import AGAINST, ALL, CLASSIC, TIMED, TRIO, plots
from bench.faults.results import Finding, Outcome, Results
from bench.faults.running import source_hash

GOOD = Finding("a1b2c3", "desync", ["ui-keys"], 2, 3, 0.5, ["help-draws-rng"], 1, True)
PLOTS = {plot.name: plot for plot in plots()}


def keep(out, name, method, findings=(), **more):
    source = source_hash(PLOTS[name], support.ROOT)
    Results(out / "results.jsonl").add(Outcome(name, method, 1, source, list(findings), **more))


def status(out, *words):
    return cli.main(["--only", "planted", *words, "--seeds", "1", "--out", str(out)])


def missed_goals(out):
    figures = json.loads((out / "planted.json").read_text())["figures"]
    return [figure["name"] for figure in figures if figure["met"] is False]


@pytest.mark.parametrize(
    "findings, broken",
    [
        ([GOOD], None),
        ([], "found in 250 cases"),
        ([replace(GOOD, fits=[])], "a check that fits"),
        ([replace(GOOD, seconds=61)], "in 60 seconds"),
        ([GOOD, GOOD], "Exactly one row"),
        ([replace(GOOD, keys=11)], "Median keys"),
        ([replace(GOOD, reproduces=False)], "reproduce from a copy"),
        ([replace(GOOD, rank=2)], "The first suspect"),
        ([replace(GOOD, rank=None)], "The first suspect"),
    ],
)
def test_each_goal_can_be_missed(tmp_path, findings, broken):
    for method, found in ((ALL, findings), (TIMED, []), (CLASSIC, [])):
        keep(tmp_path, "help-draws-rng", method, found)
    assert status(tmp_path, "help-draws-rng", "--report") == 0
    missed = missed_goals(tmp_path)
    assert broken in missed[0] if broken else not missed


@pytest.mark.parametrize(
    "name, method, findings, more, missed",
    [
        ("sparkles", AGAINST, [], {}, 0),
        ("sparkles", AGAINST, [replace(GOOD, fits=[])], {}, 1),
        ("declared", AGAINST, [], {"rules_changed": True}, 0),
        ("declared", AGAINST, [], {}, 1),
        ("undeclared", AGAINST, [], {}, 1),
        ("together", ALL, [replace(GOOD, fits=[name]) for name in TRIO], {}, 0),
        ("together", ALL, [GOOD] * 3, {}, 1),
    ],
)
def test_other_plots(tmp_path, name, method, findings, more, missed):
    keep(tmp_path, name, method, findings, **more)
    assert status(tmp_path, name, "--report") == 0
    assert len(missed_goals(tmp_path)) == missed


def test_a_campaign_without_a_verdict_is_an_error(tmp_path, capsys):
    keep(tmp_path, "sparkles", AGAINST, error="the build failed")
    assert status(tmp_path, "sparkles", "--report") == 2
    assert "the build failed" in capsys.readouterr().err


def test_kept_results_are_not_run_again_and_survive_a_torn_line(tmp_path):
    keep(tmp_path, "help-draws-rng", ALL, [GOOD])
    with (tmp_path / "results.jsonl").open("a") as file:
        file.write('{"plot": "help-dr')
    keep(tmp_path, "help-draws-rng", CLASSIC)
    assert status(tmp_path, "help-draws-rng") == 0
    assert not (tmp_path / "help-draws-rng").exists()


def test_what_was_never_run_does_not_pass(tmp_path, capsys):
    assert status(tmp_path, "harmless", "--report") == 2
    assert "sparkles, seed 1, against: not run" in capsys.readouterr().err


def test_a_misspelt_row_gets_a_suggestion(tmp_path, capsys):
    assert status(tmp_path, "help-draw-rng") == 2
    assert "Did you mean 'help-draws-rng'?" in capsys.readouterr().err
