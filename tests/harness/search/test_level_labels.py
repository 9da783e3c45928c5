"""A label on screen is taken for a level by how it behaves."""

from doubletake.model.observation import CHANGED, CHANGED_WIDELY, PLAYER_AXES
from doubletake.model.target import Hints
from doubletake.search.numbers import Knowledge, Numbers
from doubletake.search.steering import Axis

COLUMN, LABEL = 0, 2  # The indexes of the numbers.


def levels_after(*values, walk):
    """After a long stay in town, the player is put elsewhere once for each value of the label."""
    known = Knowledge(axes=[Axis(name, 1, 5) for name in PLAYER_AXES])
    numbers = Numbers(known, Hints(), real_time=False, surveys=False)
    numbers.begin_burst([0, 0, 0, 0, PLAYER_AXES[0], 0, PLAYER_AXES[1], 0, "feet@23", None])

    def step(column, *label, flags=CHANGED):
        return numbers.read("L", [flags, 0, 0, 0, COLUMN, column, *label])

    numbers.mark_levels([step(count % 2) for count in range(2000)])
    for value in values:
        numbers.begin_burst([0, 0, 0, 0, COLUMN, 0])
        readings = [step(40, LABEL, value, flags=CHANGED | CHANGED_WIDELY)]
        numbers.mark_levels(readings + [step(41 + count) for count in range(walk)])
    return numbers.levels()


def test_a_depth_that_shows_only_below_the_town_and_counts_in_fifties_is_a_level():
    assert levels_after(50, None, 50, walk=20) == ["feet"]
    assert levels_after(50, 100, walk=20) == ["feet"]


def test_a_number_in_a_passing_message_is_no_level():
    assert not levels_after(50, None, 50, None, 100, None, walk=1)
