"""Ticks and pixels, as libdoubletake speaks them."""

import base64
import re

import jsonschema
import pytest

import support

SHIFT, MOUSE_X = 306, 368


@pytest.fixture(scope="session")
def ticker_program():
    support.make("remote-toy")
    return support.BUILD / "tests/remote/library/ticker"


@pytest.fixture
def game(launch, ticker_program):
    client = launch(ticker_program)
    yield client
    if client.process.poll() is None:
        client.ask(code="Q")
    assert client.process.communicate(timeout=20) == ("", "")


def after(game, script):
    assert "error" not in game.ask("play", keys=[script])
    return game.ask("dump")["state"]


def each(state, field):
    return [player[field] for player in state["players"]]


def test_hello_counts_the_players(game):
    hello = game.ask("hello")
    assert hello["players"] == 2 and {"ticks", "pixels"} <= set(hello["capabilities"])


def test_a_key_is_held_across_requests_until_let_go(game):
    assert each(after(game, "+Right *3 1:+Right *2"), "x") == [5, 2]
    assert each(after(game, "*1 -Right *4"), "x") == [6, 7]


def test_a_reset_lets_go_of_everything(game):
    after(game, "+Right *1 +Space")
    game.ask("reset", seed="1")
    assert after(game, "*1")["players"][0] == {"x": 0, "taps": 0, "stick": 0}


def test_a_tap_shorter_than_a_tick_is_pressed_but_never_held(game):
    state = after(game, "+Space -Space +Right -Right *3")
    assert (each(state, "taps"), each(state, "x")) == ([1, 0], [0, 0])


def test_changes_come_in_order_with_the_next_tick_and_only_if_they_change_something(game):
    after(game, "+Shift +A +A -B")
    assert after(game, "1:MouseX=-32768 -A *1")["changes"] == [
        [0, SHIFT, 1, 0],
        [0, ord("A"), 1, ord("A")],
        [1, MOUSE_X, -32768, 0],
        [0, ord("A"), 0, 0],
    ]
    assert after(game, "*1")["changes"] == []


def test_an_axis_stays_where_it_was_put(game):
    assert each(after(game, "PadLeftX=5 1:PadLeftX=32767 *1 PadLeftX=-7 *2"), "stick") == [
        -7,
        32767,
    ]


def test_every_documented_control_is_distinct(game):
    page = (support.ROOT / "docs/protocol.md").read_text()
    buttons, axes = (
        re.findall(r"`(\w+)`", re.search(rf"^\| {kind} \|.*", page, re.M)[0])
        for kind in ("Buttons", "Axes")
    )
    words = [f"+{name}" for name in buttons] + [f"{name}=1" for name in axes]
    assert len({after(game, f"{word} *1")["changes"][0][1] for word in words}) == len(words) == 31


def test_a_plain_key_is_held_for_one_tick(game):
    assert game.ask(code="Right")["frame"] == game.ask("screen")["frame"]
    assert each(after(game, "Right Right@3x20"), "x") == [3, 0]
    assert game.ask("checkpoint")["step"] == 8


def test_a_menu_waits_through_ticks_for_a_key(game):
    assert after(game, "M *5 1:+A +Shift *1 +B *1")["menu_key"] == ord("B")


def test_suffixes_look_after_every_tick(game):
    reply = game.ask("play", keys=["# *2? +Right *2x33?# -Right *1 # ?"])
    assert [point["step"] for _, point in reply["checkpoints"]] == [1, 2, 3, 4, 5]
    still, one, two, last = (frame for _, frame in reply["frames"])
    assert len({still, one, two}) == 3 and last == two


def test_a_tick_tells_its_length_and_whether_it_is_watched(game):
    state = after(game, "*10 *3x33#")
    assert (state["watched"], state["ms"]) == (4, 33)


def test_a_change_to_any_pixel_changes_the_hash(game):
    frames = game.ask("play", keys=["# +Right *69#"])["frames"]
    assert len({frame for _, frame in frames}) == 70


