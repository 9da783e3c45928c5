"""Each kind of mistake in a game in C++ is named for what it is, in its own function."""

import functools
import subprocess
from pathlib import Path

import pytest
from harness.diagnosis.test_blame import bug_of, first
from verdicts.small_games import paddock

import support
from doubletake.model.frames import Frame, innermost_own
from doubletake.reports import suspects

COVE = """
name = "cove"
host = "terminal"
play = ["%(program)s", "%(mistake)s", "record", "{replay}", "{seed}"]
replay = ["%(program)s", "%(mistake)s", "play", "{replay}", "{seed}"]

[keys]
extra = ["A", "B"]
never = ["Shift+S", "Shift+L"]
quit = ["Shift+Q"]
save = ["Shift+S"]
load = ["Shift+L"]

[state]
fields = ["cove"]
clock = "cove.turn"
"""


@functools.cache
def built(folder):
    source = Path(__file__).with_name("cove.cpp")
    subprocess.run(["c++", "-std=c++17", "-g", source, "-o", folder / "cove"], check=True)
    return folder / "cove"


def cove_bug(folder, mistake, check):
    parts = {"program": built(folder.parent), "mistake": mistake}
    (folder / "cove.toml").write_text(COVE % parts)
    flags = f"--seed 1 --cases 4 --steps 30 --jobs 1 --fail-fast --shrink-seconds 1 --check {check}"
    return bug_of(folder, folder / "cove.toml", flags)


@pytest.mark.long
@support.needs_fixed_addresses
@pytest.mark.parametrize(
    "mistake, check, verdict, handler",
    [
        ("not-saved", "save-load", "It is not saved", "Cove::save"),
        ("not-loaded", "save-load", "It is saved, but not restored", "Cove::load"),
    ],
)
def test_a_member_that_is_left_out_comes_with_its_function(
    tmp_path, mistake, check, verdict, handler
):
    bug = cove_bug(tmp_path, mistake, check)
    assert [suspect.function for suspect in bug.suspects] == ["Cove.tide", handler]
    assert f"{verdict}: {handler} " in suspects.meaning(bug, bug.suspects[0])


@pytest.mark.long
@support.needs_fixed_addresses
@pytest.mark.parametrize(
    "mistake, check, why, function, text",
    [
        ("reversed", "save-load", "calls", "Cove::load", "winds.insert("),
        ("stale", "save-load", "stale", "Cove::catch_fish", "fish++"),
        ("freed", "heap", "frees", "Cove::sink_tug", "boats.erase("),
        ("unset", "heap", "unset", "Boat.cargo", "int cargo;"),
        ("overspent", "replay", "breaks", "Cove::pay_toll", "coins -= 9"),
        ("live-only", "replay", "calls", "Cove::gaze", "tide += 2"),
    ],
)
def test_the_first_suspect_is_the_mistake(tmp_path, mistake, check, why, function, text):
    bug = cove_bug(tmp_path, mistake, check)
    assert (bug.checks, *first(bug)[:2]) == ([check], why, function) and text in first(bug)[2]
    assert all(suspect.file.endswith("cove.cpp") for suspect in bug.suspects)
    assert not suspects.advice(bug)
    assert (mistake == "live-only") == ("Coverage shows" in bug.suspects[0].evidence)


@pytest.mark.long
@support.needs_fixed_addresses
def test_a_member_that_outlives_a_game_is_said_not_to_be_reset(tmp_path):
    flags = "--seed 1 --cases 3 --steps 20 --jobs 1 --shrink-seconds 2 --check leftovers"
    bug = bug_of(tmp_path, paddock(tmp_path, "wolf-survives"), flags)
    assert [suspect.function.rpartition(".")[2] for suspect in bug.suspects] == ["wolf", "begin"]
    assert "A new game mishandles this member. It is" in suspects.meaning(bug, bug.suspects[0])


@pytest.mark.parametrize(
    "function, file, is_own",
    [
        ("std::vector<int>::at", "/opt/kit/vector", False),
        ("void std::__1::sort<int*>(int*, int*)", "/opt/kit/sort.h", False),
        ("operator()", "/home/me/llvm/c++/v1/functional", False),
        ("operator new", "/opt/kit/new", False),
        ("std::string World::name(int) const", "world.cpp", True),
        ("World::operator<<(std::ostream&)", "world.cpp", True),
        ("main", "/home/me/c++/game/main.cpp", True),
    ],
)
def test_the_standard_library_is_known_wherever_it_lies(function, file, is_own):
    assert bool(innermost_own([Frame(function, file, 1)])) == is_own
