"""The benchmarks use the harness's private modules, so they are run here in their tiny size."""

import importlib
import json
import subprocess
import sys

import pytest

from bench import cli
from bench.suites import SUITES, choose
from support import ROOT

EVERY_BENCHMARK = [f"{suite}/{name}" for suite in SUITES for name in SUITES[suite].modules]
QUICK = ["harness/profile", "harness/long-game", "harness/bots", "harness/fingerprint"]
# The others play Debian's games, which only `make games` and `make soak` install.
SLOW = [
    *(name for name in EVERY_BENCHMARK if name.startswith(("harness/", "faults/"))),
    *(
        "games/state",
        "games/faults",
        "games/duel",
        "games/window-faults",
        "soak/kills",
        "soak/comedown",
    ),
]


def run_tiny(out, *names):
    """Returns what was printed, and each benchmark's JSON."""
    only = [f"--only={name}" for name in names]
    command = [sys.executable, ROOT / "tests/bench", "--tiny", "--out", out, *only]
    done = subprocess.run(command, cwd=out.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    files = [out / f"{name.partition('/')[2]}.json" for name in names]
    return done.stdout, [json.loads(file.read_text()) for file in files]


@pytest.mark.parametrize("suite", SUITES)
def test_every_benchmark_imports(suite):
    if suite == "games":
        pytest.importorskip("pexpect")
    for module in SUITES[suite].modules.values():
        assert callable(importlib.import_module(f"bench.{suite}.{module}").measure)


def test_figures_are_printed_beside_their_goals_and_written_as_json(tmp_path):
    printed, results = run_tiny(tmp_path / "out", *QUICK)
    assert all(result["figures"] and result["tiny"] and not result["error"] for result in results)
    figures = {figure["name"]: figure for result in results for figure in result["figures"]}
    assert figures["classic: life in turns"]["value"] > 0
    memory = figures["peak memory (MB)"]
    assert 0 < memory["value"] < 64 and (memory["goal"], memory["met"]) == ("at most 64.0", True)
    assert f"{memory['value']:.1f}  goal: at most 64.0\n" in printed


@pytest.mark.long
@pytest.mark.parametrize("name", [name for name in SLOW if name not in QUICK])
def test_a_slower_benchmark_runs(tmp_path, name):
    _, (result,) = run_tiny(tmp_path / "out", name)
    assert result["figures"]
    if name == "faults/depth":
        assert result["figures"][-1]["value"] > 0, "gcov counted no line"


@pytest.mark.parametrize(
    "words, usual_suite, chosen",
    [
        (["speed"], "harness", ("harness", ["speed"])),
        (["speed"], "games", ("games", ["speed"])),
        (["faults"], "games", ("games", ["faults"])),
        (["games/speed", "sdl-games"], "harness", ("games", ["speed", "sdl-games"])),
        (["soak"], "harness", ("soak", ["kills", "comedown", "nethack", "doom"])),
        ([], "soak", ("soak", ["kills", "comedown", "nethack", "doom"])),
    ],
)
def test_a_name_is_sought_in_the_usual_suite_first(words, usual_suite, chosen):
    assert choose(words, usual_suite) == chosen


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("--only sped", "Did you mean 'speed'?"),
        ("--only doom", "Choose games/doom or soak/doom"),
        ("--only speed --only depth", "one suite at a time"),
        ("--only fingerprint", "holds other files"),
    ],
)
def test_bad_usage_exits_2_and_touches_nothing(tmp_path, capsys, arguments, words):
    (tmp_path / "notes.txt").touch()
    assert cli.main([*arguments.split(), "--tiny", "--out", str(tmp_path)]) == 2
    assert words in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