def test_pixels_come_whole_and_coarse(game):
    after(game, "+Right *2")
    picture = game.ask("pixels")
    expected = bytearray(70 * 3 * 3)
    expected[6:9] = expected[210:213] = b"\xff\x80\x01"
    assert (picture["width"], picture["height"]) == (70, 3)
    assert base64.b64decode(picture["rgb"], validate=True) == expected
    screen = game.ask("screen")
    assert (screen["width"], screen["height"]) == (32, 24)
    assert screen["bg"][:3] == [0, 0x7F4000, 0] and "".join(screen["cells"][:3]) == " : "


def test_a_game_that_exits_says_after_how_many_ticks(game):
    assert game.ask("play", keys=["*4 +Q *9"])["stopped"] == [0, 5]
    game.process.wait(20)


@pytest.mark.parametrize(
    "word",
    "+ +Nothing +MouseX Left=1 MouseX= MouseX=32768 MouseX=1,2 1: 1:Left".split()
    + "* *x1 *1x *1#? ?? #1".split(),
)
def test_a_bad_word_is_named_and_nothing_runs(game, conforms, word):
    request = {"op": "play", "keys": [f"*1 {word}"]}
    assert f"'{word}'" in game.ask(**request)["error"]
    assert game.ask("checkpoint")["step"] == 0
    if "32768" not in word:
        with pytest.raises(jsonschema.ValidationError):
            conforms(request, "request")


def test_limits_are_named(game):
    assert "no player 2" in game.ask("play", keys=["2:+Left"])["error"]
    assert "100000 ticks" in game.ask("play", keys=["*100001"])["error"]
    assert "split them" in game.ask("play", keys=["*100000?# " * 20])["error"]


@pytest.mark.parametrize("word, lacks", [("+Left", "ticks"), ("*1", "ticks"), ("#", "pixels")])
def test_a_game_of_keys_and_cells_refuses_the_words(toy, word, lacks):
    assert f"'{lacks}'" in toy.ask("play", keys=[word])["error"]


def test_a_prediction_is_undone_with_its_controls(game):
    before = after(game, "+Right *2")
    assert game.ask("rollback", keys="-Right 1:+Right *5") == {}
    assert game.ask("dump")["state"] == before
    assert each(after(game, "*3"), "x") == [5, 0]


def test_ticks_say_whether_they_are_predicted_or_run_again(game):
    after(game, "*1")
    game.ask("rollback", keys="1:+Right *2")
    after(game, "*1")
    game.ask("rollback", keys="*2")
    after(game, "*3")
    assert [tuple(effect.values()) for effect in game.ask("effects")["effects"]] == [
        ("predicted", "1", 2, 0),
        ("predicted", "1", 3, 0),
        ("again", "0", 2, 1),
        ("predicted again", "0", 3, 1),
        ("predicted", "0", 4, 1),
        ("again", "0", 3, 2),
        ("again", "0", 4, 2),
        ("plain", "0", 5, 2),
    ]
    assert game.ask("effects") == {"effects": []}


def test_a_snapshot_may_be_dropped_unused(game):
    after(game, "+K *1")
    assert game.ask("rollback", restore=False) == game.ask("rollback", keys="", restore=False) == {}
    assert "must be a script" in game.ask("rollback", keys=7)["error"]
    assert "load_game_state failed" in game.ask("rollback")["error"]
    assert "must be undone" in game.ask("rollback", keys="*1", restore=False)["error"]
    assert "unknown key" in game.ask("rollback", keys="*1 Sideways")["error"]


def test_a_game_that_quits_in_a_prediction_says_so_and_leaks_nothing(game):
    assert game.ask("rollback", keys="*1 +Q *4") == {"stopped": [0, 2]}
    game.process.wait(20)


def test_a_game_has_a_seat_for_each_player(game):
    assert game.ask("hello")["seats"] == 2
    assert game.ask("seat", player=1) == {} and game.ask("dump")["state"]["seat"] == 1
    assert "'player'" in game.ask("seat", player=2)["error"]
