"""The expexperiencer's steering, on views drawn by hand."""

from random import Random

import pytest

from doubletake.bots import square
from doubletake.bots.experience import Experience
from doubletake.bots.pilot import Pilot
from doubletake.bots.slope import Slope
from doubletake.bots.tactics import Tactics
from doubletake.model.keys import COMPASS
from doubletake.model.target import Glyphs, KeyMap, Target

GLYPHS = Glyphs(blocked="▲", food="f")
EAST = 2


def steer(things, attitudes, diagonals=True):
    """The step that a pilot heading east takes. `things` gives a glyph for some offsets."""
    ways = tuple(name if diagonals or 0 in step else "" for name, step in COMPASS.items())
    target = Target(keys=KeyMap(*ways), glyphs=GLYPHS)
    advice = {f"glyph {glyph}": {choice: (99, 0)} for glyph, choice in attitudes.items()}
    tactics = Tactics({**advice, "reach": {"5": (99, 0)}}, GLYPHS, Random(1))
    span = range(-square.RADIUS, square.RADIUS + 1)
    view = "".join({**things, (0, 0): "@"}.get((x, y), "≈") for y in span for x in span)
    return COMPASS[Pilot(target, tactics, Random(1), EAST).steer(view)]


def test_it_holds_its_heading_over_ground_that_it_was_never_told_of():
    assert steer({}, {}) == (1, 0)


def test_it_walks_round_a_wall_to_what_it_wants():
    wall = {(-1, y): "▲" for y in range(-5, 3)}
    assert steer({**wall, (-2, 0): "f"}, {"f": "take"})[1] == 1


def test_without_diagonal_keys_it_does_not_plan_through_a_diagonal_gap():
    wall = {(1 if y > 0 else 2, y): "▲" for y in range(-5, 4)}
    assert steer({**wall, (3, 1): "f"}, {"f": "take"}) in ((1, 0), (1, -1))
    assert steer({**wall, (3, 1): "f"}, {"f": "take"}, diagonals=False) == (0, 1)


@pytest.mark.parametrize("clearance", [1, 2])
def test_a_hunter_lets_its_quarry_make_the_last_step_and_then_strikes(clearance):
    x, y = steer({(clearance + 1, 0): "m"}, {"m": f"hunt {clearance}"})
    assert (x, abs(y)) == (0, 1)
    assert steer({(-1, 1): "m"}, {"m": f"hunt {clearance}"}) == (-1, 1)


def test_it_backs_away_from_a_worse_foe_before_it_strikes_a_lesser_one():
    assert steer({(0, 1): "m", (2, 0): "M"}, {"m": "hunt 1", "M": "hunt 2"})[0] == -1


def test_it_leaves_food_that_lies_beside_something_shunned():
    assert steer({(1, 0): "f", (4, 0): "X"}, {"f": "take", "X": "shun 3"})[0] < 1


def test_walks_do_not_wrap_round_the_edge_of_the_view():
    wall = sum(1 << y * square.SIDE + square.RADIUS + 2 for y in range(square.SIDE))
    passable = square.AROUND[square.RADIUS][square.CENTRE] & ~wall
    assert square.first_steps(square.HORIZON[EAST], passable, sum(square.STEP), True) == 0


@pytest.mark.parametrize("way", range(8))
def test_the_slope_of_a_mark_is_found_from_a_random_walk(way):
    rng, slope, keys = Random(way), Slope(tuple(COMPASS)), []
    east, south = list(COMPASS.values())[way]
    assert slope.way_up(keys) is None
    along = 0
    for _ in range(40):
        key = rng.choice(list(COMPASS))
        for _ in range(9):
            keys.append(key)
            old, along = along, along + COMPASS[key][0] * east + COMPASS[key][1] * south
            slope.note(len(keys), old // 8, along // 8)
    assert slope.way_up(keys) == way


def test_experience_finds_the_one_choice_that_matters_among_noise():
    rng, experience, picks = Random(5), Experience(), []
    for _ in range(300):
        tactics = Tactics(experience.advice(experience), GLYPHS, rng)
        for glyph in "abcdef":
            tactics.attitude(glyph)
        picks.append(tactics.choices["glyph c"] == "shun 3")
        experience.learn(tactics.choices, rng.gauss(2 * picks[-1], 1), {})
    assert sum(picks[-100:]) > 70
