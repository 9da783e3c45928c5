"""The host answers when the game next waits for a key, however the game waits."""

import signal
import sys

import pytest

WAYS = """read stdio wide dev-tty poll select epoll vtime spinning napping fionread alarm timerfd
    curses nodelay thread""".split()

PYTHON_GAME = """
import curses, itertools
def play(window):
    window.timeout({timeout})
    for count in itertools.count(1):
        while (key := window.getch()) < 0:
            pass
        window.addstr(0, 0, f"key {{count}} is {{curses.keyname(key).decode()}}\\n")
curses.wrapper(play)
"""


def assert_in_step(game):
    for count, key in enumerate("XYZ", 1):
        assert game.press(key) == f"key {count} is {key.lower()}"


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("way", WAYS)
def test_each_way_to_wait(host, guests, way):
    assert_in_step(host(guests / "waiter", way))


@pytest.mark.parametrize("timeout", [-1, 0, 50])
def test_pythons_curses(host, timeout):
    game = host(sys.executable, "-c", PYTHON_GAME.format(timeout=timeout))
    assert_in_step(game)
    assert game.press("Up") == "key 4 is KEY_UP"
    assert game.press("Esc") == "key 5 is ^["


@pytest.mark.parametrize("start", ["exec", "", "echo Ready?; read answer;"])
def test_a_launcher_script(host, guests, tmp_path, start):
    game = host(script(tmp_path / "game", f"cd $(dirname {guests}/waiter); {start} ./waiter"))
    if "read" in start:
        assert game.rows()[0] == "Ready?"
        game.press("Enter")
    assert_in_step(game)


def test_a_line_is_read_at_enter(butler):
    game = butler("line=Name? ")
    assert game.press("A X Y") == "Name?"
    assert game.client.ask("marks")["marks"] == [0, 1]
    assert game.press("Backspace Shift+D1 Ctrl+B Ctrl+Backslash Enter") == "Name? x!<2><28>"
    assert game.client.ask("marks")["marks"] == [0, 0]


def test_the_terminal_answers_a_query(butler):
    assert butler("cursor").press("A") == "^[3;5"


@pytest.mark.parametrize(
    "errand, status",
    [("exit=0", 0), ("exit=3", 3), ("crash", -signal.SIGSEGV), ("crash=hushed", -signal.SIGSEGV)],
)
def test_the_host_ends_as_the_game_did(butler, errand, status):
    assert butler(errand).end("A") == (status, "last words\n" if status < 0 else "")


def test_a_launcher_cannot_hide_a_crash(host, guests, tmp_path):
    game = host(script(tmp_path / "game", f"{guests}/butler crash; true"))
    assert game.end("A")[0] == -signal.SIGSEGV


def test_ctrl_c_is_no_crash(butler):
    assert butler().end("Ctrl+C") == (0, "")


def test_an_unattended_game_runs_to_its_end(run_host):
    done = run_host("--unattended", "--", "sh", "-c", r"sleep 300; printf '\033[1mover\n'; exit 4")
    assert (done.returncode, done.stdout) == (4, "over\n")
