"""Games on SDL2: frames come out, controls go in, and time is virtual."""

import base64
import json
import sys

import pytest

import support

RED, BLACK = b"\xff\0\0", b"\0\0\0"
LOADS_SDL = """
import ctypes
sdl = ctypes.CDLL("libSDL2-2.0.so.0")
sdl.SDL_CreateWindow.restype = sdl.SDL_GetWindowSurface.restype = ctypes.c_void_p
sdl.SDL_GetKeyboardState.restype = ctypes.POINTER(ctypes.c_uint8)
sdl.SDL_Init(0x20)
window = ctypes.c_void_p(sdl.SDL_CreateWindow(b"", 0, 0, 1, 1, 0))
while True:
    sdl.SDL_PumpEvents()
    colour = 0xFF0000 * sdl.SDL_GetKeyboardState(None)[80]
    sdl.SDL_FillRect(ctypes.c_void_p(sdl.SDL_GetWindowSurface(window)), None, colour)
    sdl.SDL_UpdateWindowSurface(window)
"""


@pytest.fixture
def painter(host, guests):
    support.make("sdl-checked")
    return lambda way, *options: host(guests / "painter", way, options=["--sdl", *options])


def play(game, script):
    reply = game.ask("play", keys=[script])
    assert "error" not in reply
    return [checkpoint["digest"] for _, checkpoint in reply.get("checkpoints", ())]


def pixels(game, script):
    play(game, script)
    return base64.b64decode(game.ask("pixels")["rgb"])


def seen(game, script):
    play(game, script)
    return game.ask("dump")["state"]["seen"]


@pytest.mark.parametrize("way", ["renderer", "surface", "opengl"])
def test_each_way_to_draw_gives_upright_frames_and_their_hashes(painter, way):
    game = painter(way)
    assert pixels(game, "+Left *1") == RED * 8 + BLACK * 24
    held, still, released = play(game, "? *3 ? -Left *1 ?")
    assert held == still != released


def test_a_game_may_load_sdl_itself(painter, host):
    game = host(sys.executable, "-S", "-c", LOADS_SDL, options=["--sdl"])
    assert [pixels(game, script) for script in ("+Left *1", "-Left *1")] == [RED, BLACK]


def test_a_mask_hides_a_change(painter):
    before, after = play(painter("surface", "--mask=99x1+0+0"), "? +Left *1 ?")
    assert before == after


def test_events_and_polled_state_agree(painter):
    game = painter("surface", "--field=seen")
    keyboard = seen(game, "+A -A +Shift +B +Left *1")
    assert keyboard | dict(keys_down=4, keys_up=1, typed="aB", left_held=1, shifted=1) == keyboard
    mouse = seen(game, "MouseX=7 MouseY=2 *1 MouseX=5 +MouseRight +WheelDown *1")
    assert mouse | dict(event_x=5, polled_x=5, polled_y=2, motion=9, buttons=4, wheel=-1) == mouse
    assert mouse["focused"] and mouse["trigger"] == 0
    pad = seen(game, "+PadStart -PadStart PadLeftX=-20000 PadRightTrigger=32767 *1")
    assert pad["pad_presses"] == 1 and pad["pad_x"] == -20000 and pad["trigger"] > 32000
    assert game.end("Alt+F4")[0] == 7


def test_frames_timers_and_audio_keep_virtual_time(painter):
    game = painter("renderer", "--field=seen")
    before, after = seen(game, "*2x1000"), seen(game, "*3600x1000")
    passed = {name: after[name] - before[name] for name in ("ms", "alarms", "buffers")}
    assert passed == pytest.approx({"ms": 3_600_000, "alarms": 36_000, "buffers": 72_000}, rel=1e-4)


@pytest.mark.parametrize("way", ["waits", "dozes", "spins"])
def test_a_game_that_draws_nothing_still_has_ticks(painter, way):
    assert seen(painter(way, "--field=seen"), "*5 +Left *1")["left_held"] == 1


def test_a_film_has_each_tick_of_an_unattended_game(painter, run_host, guests, tmp_path):
    film = tmp_path / "film"
    options = "--sdl", "--unattended", "--ticks=60", f"--film={film}", "--field=seen.alarms"
    assert run_host(*options, "--clock=seen.alarms", guests / "painter", "surface").returncode == 0
    (began, first, _), *_, (ended, last, _) = map(json.loads, film.read_text().splitlines())
    assert ended - began == pytest.approx(1000, abs=2)
    assert [(tick["step"], tick["turn"]) for tick in (first, last)] == [(0, 0), (60, 10)]


def test_a_field_that_is_not_there_is_refused(painter, run_host, guests):
    done = run_host("--sdl", "--field=unseen", guests / "painter", "surface")
    assert done.returncode == 125 and "no variable 'unseen'" in done.stderr


def test_a_frames_hash_covers_every_colour_and_nothing_else(run_host, guests, tmp_path):
    support.make("sdl-checked")
    done = run_host("--sdl", "--unattended", f"--film={tmp_path}/film", guests / "mosaic")
    assert done.returncode == 0, done.stderr
    hashes = [json.loads(line)[2] for line in (tmp_path / "film").read_text().splitlines()]
    black, unused_byte_set, first_pixel_set, last_pixel_set = hashes
    assert black == unused_byte_set
    assert len({black, first_pixel_set, last_pixel_set}) == 3
