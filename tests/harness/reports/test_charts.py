"""The numbers behind the page's charts."""

import pytest

from doubletake.reports import charts


def test_batches_that_arrive_together_make_no_spike():
    bursts = [(second + late, 500) for second in range(1, 9) for late in (0.0, 0.0)]
    pace = charts.throughput(bursts)
    assert sum(pace.rates) * pace.seconds / len(pace.rates) == pytest.approx(8000)
    assert pace.rates == pytest.approx([1000] * 8)


def test_a_wide_trail_is_merged_and_loses_no_sighting():
    trail = charts.trail({(x, -x // 2): 3 for x in range(-500, 500)})
    assert trail.rows < trail.columns <= charts.MAX_SQUARES_ACROSS
    assert sum(count for _, _, count, _ in trail.squares) == 3000
    assert (trail.left, trail.size) == (-4000, 112)


@pytest.mark.parametrize(
    "seconds, words", [(4.14, "4.1 s"), (59.97, "1 min 0 s"), (28800, "8 h 0 min")]
)
def test_durations(seconds, words):
    assert charts.duration(seconds) == words
