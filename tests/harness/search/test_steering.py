"""A place along a heading is found, though no move foretells which way it goes."""

import cmath
from random import Random

import pytest

from doubletake.model.game import Game
from doubletake.model.observation import CHANGED
from doubletake.model.target import Hints, KeyMap, Target
from doubletake.search.action_values import Prompt
from doubletake.search.controls import ControlMover
from doubletake.search.corpus import Area, Entry, Stage
from doubletake.search.numbers import ROWS, Knowledge, Numbers
from doubletake.search.routes import Route

NAMES = "bird.x", "bird.y", "car.x", "car.y", "car.heading"


def axes_after_driving(seed, is_steered):
    """The bird glides as the car does, but whatever is held."""
    rng, keys = Random(seed), KeyMap(hold=("Up", "Down", "Left", "Right"))
    mover = ControlMover(Game(Target(keys=keys)), rng)
    numbers = Numbers(Knowledge(), Hints(), real_time=True, surveys=True)
    numbers.begin_burst([0, 0, 0, 0, *(part for name in NAMES for part in (name, 0))])
    car = bird = 0j
    heading = course = 0.0
    for _ in range(24):
        mover.goes_to_and_fro, held = numbers.tests_heading, {"Up": int(not is_steered)}
        mover.begin_burst()
        for move in mover.plan(Prompt(0, False, False), (), True, 30):
            changes, ticks = move.steps[0].changes, move.steps[0].ticks
            held |= {change.control: change.value for change in changes if is_steered}
            heading += 0.06 * ticks * (held.get("Left", 0) - held.get("Right", 0))
            car += cmath.rect(ticks * (held["Up"] - held.get("Down", 0)), heading)
            course += rng.gauss(0, 0.5)
            bird += cmath.rect(ticks, course)
            values = bird.real, bird.imag, car.real, car.imag, heading
            numbers.read(move.name, [CHANGED, 0, 0, 0, *sum(enumerate(values), ())])
        numbers.finish_survey()
    return [axis.name for axis in numbers.known.axes]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_car_is_told_from_a_bird(seed):
    assert axes_after_driving(seed, is_steered=True) == ["car.x", "car.y"]


def test_nothing_is_a_place_if_the_steering_does_nothing():
    assert not axes_after_driving(1, is_steered=False)


def test_a_stage_goes_on_towards_the_places_that_only_its_map_has():
    room = [x * ROWS + y for x in range(9) for y in range(9)]
    stage, rng = Stage(places={place: Entry(Route()) for place in room}), Random(1)
    picks = [stage.place_of(stage.pick_at_edge(rng, {*room, 9 * ROWS + 4})) for _ in range(500)]
    assert max(room, key=picks.count) == 8 * ROWS + 4


def test_what_took_longest_to_find_has_the_first_claim_in_real_time():
    area = Area()
    for name, effort in (("message", 5), ("key", 900)):
        area.add(Stage(name, effort=effort))
    assert area.claim_of("key", real_time=True) > 10 * area.claim_of("message", real_time=True)
