"""The window backend, on a real X server."""

import os
import shutil
import subprocess

import pytest
from desktop import open_desktop

SIDEBAR = (41, 39, 41)


def sidebar_width(image):
    """In pixels, along the bottom row, which is blank."""
    return sum(image.getpixel((x, image.height - 1)) == SIDEBAR for x in range(image.width))


@pytest.mark.parametrize(
    "pixels, side, cells",
    [((945, 645), 15, [63, 43]), ((1200, 516), 12, [100, 43]), ((500, 300), 10, [50, 30])],
)
def test_cells_stay_square_when_resized(game, desktop, pixels, side, cells):
    _, window = game.window(desktop)
    desktop.xdotool("windowsize", "--sync", window, *pixels)
    game.until(lambda: sidebar_width(desktop.photograph(window)) == 20 * side)
    desktop.press(["space"])
    game.await_keys(1)
    assert game.notes()[0]["screen"] == cells


def ink(image, side, left, top, width):
    """The box around what is white in these cells of one row, in pixels from their corner."""
    cells = image.crop((left * side, top * side, (left + width) * side, (top + 1) * side))
    return cells.convert("L").point(lambda grey: grey > 128).getbbox()


def test_text_has_the_fonts_own_shape_and_keeps_to_its_margins(game, desktop):
    process, window = game.window(desktop, "--reduce-motion")
    game.await_rest(process, desktop)
    image = desktop.photograph(window)
    side = image.height // 43
    left, top, right, bottom = ink(image, side, 44, 41, 3)  # Esc
    assert left < side / 4
    assert 2 < (right - left) / (bottom - top) < 3
    left, _, right, _ = ink(image, side, 60, 1, 2)  # the two digits of the mind
    assert side / 2 < left and 2 * side - right < side / 4


def test_the_numpad_moves_with_numlock_on(game, desktop):
    process, _ = game.window(desktop)
    desktop.press(["KP_2", "KP_9", "2", "Home", "super+k", "q"])
    assert process.wait(30) == 0
    assert game.keys() == ["NumPad2", "NumPad9", "D2", "NumPad7", "Q"]


@pytest.mark.skipif(not shutil.which("xterm"), reason="needs xterm")
def test_so_it_does_in_xterm(game, desktop):
    command = ["xterm", "-T", "comedown", "-e", *game.command("--backend", "terminal")]
    process = game.spawn(command, {"DISPLAY": desktop.display})
    desktop.focus("comedown")
    game.until(lambda: desktop.press(["KP_8"]) or "NumPad8" in game.keys())
    desktop.press(["KP_2", "2", "KP_Home", "shift+Left", "ctrl+Right", "alt+Left", "q"])
    process.wait(30)
    assert game.keys()[-7:] == "NumPad2 D2 NumPad7 Shift+Left Ctrl+Right Alt+Left Q".split()


def test_it_sleeps_when_nothing_moves(game, desktop):
    process, _ = game.window(desktop, "--reduce-motion")
    game.await_rest(process, desktop)
    desktop.press(["k"])
    assert game.await_keys(1) == ["K"]
    game.await_rest(process, desktop)


@pytest.fixture
def slow_desktop(desktop):
    """An X server that takes turns on one core with all that the test starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        with open_desktop(1400, 1000) as slow:
            yield slow
    finally:
        os.sched_setaffinity(0, cores)


@pytest.mark.long
def test_quitting_never_ends_in_an_x_error(game, slow_desktop, capfd):
    for _ in range(16):
        process, _ = game.window(slow_desktop, "--reduce-motion")
        game.await_rest(process, slow_desktop)  # the key must wake it
        slow_desktop.press(["q"], delay_ms=30)
        assert process.wait(30) == 0
        assert "X Error" not in capfd.readouterr().err


def configure(desktop, program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    subprocess.run([program, "-display", desktop.display, *arguments], check=True, timeout=30)


def test_what_happened_while_minimized_is_shown_afterwards(game, desktop):
    process, window = game.window(desktop, "--reduce-motion")
    game.until(lambda: sidebar_width(desktop.photograph(window)))
    before = desktop.photograph(window)
    # As a compositor does it: the window stays mapped, so nothing is exposed later.
    hidden = "-f _NET_WM_STATE 32a -set _NET_WM_STATE _NET_WM_STATE_HIDDEN".split()
    configure(desktop, "xprop", "-id", window, *hidden)
    desktop.press(["Escape"])
    game.await_keys(1)
    game.await_rest(process, desktop)
    assert desktop.photograph(window) == before
    configure(desktop, "xprop", "-id", window, "-remove", "_NET_WM_STATE")
    game.until(lambda: desktop.photograph(window) != before)


# X's numbers for keys, by what a US keyboard has there.
US_Q, US_E, US_H, US_N, US_SHIFT = "24", "26", "43", "57", "50"


@pytest.mark.parametrize(
    "layout, places, keys",
    [
        ("ru", [US_H, US_Q], ["H", "Q"]),
        ("gr", [US_H, US_Q], ["H", "Q"]),  # a semicolon is where Q would be
        ("tr -variant f", [US_E, US_H], ["T"]),  # a letter with an accent is not E
        ("fr -variant bepo_afnor", [f"{US_SHIFT}+{US_N}"], ["QuestionMark"]),
    ],
)
def test_a_letter_goes_by_place_only_if_the_layout_lacks_it(game, desktop, layout, places, keys):
    desktop.press(["shift"])  # X swaps its keymap when xdotool first types
    try:
        configure(desktop, "setxkbmap", *layout.split())
        game.window(desktop, "--reduce-motion")
        desktop.press(places, delay_ms=30)
        assert game.await_keys(len(keys)) == keys
    finally:
        configure(desktop, "setxkbmap", "us", "-variant", "")
