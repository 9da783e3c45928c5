"""A game that dies or logs a stack trace has a bug. One that merely exits with 1 has none."""

import re
import sys

import pytest
from ferry_game import build, build_for_sdl, run

from harness_support import fuzz

REPLAY = "--check", "replay"
PYTHON_GAME = """\
import logging, sys
logging.basicConfig(%s)
def land(turn):
    return {}["pier"] if turn == 3 else turn
for turn, line in enumerate(sys.stdin):
    try:
        print("river", "~" * land(turn) + "@")
    except (Exception, KeyboardInterrupt):
        logging.exception("no landing")
"""
LUA_GAME = """\
local turn = 0
local function land()
    if turn == 3 then error("no pier") end
end
while io.read() do
    turn = turn + 1
    local landed, trace = xpcall(land, debug.traceback)
    if not landed then print(trace) end
    print("river " .. ("~"):rep(turn) .. "@")
end
"""


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    "death, message",
    [
        ('fputs("pier 7 is on dry land\\n", stderr); exit(1)', "pier 7 is on dry land"),
        ('puts("FATAL: no pier. Press a key"); getchar(); exit(2)', "FATAL: no pier"),
        ('puts("Fatal error: no pier"); exit(0)', "Fatal error: no pier"),
    ],
)
def test_a_death_with_a_message_is_a_crash(tmp_path, death, message):
    build(tmp_path, ON_ARRIVAL=death)
    summary, output = run(tmp_path, *REPLAY, "--", "./ferry", expect=1)
    assert {failure["kind"] for failure in summary["failures"]} == {"crash"}
    assert message in output


@pytest.mark.long
def test_the_statuses_that_init_writes_do_not_hide_a_death(tmp_path):
    build(tmp_path, ON_ARRIVAL='puts("could not find a pier"); exit(-1)')
    assert fuzz("init", "--", "./ferry", cwd=tmp_path).returncode == 0
    assert "exit status 255, after: could not find a pier" in run(tmp_path, *REPLAY, expect=1)[1]


def test_losing_and_quitting_with_status_1_pass(tmp_path):
    loss = 'fputs("A fatal wave! You failed.\\n", stderr); exit(1)'
    build(tmp_path, TRIP=25, ON_ARRIVAL=loss, ON_QUIT='fputs("Ashore\\n", stderr); exit(1)')
    assert not run(tmp_path, *REPLAY, "--steps", 100, "--", "./ferry", expect=0)[0]["failures"]


@pytest.mark.long
@pytest.mark.parametrize("log", ["", pytest.param("filename='ferry.log'", marks=pytest.mark.long)])
def test_a_logged_python_traceback_is_a_crash_with_its_line(tmp_path, log):
    (tmp_path / "ferry.py").write_text(PYTHON_GAME % log)
    output = run(tmp_path, *REPLAY, "--", sys.executable, "-S", "ferry.py", expect=1)[1]
    assert "KeyError: 'pier', in land at ferry.py:4" in output


@pytest.mark.long
def test_a_logged_lua_traceback_is_a_crash_unless_it_is_listed(tmp_path):
    (tmp_path / "ferry.lua").write_text(LUA_GAME)
    output = run(tmp_path, *REPLAY, "--", "lua5.4", "ferry.lua", expect=1)[1]
    assert re.search(r" at \S*ferry.lua:3", output)
    (tmp_path / "doubletake.toml").write_text(
        'name = "ferry"\nhost = "terminal"\nplay = ["lua5.4", "{root}/ferry.lua"]\n'
        'ok_exit = [0, 1]\nok_messages = ["no pier"]\n'
    )
    (tmp_path / "out").rename(tmp_path / "first")
    run(tmp_path, *REPLAY, expect=0)


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    "failure, kind, message",
    [
        ("SDL_assert_release(ferry.x > WIDTH)", "invariant", "ferry.x > WIDTH: in steer at"),
        (
            'SDL_ShowSimpleMessageBox(SDL_MESSAGEBOX_ERROR, "Ferry", "No pier", NULL)',
            "crash",
            "error message box: Ferry: No pier, in steer at",
        ),
    ],
)
def test_sdls_dialogs_are_failures_with_a_line(tmp_path, failure, kind, message):
    build_for_sdl(tmp_path, ON_ARRIVAL=failure)
    summary, output = run(tmp_path, *REPLAY, "--steps", 60, expect=1)
    assert [failure["kind"] for failure in summary["failures"]] == [kind]
    assert message in output
