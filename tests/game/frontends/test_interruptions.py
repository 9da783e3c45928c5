"""Whatever ends a person's game from outside, the save holds it as it stood."""

import signal

import pytest
from desktop import open_desktop

WALK = "kkl"


@pytest.fixture
def assert_saved(game, comedown):
    """Checks that the default save continues the game that was recorded."""

    def check():
        played = comedown.verify(game.replay)
        assert played["turn"] > 0
        comedown.read_aloud("--load", game.folder / "comedown/save.json", "--replay-file", "again")
        assert comedown.verify("again")["digest"] == played["digest"]

    return check


def walk_in_window(game, desktop, *args):
    process, window = game.window(desktop, *args)
    desktop.press(list(WALK))
    game.await_keys(len(WALK))
    return process, window


def walk_in_terminal(game, backend):
    terminal = game.run_in_terminal(game.command("--backend", backend, "--reduce-motion"))
    terminal.see("Withdrawal")
    terminal.type(WALK)
    terminal.until(lambda: len(game.keys()) == len(WALK))
    return terminal


@pytest.fixture(params=["window", "terminal", "reader"])
def playing(request, game):
    if request.param == "window":
        return walk_in_window(game, request.getfixturevalue("desktop"))[0]
    return walk_in_terminal(game, request.param).process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal(playing, assert_saved, number):
    playing.send_signal(number)
    assert playing.wait(30) == 0
    assert_saved()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_that_comes_again_during_the_save(game, playing, assert_saved, number):
    """The shell and the kernel each send SIGHUP; `timeout` sends SIGTERM twice."""
    game.until(lambda: playing.send_signal(number) or playing.poll() is not None)
    assert_saved()


@pytest.mark.parametrize("backend", ["terminal", "reader"])
def test_a_closed_terminal(game, assert_saved, backend):
    terminal = walk_in_terminal(game, backend)
    terminal.hang_up()
    assert terminal.process.wait(30) == 0
    assert_saved()


@pytest.mark.usefixtures("desktop")
@pytest.mark.parametrize("args", [[], ["--reduce-motion"]], ids=["drawing", "at rest"])
def test_a_lost_display(game, assert_saved, args):
    with open_desktop(800, 600) as doomed:
        process, _ = walk_in_window(game, doomed, *args)
    assert process.wait(30) == 0
    assert_saved()


@pytest.mark.parametrize("violence", ["windowkill", "windowclose"])
def test_a_window_that_is_taken_away(game, desktop, assert_saved, violence):
    process, window = walk_in_window(game, desktop)
    desktop.xdotool(violence, window)
    assert process.wait(30) == 0
    assert_saved()


def test_a_save_that_fails_as_the_display_goes_exits_2(game, desktop):
    process, window = walk_in_window(game, desktop, "--save-file", "no/such/folder")
    desktop.xdotool("windowkill", window)
    assert process.wait(30) == 2
