"""docs/protocol.md, as libdoubletake speaks it."""

import json
import random

import jsonschema
import pytest


def state(client, **lane):
    return client.ask("dump", **lane)["state"]


def test_a_plain_key_is_answered_with_the_screen_after_it(toy):
    reply = toy.ask(code="Right", alt=False, ctrl=False, shift=False)
    assert reply == {"width": 3, "height": 2, "cells": list("·@····")}
    assert toy.ask("screen") == {**reply, "fg": [0, 0xFFFFFF, 0, 0, 0, 0]}


def test_every_code_is_a_distinct_key(toy):
    names = [chr(letter) for letter in range(ord("A"), ord("Z") + 1) if chr(letter) != "Q"]
    names += [f"{run}{digit}" for run in ("D", "NumPad") for digit in range(10)]
    names += [f"F{number}" for number in range(1, 13)]
    names += "Up Down Left Right Enter Space Esc QuestionMark Tab Backspace Comma Period".split()
    names += (
        "Slash Semicolon Quote Minus Equal BracketLeft BracketRight Backslash Backquote".split()
    )
    reply = toy.ask("play", keys=[" ".join(f"{name} ?" for name in names)])
    assert len({point["digest"]["key"] for _, point in reply["checkpoints"]}) == len(names)


def test_a_key_carries_its_modifiers_and_terminal_character(toy):
    for word, character, modifiers in [
        ("H", "h", 0b000),
        ("Shift+H", "H", 0b001),
        ("Ctrl+A", "\x01", 0b100),
        ("Shift+Alt+D1", "!", 0b011),
        ("NumPad7", "7", 0b000),
        ("Period", ".", 0b000),
        ("Shift+Period", ">", 0b001),
        ("Shift+Backquote", "~", 0b001),
        ("Enter", "\n", 0b000),
    ]:
        toy.ask("play", keys=[word])
        key = state(toy)["key"]
        assert (chr(key["character"]), key["ctrl_alt_shift"]) == (character, modifiers)
    toy.ask(code="B", ctrl=True, shift=True)
    assert state(toy)["key"]["ctrl_alt_shift"] == 0b101


def test_timing_reaches_the_game_only_when_given(toy):
    for request, timing in [
        (dict(code="E", frames=0, ms=250), (0, 250)),
        (dict(code="E"), (-1, -1)),
        (dict(code="E", frames=5), (5, 16)),
        (dict(op="play", keys=["E@3x17"]), (3, 17)),
    ]:
        toy.ask(**request)
        key = state(toy)["key"]
        assert (key["frames"], key["ms"]) == timing


def test_hello_lists_capabilities_lanes_and_marks(toy):
    everything = (
        "screen reset timing window view checkpoint dump trace save load marks script lanes"
        " snapshot"
    )
    assert toy.ask("hello") == {
        "protocol": 1,
        "game": "toy",
        "capabilities": everything.split(),
        "watch": True,
        "lanes": 64,
        "snapshots": 2,
        "marks": [
            {"name": "east", "count": 3, "climbs": True},
            {"name": "ending", "count": 2, "labels": ["none", "dead"]},
        ],
    }


def test_a_snapshot_is_restored_any_number_of_times(toy):
    toy.ask("play", keys=["Right"])
    toy.ask("snapshot", slot=1)
    for _ in range(2):
        toy.ask("play", keys=["Down X"])
        assert "nothing is left" in toy.ask("snapshot", slot=0)["error"]
        toy.ask("restore", slot=1)
        assert toy.ask("checkpoint")["player"] == [1, 0]
    assert "slot 0 is empty" in toy.ask("restore", slot=0)["error"]
    assert "'slot'" in toy.ask("snapshot", slot=2)["error"]


def test_scripts_go_to_successive_lanes_and_draw_nothing(toy):
    for lane in (2, 4):
        assert toy.ask("reset", seed="1", lane=lane) == {}
    reply = toy.ask("play", lane=2, keys=["? Right  Right ?", "", "Down X ?"], view=1)
    assert reply["views"] == ["····@····", "", ""]
    points = [(script, point["step"], point["player"]) for script, point in reply["checkpoints"]]
    assert points == [(0, 0, [0, 0]), (0, 2, [2, 0]), (2, 2, [0, 1])]
    assert toy.ask("checkpoint", lane=4) == reply["checkpoints"][-1][1]
    assert toy.ask("checkpoint")["step"] == 0
    assert state(toy, lane=2)["frames_drawn"] == 0
    assert toy.ask("play", keys=["Up"]) == {}


def test_a_script_may_end_with_its_screen_as_one_string(toy):
    toy.ask("reset", seed="1", lane=2)
    assert toy.ask("hello")["watch"] is True
    reply = toy.ask("play", keys=["Right Right", "", "Down"], screens=True)
    size = {"width": 3, "height": 2}
    assert reply == {
        "screens": [[0, {**size, "cells": "··@···"}], [2, {**size, "cells": "···@··"}]]
    }
    assert state(toy)["frames_drawn"] == 1


