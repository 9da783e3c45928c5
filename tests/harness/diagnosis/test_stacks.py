"""Which line is blamed for a crash or a hang, in each language and however the game is started."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from doubletake.diagnosis.probes import shared
from doubletake.model import frames
from harness_support import campaign, fuzz, toy

FLAGS = "--jobs 1 --cases 1 --steps 8 --check replay --shrink-seconds 0"
SERVER = r"""
#include <stdio.h>
#include <string.h>
#include <zmq.h>
int main(int argc, char **argv) {
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_REP);
    zmq_bind(socket, argv[argc - 1]);
    for (int step = 0;;) {
        char text[256] = "";
        zmq_recv(socket, text, sizeof text - 1, 0);
        if (strstr(text, "\"Q\"")) return 0;
        if (strstr(text, "\"code\"")) move(++step);
        sprintf(text, "{\"width\":2,\"height\":1,\"cells\":[\"@\",\"%d\"]}", step % 10);
        zmq_send(socket, text, strlen(text), 0);
    }
}
"""
TARGET = """
name = "game"
play = ["{root}/%s", "{endpoint}"]
[limits]
reply_seconds = 0.25
"""
CPP = """
template <class A, class B> struct Dog {
    void feed(int *bowl, const char *food) const { *bowl = *food; } // HERE
};
void move(int step) { if (step == 2) Dog<int, long>().feed(nullptr, "x"); }
"""
LOOPS = """
#include <unistd.h>
static volatile int gold;
static void count(void) { for (int i = 0; i < 99; i++) gold += i & 1; }
void move(int step) {
    while (step == 9) {
        count();
    }
    while (step == 2 && gold != -1) { // HERE
        for (int i = 0; i < 9999; i++)
            count();
        usleep(1);
    }
}
"""


def marked(source):
    return next(n for n, line in enumerate(source.split("\n"), 1) if "HERE" in line)


def compiled(folder, source, compiler, program="build/game"):
    """Built out of tree, with a script beside it that does not `exec`."""
    folder /= "my game"
    (folder / "build").mkdir(parents=True)
    (folder / "game.c").write_text(source + SERVER)
    command = [*compiler.split(), "-g", "../game.c", "-o", "game", "-lzmq"]
    subprocess.run(command, cwd=folder / "build", check=True)
    (folder / "start").write_text('#!/bin/sh\n"$(dirname "$0")/build/game" "$@"\nexit $?\n')
    (folder / "start").chmod(0o755)
    (folder / "game.toml").write_text(TARGET % program)
    return folder / "game.toml"


def blamed(folder, target):
    (row,) = campaign(folder / "out", target, FLAGS, expect=1)["failures"]
    bug = json.loads((folder / "out" / row["path"] / "failure.json").read_text())
    assert bug["site"], bug
    return frames.Frame(**bug["site"])


@pytest.mark.long
@pytest.mark.parametrize(
    "compiler, program", [("g++ -fsanitize=address", "build/game"), ("g++", "start")]
)
def test_a_crash_in_a_template(tmp_path, compiler, program):
    site = blamed(tmp_path, compiled(tmp_path, CPP, compiler, program))
    assert site.function.startswith("Dog<int, long>::feed") and site.line == marked(CPP)


@pytest.mark.long
def test_a_person_gets_gdb_on_a_game_behind_a_script(tmp_path):
    target = compiled(tmp_path, CPP, "g++", "start")
    # gdb 13 may deadlock if a helper such as `dirname` ends just before the game starts. A probe
    # then tries again, but a person has to do so by hand.
    target.with_name("start").write_text('#!/bin/sh\n"${0%/*}/build/game" "$@"\nexit $?\n')
    blamed(tmp_path, target)
    (folder,) = (tmp_path / "out/failures").iterdir()
    assert "::feed" in fuzz("repro", "--gdb", folder, input="continue\nquit\n").stdout


@pytest.mark.long
@pytest.mark.parametrize(
    "compiler, program",
    [pytest.param("gcc", "start", marks=pytest.mark.long), ("gcc -O2", "build/game")],
)
def test_a_hang_is_at_its_loop(tmp_path, compiler, program):
    site = blamed(tmp_path, compiled(tmp_path, LOOPS, compiler, program))
    assert site.line == marked(LOOPS)
    assert frames.place(site) == "move: while (step == 2 && gold != -1) { // HERE"


@pytest.mark.long
def test_a_python_hang_is_at_its_loop(tmp_path):
    site = blamed(tmp_path, toy(tmp_path / "game", "hang", reply_seconds=0.25))
    assert frames.place(site).startswith('misbehave: while "hang" in QUIRKS')


def test_a_wait_makes_up_for_the_time_that_a_game_was_kept_from_running(monkeypatch):
    """The game gets a quarter of a core, so it needs about four times as long."""
    waited = []
    monkeypatch.setattr(shared, "scheduled_seconds", lambda _: (0.0, 0.75 * sum(waited)))
    for seconds in shared.fair_waits(1.0, [1]):
        waited.append(seconds)
    assert waited[0] == 1.0 and sum(waited) == pytest.approx(4.0, abs=0.1)
    assert [*shared.fair_waits(1.0, [1])] == [1.0]


def test_two_loops_with_one_text_differ_wherever_they_move():
    source = "def f():\n  while 1:\n    pass\n  while 1:\n    pass\n"
    first, second = (frames.statement_at(source, 1, line) for line in (2, 4))
    assert first != second == frames.statement_at("while 1:\n" + source, 2, 5)


# What Rust 1.95, Go 1.19, Node 20 and Java 17 printed when a small program failed in `feed`.
@pytest.mark.parametrize(
    "runtime, function, file, line",
    [
        ("rust", "game::feed", "./game.rs", 2),
        ("rust-release", "game::feed", "game.rs", 2),
        ("go", "main.(*Dog).feed", "/tmp/my game/game.go", 3),
        ("node", "feed", "/tmp/my game/game.js", 2),
        ("java", "Game.feed", "Game.java", 2),
    ],
)
def test_the_trace_of_each_runtime(runtime, function, file, line):
    log = (Path(__file__).parent / f"traces/{runtime}.log").read_text()
    assert frames.innermost_own(frames.from_log(log)) == frames.Frame(function, file, line)


PYTHON = """import ctypes, json
def _feed():
    %s  # HERE
_feed()
"""


@pytest.mark.parametrize("mistake", ["json.loads('')", "ctypes.string_at(0)"])
def test_the_trace_of_a_python_exception_and_of_a_segfault(tmp_path, mistake):
    (folder := tmp_path / "my game").mkdir()
    (folder / "game.py").write_text(PYTHON % mistake)
    command = [sys.executable, "-X", "faulthandler", "game.py"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr
    site = frames.innermost_own(frames.from_log(log))
    assert site and (site.function, site.line) == ("_feed", marked(PYTHON)), log
    assert site.file.endswith("game.py")


def test_the_library_that_trips_over_a_games_damage_is_not_the_game():
    ours = frames.Frame("dt_parse_request", "../../remote/library/request.c", 72)
    games = frames.Frame("dt_update", "src/remote/input.c", 9)
    assert frames.innermost_own([ours, games]) == games
