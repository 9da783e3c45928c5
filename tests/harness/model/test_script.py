"""Steps as text."""

from random import Random

import pytest

from doubletake.model.script import parse, spell
from doubletake.model.step import Change, Hold, Pace, Press

STEPS = [
    Press("Shift+Left"),
    Press("Up", Pace(3, 16)),
    Hold((Change("Space", 1), Change("MouseX", -40, player=1)), ticks=5),
    Hold((Change("Space", 0),), ticks=1, ms=33),
    Hold((), ticks=100),
]


def test_each_kind_of_step_has_its_words():
    assert spell(STEPS) == "Shift+Left Up@3x16 +Space 1:MouseX=-40 *5 -Space *1x33 *100"


@pytest.mark.parametrize("seed", range(20))
def test_any_steps_read_back(seed):
    steps = tuple(Random(seed).choices(STEPS, k=seed))
    assert parse(spell(steps)) == steps


@pytest.mark.parametrize("text", ["Upp", "Up +Space", "Meta+Up"])
def test_what_is_no_step_is_refused(text):
    with pytest.raises(ValueError):
        parse(text)