def test_a_watched_script_is_drawn_after_every_key_and_sends_only_the_last(toy):
    reply = toy.ask("play", keys=["Right Right Left"], screens=True, view=0, watch=True)
    assert reply["views"] == ["@"] and [s["cells"] for _, s in reply["screens"]] == ["·@····"]
    assert state(toy)["frames_drawn"] == 3


def test_marks_are_clamped_and_reported_when_they_change(toy):
    reply = toy.ask("play", keys=["Left Right Right Up Right Right"], marks=True)
    assert reply == {"marks": [[0, 1, [0, 0]], [0, 3, [1, 0]], [0, 5, [2, 0]]]}
    assert toy.ask("play", keys=["Up"], marks=True) == {}
    assert toy.ask("marks") == {"marks": [2, 0]}
    for _ in range(2):  # each new game reports its first values
        toy.ask("reset", seed="0")
        assert toy.ask("play", keys=["Up"], marks=True) == {"marks": [[0, 1, [0, 0]]]}


def test_each_lane_traces_its_own_draws_exactly(toy):
    toy.ask("reset", seed=str(2**64 - 3), lane=1)
    toy.ask("play", keys=["R", "R"])
    assert toy.ask("trace", lane=1) == {"draws": []}
    toy.ask("play", keys=["R R", "R"])
    (draw,) = toy.ask("trace", lane=1)["draws"]
    assert (draw["function"], draw["value"]) == ("toy_press", str(2**64 - 1))
    assert toy.ask("trace", lane=1) == toy.ask("trace") == {"draws": []}


def test_a_trace_keeps_the_first_20000_draws(toy):
    toy.ask("trace")
    toy.ask("play", keys=["R " * 20_005])
    draws = toy.raw(b'{"op":"trace"}')["draws"]
    assert [draw["value"] for draw in draws] == [str(n) for n in range(1, 20_001)]


def test_window_changes_only_the_fields_given(toy):
    assert toy.ask("window", width=5, draw=True) == toy.ask("window", height=4) == {}
    screen = toy.ask("screen")
    assert (screen["width"], screen["height"], state(toy)["draw"]) == (5, 4, 1)
    assert len(toy.ask("view", radius=64)["view"]) == 129 * 129


def test_save_and_load_reach_the_game_and_relay_its_errors(toy):
    assert toy.ask("save", path="slot") == {}
    toy.ask(code="Down")
    assert toy.ask("load", path='é\n"') == {"error": 'cannot read é\n"'}
    assert toy.ask("load", path="slot") == {}
    assert toy.ask("checkpoint")["player"] == [0, 0]


def test_a_game_that_quits_in_mid_script_says_where(toy):
    reply = toy.ask("play", keys=["Up Q ? Up ?"], view=0)
    assert (reply["stopped"], reply["views"], len(reply["checkpoints"])) == ([0, 2], [""], 1)
    assert toy.process.wait(20) == 0


BAD_BYTES = [
    ([b""], "empty"),
    ([b"junk"], "not valid JSON"),
    ([b"\xff\xfe{\x00"], "control character"),
    ([b'{"code":"Up"}', b"more", b""], "several frames"),
    ([b'{"code":"Up"}' + b" " * (16 << 20)], "16 MiB"),
    ([b"[" * 100_000], "deep"),
    ([b"[" + b"0," * 100_000 + b"0]"], "values"),
    ([b'{"code":"Up"} x'], "not valid JSON at byte 14"),
    ([b'{"code":"Up"}{"code":"Up"}'], "not valid JSON"),
    ([b'{"code":"Up"}\x00'], "control character"),
    ([b'{"code":"Up\x00x"}'], "control character"),
    ([rb'{"code":"Up\u0000x"}'], "u0000"),
    ([rb'{"code\u0000x":"Up"}'], "u0000"),
    ([rb'{"code":"Up\uZZZZ"}'], "escape"),
    ([b'{"code":"Up'], "not valid JSON"),
    ([b'{"code":"\xff\xc3"}'], "unknown key"),
    ([b'{"code":"' + "é".encode() * 99 + b'"}'], "unknown key"),
    ([b'{"code":"Up","code":"Down"}'], "twice"),
    ([b'{"code":"Up","frames":1e999}'], "whole number"),
    ([b'["Up"]'], "not an object"),
]
MALFORMED = [
    ({}, "'code'"),
    *(({"code": code}, "unknown key") for code in ("up", "F0", "F13", "F01", "D10", "1", "Alt+A")),
    ({"code": 5}, "string"),
    ({"code": "Up", "shift": 1}, "true or false"),
    ({"code": "Up", "shfit": True}, "unknown field 'shfit'"),
    ({"code": "Up", "frames": 1.5}, "whole number"),
    ({"code": "Up", "ms": -1}, "whole number"),
    ({"op": "fly"}, "unknown op 'fly'"),
    ({"op": None, "code": "Up"}, "string"),
    *(({"op": "reset", "seed": seed}, "decimal string") for seed in (7, "", "-1", " 1", "0x1")),
    ({"op": "window", "width": 5, "height": 0}, "from 1 to 1000"),
    ({"op": "view", "radius": 65}, "from 0 to 64"),
    ({"op": "save"}, "'path'"),
    ({"op": "play", "keys": "Up"}, "list of scripts"),
    ({"op": "play", "keys": ["Up", 1]}, "list of scripts"),
    ({"op": "play", "keys": ["Up Up Sideways"]}, "unknown key 'Sideways'"),
    *(({"op": "play", "keys": [f"Up E@{t}"]}, "bad timing") for t in ("", "3", "3x", "x1", "-1x1")),
]
IMPOSSIBLE = [
    ({"op": "reset", "seed": str(2**64)}, "decimal string"),
    ({"op": "reset", "seed": "1", "lane": 1, "record": "here"}, "cannot record"),
    ({"op": "dump", "lane": 1}, "not open"),
    ({"op": "dump", "lane": 64}, "from 0 to 63"),
    ({"op": "play", "keys": ["Up", "Up"]}, "not open"),
    ({"op": "play", "keys": ["Up"] + [""] * 64}, "more scripts than lanes"),
    ({"op": "play", "keys": ["Up E@100001x1"]}, "bad timing"),
]


