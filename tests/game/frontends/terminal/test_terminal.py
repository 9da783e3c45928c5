"""The terminal backend, on a real pseudo-terminal."""

import os
import re
import shlex
import signal
import termios

import pytest

ENTER_SCREEN, LEAVE_SCREEN = b"\033[?1049h", b"\033[?1049l"


def assert_restored(terminal):
    assert terminal.modes() == terminal.first_modes
    assert terminal.output.count(ENTER_SCREEN) == terminal.output.count(LEAVE_SCREEN) > 0
    assert terminal.output.rfind(b"\033>") > terminal.output.rfind(b"\033=")  # the numpad
    cursor = terminal.screen.cursor
    assert (cursor.hidden, cursor.attrs.fg, cursor.attrs.bg) == (False, "default", "default")


def test_every_help_page_and_the_menu_fit_80x24(game):
    terminal = game.terminal()
    terminal.see_game()
    assert terminal.shows("@") and terminal.shows("Strong dose")
    terminal.type("?")
    terminal.see("Esc: close")
    for page in range(2, 7):
        assert not terminal.shows("for more")
        terminal.type("l")
        terminal.see(f"({page}/6)")
    terminal.type("\033\033")
    terminal.see("Start anew")


@pytest.mark.parametrize(
    "env, colours",
    [
        ({"COLORTERM": "truecolor"}, {"true"}),
        ({}, {"256"}),
        ({"NO_COLOR": ""}, {"256"}),
        ({"TERM": "xterm"}, {"basic"}),
        ({"TERM": "linux"}, {"basic"}),
        ({"TERM": "vt100", "COLORTERM": "truecolor"}, set()),
        ({"NO_COLOR": "1", "COLORTERM": "truecolor"}, set()),
    ],
)
def test_colours_fall_back(game, env, colours):
    terminal = game.terminal(**env)
    terminal.see_game()
    kinds = {"true": rb"[34]8;2;[\d;]+", "256": rb"[34]8;5;\d+", "basic": rb"(3|4|9|10)[0-7]"}
    used = {kind for kind, code in kinds.items() if re.search(rb"\[%bm" % code, terminal.output)}
    assert used == colours
    cells = [cell for line in terminal.screen.buffer.values() for cell in line.values()]
    assert any(cell.reverse for cell in cells) == (not colours)  # the glow around the first dose
    for cell in cells:
        assert cell.data not in "@#i%" or cell.fg != cell.bg or not colours


def test_true_colour_is_exact(game):
    terminal = game.terminal(COLORTERM="truecolor")
    terminal.until(lambda: terminal.screen.buffer[23][79].bg == "292729")  # the sidebar's corner


@pytest.mark.parametrize(
    "term, sent, keys",
    [
        ("xterm", "\033[H\033OF\033[5~\033[6~", "NumPad7 NumPad1 NumPad9 NumPad3"),
        ("xterm", "\033OQ\033[1;2Q\033[24~", "F2 Shift+F2 F12"),  # none of which is Q
        ("xterm", "\033[?1;2c\033[200~\033[99999999999999999999999~é\0k", "K"),
        pytest.param("xterm", "\033[" + "1" * 254 + "k", "K", id="endless sequence"),
        ("xterm", "\033\033[D\033r", "Esc Left Esc R"),
        ("rxvt", "\033[d\033Oc\033\033[D\033[7~\033[3$", "Shift+Left Ctrl+Right Alt+Left NumPad7"),
        ("linux", "\033[1~\033[4~\033[[B", "NumPad7 NumPad1 F2"),
    ],
)
def test_keys(game, term, sent, keys):
    terminal = game.terminal(TERM=term)
    terminal.see_game()
    terminal.type(sent + "q")
    assert terminal.finish() == 0
    assert game.keys() == [*keys.split(), "Q"]


def test_a_lone_esc_is_a_key_but_half_a_sequence_waits(game):
    terminal = game.terminal()
    terminal.see_game()
    terminal.type("\033")
    terminal.see("Start anew")
    terminal.type("?\033[1;")
    terminal.see("Welcome")
    terminal.type("2Cq")
    terminal.finish()
    assert game.keys() == ["Esc", "QuestionMark", "Shift+Right", "Q"]


def test_it_follows_resizes_from_tiny_to_huge(game):
    terminal = game.terminal(size=(20, 5))
    terminal.see("Too small")
    terminal.resize(100, 30)
    terminal.until(lambda: terminal.screen.display[28][81:].startswith("Esc Menu"))
    assert terminal.shows("@")
    terminal.resize(1, 1)
    terminal.see("T")
    terminal.resize(300, 22)
    terminal.see_game()
    terminal.type("q")
    assert terminal.finish() == 0


def test_ctrl_l_repairs_the_screen(game):
    terminal = game.terminal()
    terminal.see_game()
    terminal.screen.erase_in_display(2)
    terminal.type("\f")
    terminal.see_game()


@pytest.mark.parametrize(
    "way_out, status",
    [("q", 0), ("\003", 0), ("\034", -signal.SIGQUIT), (signal.SIGTERM, 0), (signal.SIGHUP, 0)]
    + [(fatal, -fatal) for fatal in (signal.SIGABRT, signal.SIGSEGV, signal.SIGUSR1)],
)
def test_every_way_out_restores_the_terminal(game, way_out, status):
    command = game.command("--backend", "terminal")
    terminal = game.run_in_terminal(["prlimit", "--core=0", *command])
    terminal.see_game()
    assert not terminal.modes()[3] & (termios.ECHO | termios.ICANON)
    if isinstance(way_out, str):
        terminal.type(way_out)
    else:
        terminal.process.send_signal(way_out)
    assert terminal.finish() == status
    assert_restored(terminal)


def test_what_went_to_stderr_is_shown_after_a_crash(game):
    terminal = game.terminal()
    terminal.see_game()
    with open(f"/proc/{terminal.process.pid}/fd/2", "a") as stderr:
        stderr.write("last words\n")
    terminal.process.send_signal(signal.SIGUSR1)
    terminal.finish()
    assert b"last words" in terminal.output.partition(LEAVE_SCREEN)[2]


def test_suspend_gives_the_terminal_back_until_fg(game):
    # dash has job control, and unlike bash does not repair the terminal itself.
    shell = game.run_in_terminal(["dash", "-i"], PS1="ready> ")
    shell.see("ready>")
    shell.type(shlex.join(game.command("--backend", "terminal")) + "\n")
    shell.see_game()
    pid = os.tcgetpgrp(shell.master)
    for stop in (lambda: shell.type("\032"), lambda: os.kill(pid, signal.SIGTSTP)):
        stop()
        shell.see("Stopped")
        assert_restored(shell)
        shell.type("bg\n")  # it must stop again, and not draw over the shell
        shell.until(lambda: shell.type("jobs\n") or shell.shows("tty output"))
        assert_restored(shell)
        shell.screen.erase_in_display(2)
        shell.type("fg\n")
        shell.see_game()
    shell.type("kq")
    shell.until(lambda: shell.output.rpartition(LEAVE_SCREEN)[2].endswith(b"ready> "))
    assert_restored(shell)
    assert game.keys()[-2:] == ["K", "Q"]
