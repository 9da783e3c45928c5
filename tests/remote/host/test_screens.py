"""What the game prints becomes cells, colours and checkpoints."""

import pytest


def test_it_speaks_the_protocol(butler):
    client = butler("print=hi", options=["--size", "4x2"]).client
    hello = client.ask("hello")
    assert {"screen", "script", "checkpoint", "snapshot", "marks"} <= {*hello["capabilities"]}
    assert "".join(client.ask(code="A")["cells"]) == "hi      "


def test_line_drawing_and_wide_characters(butler):
    game = butler("print=\033(0lqk\033(B", "print=é界@")
    assert game.press("A") == "┌─┐"
    assert game.press("B") == "é界 @"  # The wide one takes two cells.


def test_colours(butler):
    game = butler("print=a\033[38;5;196mb\033[48;2;1;2;3mc\033[7md")
    game.press("A")
    screen = game.ask("screen")
    assert screen["fg"][:4] == [0xC0C0C0, 0xFF0000, 0xFF0000, 0x010203]
    assert screen["bg"][:4] == [0, 0, 0x010203, 0xFF0000]


def test_a_scene_leaves_out_digits_and_messages(butler):
    rows = [
        "#.@.#  Gold: 10",
        "#.@.#  You feel ill. 7",
        "#..@#  Gold: 10",
        "\033[31m#.@.#  Gold: 10",
    ]
    game = butler(*(f"print={row}\n" for row in rows))
    found = game.ask("play", keys=["A ? B ? C ? D ?"])["checkpoints"]
    first, reworded, moved, red = (checkpoint for _, checkpoint in found)
    assert first["scene"] == reworded["scene"] != moved["scene"]
    assert first["digest"]["text"] == red["digest"]["text"] != reworded["digest"]["text"]
    assert first["digest"]["colours"] != red["digest"]["colours"]


def test_a_mask_hides_cells_from_checkpoints_alone(butler):
    game = butler("print=a12b", "print=a34b", "print=a34c", options=["--mask", "2x1+1+0"])
    (_, a), (_, b), (_, c) = game.ask("play", keys=["A ? B ? C ?"])["checkpoints"]
    assert a["digest"]["text"] == b["digest"]["text"] != c["digest"]["text"]
    assert game.rows()[0] == "a34c"


@pytest.mark.parametrize(
    "output, row",
    [
        ("a\033[3bc", "aaaac"),
        ("\033[9bok", "ok"),
        ("\033[" + "1;" * 40 + "mok", "ok"),
        ("a\033[" + "9" * 30 + "Dok", "ok"),
        ("\x89o\x89·k", "o·k"),
        ("\033]0;title\ao\033]2;more\033\\k", "ok"),
    ],
    ids=["a repeat", "a repeat of nothing", "too many parameters", "a huge number", "C1", "titles"],
)
def test_no_control_sequence_upsets_the_host(butler, output, row):
    assert butler(f"print={output}").press("A") == row