def test_a_bad_request_gets_an_error_and_changes_nothing(toy):
    toy.ask(code="Right")
    before = toy.ask("checkpoint")
    encoded = [([json.dumps(request).encode()], cause) for request, cause in MALFORMED + IMPOSSIBLE]
    for frames, cause in BAD_BYTES + encoded:
        assert cause in toy.raw(*frames)["error"], frames[0][:80]
        assert toy.ask("checkpoint") == before


def test_the_schema_refuses_what_the_library_calls_malformed(conforms):
    for request, _ in MALFORMED:
        with pytest.raises(jsonschema.ValidationError):
            conforms(request, "request")


def test_any_spelling_of_good_json_is_accepted(toy):
    for request in [
        b'\xef\xbb\xbf{\r\n\t"code" : "Right"\r\n}\r\n',
        rb'{"shift":false,"code":"R\u0069ght","frames":1.0}',
        b'{"code":"Right"}'.ljust(16 << 20),
    ]:
        assert "cells" in toy.raw(request)
    assert toy.ask("checkpoint")["player"] == [3, 0]


def test_a_script_plays_as_its_keys_would_one_by_one(toy):
    rng = random.Random(1)
    keys = rng.choices(["Up", "Down", "Left", "Right", "R"], k=200)
    for key in keys:
        toy.raw(json.dumps({"code": key}).encode())
    toy.ask("reset", seed="0", lane=1)
    toy.ask("play", keys=[" ".join(keys)], lane=1)
    assert state(toy, lane=1) == {**state(toy), "frames_drawn": 0}
    assert toy.ask("checkpoint")["player"] == toy.ask("checkpoint", lane=1)["player"]


def test_a_game_that_only_hands_over_its_screen_gets_scripts(launch, toy_program):
    game = launch(toy_program, "bare")
    assert game.ask("hello")["capabilities"] == ["screen", "script"]
    assert game.ask("play", keys=["A B C"]) == {}
    for request, capability in [
        (dict(op="dump"), "dump"),
        (dict(code="A", frames=1), "timing"),
        (dict(op="play", keys=["A A@1x1"]), "timing"),
        (dict(op="play", keys=["A ?"]), "checkpoint"),
        (dict(op="play", keys=["A"], view=1), "view"),
        (dict(op="play", keys=["A"], marks=True), "marks"),
    ]:
        assert f"lacks the capability '{capability}'" in game.ask(**request)["error"]
    assert game.ask(code="A")["cells"] == ["4"]
    assert game.ask(code="Q")["cells"] == list("bye")


def test_a_screen_handed_over_is_renewed_after_a_reset(launch, toy_program):
    game = launch(toy_program, "own-loop")
    game.ask("reset", seed="7")
    assert game.ask("screen")["cells"] == ["7"]


def test_a_game_may_supply_its_own_json(launch, toy_program):
    game = launch(toy_program, "own-json")
    checkpoint = {"digest": {"all": "c0ffee00"}}
    assert game.ask("checkpoint") == checkpoint
    assert game.ask("play", keys=["Up ?"]) == {"checkpoints": [[0, checkpoint]]}
    assert game.ask("dump") == {"error": "the game could not make its dump"}
