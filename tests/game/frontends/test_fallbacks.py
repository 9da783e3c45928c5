"""A backend that cannot open says why; when none was asked for, the next one is tried."""

import subprocess

import pytest


def refusal(game, backend, **env):
    terminal = game.run_in_terminal(game.command("--backend", backend), **env)
    assert terminal.finish() == 2
    assert terminal.modes() == terminal.first_modes
    assert not game.replay.exists()
    (line,) = terminal.output.decode().splitlines()
    return line


def test_no_display(game):
    assert "no display" in refusal(game, "window")
    game.run_in_terminal(game.command()).see_game()


def test_a_display_that_does_not_answer(game):
    env = {"WAYLAND_DISPLAY": "absent", "XDG_RUNTIME_DIR": str(game.folder)}
    assert "no display can be opened" in refusal(game, "window", **env)
    game.run_in_terminal(game.command(), **env).see_game()


@pytest.mark.parametrize("font", ["absent.ttf", __file__], ids=["absent", "not a font"])
def test_no_font(game, desktop, font):
    env = {"DISPLAY": desktop.display, "COMEDOWN_FONT": font}
    assert "Set COMEDOWN_FONT" in refusal(game, "window", **env)
    game.run_in_terminal(game.command(), **env).see_game()


@pytest.mark.parametrize(
    "term, fault", [("dumb", "cannot place"), ("no-such", "not a known"), ("", "not a known")]
)
def test_a_terminal_that_cannot_draw(game, term, fault):
    assert fault in refusal(game, "terminal", TERM=term)
    terminal = game.run_in_terminal(game.command(), TERM=term)
    terminal.see("Withdrawal")
    assert b"\033" not in terminal.output


def test_a_pipe_is_no_terminal(game):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    process = game.spawn(game.command("--backend", "terminal"), {"TERM": "xterm"}, **pipes)
    out, err = process.communicate(timeout=30)
    assert (process.returncode, out) == (2, b"") and b"--backend reader" in err
