"""The classic bot's rules."""

from collections import Counter
from random import Random

import pytest

from doubletake.bots.classic import Classic
from doubletake.model.game import Game
from doubletake.model.observation import Observation
from doubletake.targets import target_file

COMEDOWN = target_file.load(None)


def choices(view):
    """How often the classic bot takes each key on seeing `view` while heading east, in percent."""
    counts = Counter()
    for seed in range(2000):
        bot = Classic(Game(COMEDOWN), Random(seed))
        assert bot.choose(Observation("####@.###")).key == "Right"
        counts[bot.choose(Observation(view.replace(" ", ""))).key] += 1
    return {key: count / 20 for key, count in counts.items()}


def test_classic_takes_food_then_a_dose_before_all_else():
    assert choices("i.. .@. .%.") == {"Down": 100}
    assert choices("I.. .@. ...") == {"NumPad7": 100}


def test_classic_keeps_an_open_direction_three_times_in_four():
    # Its other quarter is shared by both open directions.
    assert choices("### .@. ###") == pytest.approx({"Right": 87.5, "Left": 12.5}, abs=2.5)


def test_classic_turns_45_degrees_when_blocked_or_else_anywhere():
    assert choices("... .@# ...") == pytest.approx({"NumPad9": 50, "NumPad3": 50}, abs=4)
    assert choices("#.# .@# ###") == pytest.approx({"Up": 50, "Left": 50}, abs=4)
