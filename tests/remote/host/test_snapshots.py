"""After a restore, the game goes on as it did from there the first time."""

import random

import pytest

from support import needs_namespaces


def assert_repeats(game, scripts):
    """Returns the screens."""
    assert game.client.ask("snapshot", slot=5) == {}
    at_first = [game.press(script) for script in ("", *scripts)]
    for _ in range(2):
        assert game.client.ask("restore", slot=5) == {}
        assert [game.press(script) for script in ("", *scripts)] == at_first
    return at_first


@pytest.mark.parametrize("launcher", [[], ["sh", "-c", '"$@"; echo over', "sh"]])
def test_memory_time_and_entropy(host, guests, launcher):
    game = host(*launcher, guests / "butler", "count", "entropy", "sleep=99", "time")
    game.press("A")
    assert assert_repeats(game, ["A", "B", "C D"])[:2] == ["1", "2"]


@needs_namespaces
def test_files_and_their_offsets(butler, tmp_path):
    (tmp_path / "old").write_text("xyz")
    (tmp_path / "doomed").write_text("here")
    game = butler(
        *(f"read-on={tmp_path}/old", "write=~/save", "show=~/save"),
        *(f"delete={tmp_path}/doomed", f"show={tmp_path}/doomed"),
        *(f"write={tmp_path}/new", f"show={tmp_path}/new"),
    )
    game.press("B A")
    screens = assert_repeats(game, ["A", "B C", "E", "D E", "G", "F G"])
    assert screens == ["x", "y", "++", "here", "nothing", "nothing", "+"]


def test_a_file_with_no_name(butler):
    game = butler("note=x", "note=y")
    game.press("A")
    assert assert_repeats(game, ["B", "B A"]) == ["x", "xy", "xyyx"]
    game.ask("restore", slot=5)
    assert game.press("A") == "xx"


def test_the_terminals_modes_and_half_a_line(butler):
    game = butler("line")
    game.press("A X Y")
    assert assert_repeats(game, ["Z Enter"])[1] == "xyz"


def test_slots_are_apart_and_can_be_filled_again(butler):
    game = butler("count")
    for slot in (0, 1, 0):
        game.press("A")
        game.ask("snapshot", slot=slot)
    for slot, count in ((1, "3"), (0, "4")):
        game.ask("restore", slot=slot)
        assert game.press("A") == count


def test_a_game_that_has_quit_comes_back(butler):
    game = butler("count", "exit=0")
    game.ask("snapshot", slot=0)
    game.press("A B")
    assert game.ask("marks")["marks"][0] == 1
    game.ask("restore", slot=0)
    assert game.press("A") == "1"


def test_a_game_with_threads_says_so_and_plays_on(butler):
    game = butler("thread", "count")
    game.press("A")
    assert "has threads" in game.ask("snapshot", slot=0)["error"]
    assert game.press("B") == "1"


def test_a_game_that_dies_between_steps_leaves_no_order_for_its_snapshot(butler):
    game = butler("thread", "count")
    game.ask("snapshot", slot=0)
    for _ in range(40):
        game.press("A")
        game.ask("play", keys=["Ctrl+C"])  # Its thread takes the signal at once.
        assert game.ask("restore", slot=0) == {}
        assert game.press("B") == "1"
        game.ask("restore", slot=0)


def test_a_real_game_on_a_timer(host):
    scripts = [" ".join(random.Random(n).choices(["A", "T", "Enter"], k=60)) for n in range(5)]
    screens = assert_repeats(host("atc"), scripts)
    assert len({*screens}) == 6
    same, other = host("atc"), host("atc", seed=2)
    assert same.press(" ".join(scripts)) == screens[-1] != other.press(" ".join(scripts))
