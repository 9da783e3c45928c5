"""`record` and `watch` as a person uses them: in a terminal, in a window, and from a script."""

import contextlib
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from desktop import open_desktop
from doubletake.cli.viewers.keyboard import first_key
from doubletake.model import script
from doubletake.model.ticks import spans
from harness_support import FUZZ, campaign, cases_of, fuzz, toy
from pseudo_terminal import Terminal
from support import sdl_flags

RIGHT, DOWN = b"\x1b[C", b"\x1b[B"


def in_terminal(folder, *words, **variables):
    return contextlib.closing(Terminal([*FUZZ, *words], folder, **variables))


@pytest.mark.parametrize(
    "text, key",
    [
        *(("k", "K"), (">", "Shift+Period"), ("\r\n", "Enter"), ("\x7f", "Backspace")),
        *(("\x13", "Ctrl+S"), ("\0", "Ctrl+Space"), ("\x1f", "Ctrl+Shift+Minus")),
        *(("\x1b", "Esc"), ("\x1bP", "Alt+Shift+P"), ("\x1bOA", "Up"), ("\x1b[24~", "F12")),
        *(("\x1b[1;6D", "Ctrl+Shift+Left"), ("\x1b[3~", ""), ("\xe9", "")),
    ],
)
def test_a_terminals_bytes_are_named_as_keys(text, key):
    assert first_key(text, has_alt=True) == (key, "")


def test_a_person_plays_in_a_terminal_and_watches_it_again(vault):
    with in_terminal(vault.folder, "record", "--out", "played") as terminal:
        terminal.answer("Ctrl+C stops", b"sesame" + RIGHT + DOWN + b"\x13")
        terminal.answer("Floor:2 Time:0 sneaking")
        player = terminal.screen.buffer[1][1]
        assert player.data == "@" and player.fg != terminal.screen.buffer[1][2].fg
        terminal.answer("", b"\x03")
        assert terminal.status() == 0 and "run --corpus played" in terminal.text()
    assert vault.recorded("played") == ["S E S A M E Right Down Ctrl+S"]

    with in_terminal(vault.folder.parent, "watch", vault.folder / "played") as terminal:
        terminal.answer("Floor:1", b"G")
        terminal.answer("paused, step 9 of 9", b"\x1b[D")
        terminal.answer("paused, step 8 of 9")
        assert "Floor:2" in terminal.text() and "sneaking" not in terminal.text()
        terminal.answer("", b"q")
        assert terminal.status() == 0


def test_a_game_that_runs_on_keeps_real_time_and_a_signal_loses_nothing(vault):
    with in_terminal(vault.folder, "record", "--out", "played", "--", "./vault", "clock") as shown:
        shown.answer("Time:", RIGHT)
        began = time.monotonic()
        while not re.search(r"Time:\d\d", shown.text()):
            shown.read()
        assert time.monotonic() - began > 0.5
        shown.process.send_signal(signal.SIGTERM)
        assert shown.status() == 0
    assert re.search(r"\.@\.(.|\n)*Time:\d\d", vault.command("watch", "played"))


def test_piped_recordings_add_up_and_the_games_end_keeps_them(vault):
    assert "Floor:2" in vault.command("record", keys="sesame")
    vault.command("record", keys="\x1b[Cq" + "never read")
    assert vault.recorded("campaigns/recorded-vault") == ["S E S A M E", "Right Q"]
    assert ".@." in vault.command("watch", "campaigns/recorded-vault", "--route", "r2")
    assert "no key was pressed" in vault.command("record", "--out", "none", expect=2)
    assert not (vault.folder / "none").exists()


def test_a_file_that_is_not_ours_is_left_alone(vault):
    (theirs := vault.folder / "corpus.json").write_text('{"words": []}')
    assert "name another --out" in vault.command("record", "--out", ".", keys="x", expect=2)
    assert theirs.read_text() == '{"words": []}'


def test_watch_runs_no_command_that_this_user_never_typed(vault):
    vault.command("record", "--out", "played", "--", "./vault", keys="x")
    path = vault.folder / "played/corpus.json"
    path.write_text(path.read_text().replace('["./vault"]', '["./vault", "clock"]'))
    assert "by adding: -- ./vault clock" in vault.command("watch", "played", expect=2)


def test_a_ported_games_bots_check_a_recording_and_play_on_from_it(tmp_path):
    target, played, out = toy(tmp_path / "toy"), tmp_path / "played", tmp_path / "out"
    done = fuzz("record", "--target", target, "--out", played, "--seed", 77, input="\x1b[C" * 3)
    assert "#.......@..#" in done.stdout, done.output
    campaign(out, target, f"--corpus {played} --cases 3 --steps 20 --jobs 1 --check replay", 0)
    walked, branched, other = ((seed, steps) for _, _, seed, _, steps, *_ in cases_of(out))
    assert (walked, branched) == (("77", 3), ("77", 20)) and other[0] != "77"


def test_a_person_plays_in_a_window_with_keys_and_the_mouse(tmp_path):
    source = Path(__file__).parents[1] / "realtime/arcade.c"
    subprocess.run(["cc", "-o", tmp_path / "arcade", source, *sdl_flags()], check=True)
    target = 'host = "sdl"\nplay = ["{root}/arcade", "click", "1", "none"]\n'
    (tmp_path / "doubletake.toml").write_text(target)
    with open_desktop(800, 600) as desktop:
        with in_terminal(tmp_path, "record", "--out", "out", DISPLAY=desktop.display) as terminal:
            window = desktop.focus("doubletake record.*")
            desktop.xdotool("mousemove", 330, 290, "click", 1, "keydown", "Right", "sleep", 1)
            desktop.xdotool("keyup", "Right")  # The X server has repeated it meanwhile.
            deadline = time.monotonic() + 30
            while desktop.photograph(window).getpixel((30, 10)) != (255, 255, 255):
                assert time.monotonic() < deadline
            terminal.answer("", b"\x03")
            assert terminal.status() == 0
    steps = re.search(r'"steps": "(.*?)"', (tmp_path / "out/corpus.json").read_text())[1]
    assert "MouseX=16 MouseY=14 +MouseLeft" in steps
    (held,) = (span for span in spans(script.parse(steps)) if span.control == "Right")
    assert held.stop - held.start > 5

    alone = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = fuzz("watch", tmp_path / "out", env=alone, stdin=subprocess.DEVNULL)
    assert done.returncode == 0 and re.search(r"(?m)^(.)(?!\1).\1{30}$", done.stdout), done.output
