"""A live game against its playback: what is a desync, and what only looks like one."""

import pytest

from doubletake.model.alignment import Alignment, Tolerance
from doubletake.model.capture import LOST_TICKS, Capture

LONG = 2 * LOST_TICKS


def by_looks(*stretches):
    return [Capture(0, {"digest": {"screen": look}}) for stretch in stretches for look in stretch]


def by_clock(clocks, cheat_from=None):
    ammo = (50 if cheat_from is None or n < cheat_from else 300 for n in range(len(clocks)))
    return [Capture(0, {"turn": turn, "digest": {"ammo": a}}) for turn, a in zip(clocks, ammo)]


def parts_at(live, playback):
    difference = Alignment(live, playback).first_difference()
    return difference and difference.index


@pytest.mark.parametrize(
    "live, tick",
    [
        (by_looks(range(100)), None),
        (by_looks(["title"] * LONG, range(50), ["pause"] * LONG, range(50, 100, 3)), None),
        (by_looks(range(90), ["message"] * (LOST_TICKS - 1)), None),
        (by_looks(range(20), range(-LONG, 0)), 20),
        (by_looks(range(100 + LONG)), 100),
        (by_looks(range(-LONG, 0)), 0),
    ],
)
def test_with_no_clock_runs_part_when_they_never_look_alike_again(live, tick):
    assert parts_at(live, by_looks(range(100))) == tick


def test_a_clock_aligns_pauses_slow_frames_and_new_levels():
    playback = [*range(10), *range(100)]
    live = [0, 0, 1, 2, 2, 2, 5, 9, 0, 3, 6, 6, 7, 99]
    assert parts_at(by_clock(live), by_clock(playback)) is None
    assert parts_at(by_clock(live, cheat_from=11), by_clock(playback)) == 12
    assert Alignment(by_clock(live), by_clock(playback)).matching(12) == 17


def test_a_playback_that_ends_early_has_parted():
    assert parts_at(by_clock(range(100)), by_clock(range(40))) == 40


def test_a_clock_that_stands_still_excuses_nothing():
    assert parts_at(by_clock([0] * 100, cheat_from=10), by_clock([0] * 100)) == 10


@pytest.mark.parametrize("overlays, tick", [(False, 40), (True, None)])
def test_a_stretch_that_heals_counts_unless_the_bot_may_have_opened_a_map(overlays, tick):
    live = by_looks(range(40), range(-LONG, 0), range(100, 200))
    difference = Alignment(
        live, by_looks(range(200)), Tolerance(overlays=overlays)
    ).first_difference()
    assert (difference and difference.index) == tick


def test_a_shared_last_screen_clears_nothing():
    live, playback = (by_looks(range(n, n + 100), ["game over"] * LONG) for n in (0, 500))
    assert Alignment(live, playback, Tolerance(overlays=True)).first_difference().index == 0


def test_a_playback_of_the_last_game_alone_is_neither_a_desync_nor_whole():
    live = by_clock([*range(50), *range(80)], cheat_from=50)
    alignment = Alignment(live, by_clock(range(80), cheat_from=0))
    assert (
        not alignment.first_difference() and alignment.is_of_later_game and not alignment.is_whole
    )
