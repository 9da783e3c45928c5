"""Which cells of two screens are marked."""

from random import Random

import pytest

from doubletake.model.bug import Screenshot
from doubletake.model.difference import Difference
from doubletake.model.moment import START
from doubletake.reports import screens

GREY, RED = 0x808080, 0xFF0000
IN_STATE = [Difference("hp", "1", "2")]
WORLD = ["".join(Random(y).choices("....#%", k=60)) for y in range(40)]


def view(left, top, things=None, hp=5):
    """A map of 20 by 10 cells, with a panel beside it."""
    things = {(30, 20): "@", **(things or {})}
    rows = (
        "".join(things.get((x, y), WORLD[y][x]) for x in range(left, left + 20))
        for y in range(top, top + 10)
    )
    return [[(f"{row}|hp {hp if y == 1 else y}", GREY, 0)] for y, row in enumerate(rows)]


def compare(a, b, differences=IN_STATE):
    return screens.compare(Screenshot(START, "", 0, a, b, differences, (10, 5)), ())


@pytest.mark.parametrize(
    "row, marked, words",
    [
        ([("." * 19, GREY, 0), ("#", GREY, 0)], [19], "differ in 1 cell."),
        ([(".", RED, 0), ("." * 19, GREY, 0)], [0], "differ in 1 cell."),
        ([("." * 20, RED, 0)], [], "differ in colour alone."),
        ([("#" + "." * 19, RED, 0)], [0], "differ in 1 cell."),
        ([(".", GREY + 9, 0), ("." * 19, GREY, 0)], [], "agree: the difference is off screen."),
        ([("." * 21, GREY, 0)], [], "are of different sizes."),
    ],
)
def test_which_cells_are_marked(row, marked, words):
    found = compare([[("." * 20, GREY, 0)]], [row])
    assert ([x for (x, _), _ in found.marked], found.words) == (marked, f"The screens {words}")


@pytest.mark.parametrize("left, top", [(21, 15), (20, 13), (17, 18)])
def test_a_camera_that_moved_is_no_difference(left, top):
    found = compare(view(20, 15), view(left, top))
    assert (found.marked, found.shift, found.off_screen) == ((), (20 - left, 15 - top), True)


def test_what_differs_under_a_moved_camera_is_marked_where_each_run_shows_it():
    found = compare(view(20, 15), view(22, 16, {(33, 21): "D"}, hp=4))
    assert sorted(found.marked) == [((13, 6), (11, 5)), ((24, 1), (24, 1))]
    assert "2 cells. The cameras are 2 columns and 1 row apart" in found.words


def test_a_player_who_stands_elsewhere_is_marked_though_the_camera_follows():
    found = compare(view(20, 15), view(21, 15, {(30, 20): WORLD[20][30], (31, 20): "@"}))
    assert [ours for ours, _ in found.marked] == [(10, 5), (11, 5)]


def test_a_moved_camera_is_the_finding_where_only_screens_are_compared():
    found = compare(view(20, 15), view(21, 15), [Difference("screen[0]", "a", "b")])
    assert len(found.marked) > 50 and not found.off_screen
