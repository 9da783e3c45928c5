"""The numbers behind the page's charts and marks."""

import pytest

from doubletake.model.bug import Screenshot
from doubletake.model.moment import START
from doubletake.reports import charts, slider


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


@pytest.mark.parametrize(
    "row, marked, caption",
    [
        ([("." * 19, 1, 0), ("#", 1, 0)], [(19, 0)], "The screens differ in 1 cell."),
        ([(".", 2, 0), ("." * 19, 1, 0)], [(0, 0)], "The screens differ in 1 cell."),
        ([("." * 20, 2, 0)], [], "The screens differ in colour alone."),
        ([("#" + "." * 19, 2, 0)], [(0, 0)], "The screens differ in 1 cell."),
        ([("." * 21, 1, 0)], [], "The screens are of different sizes."),
    ],
)
def test_which_cells_are_marked(row, marked, caption):
    shot = Screenshot(START, "the start", 0, [[("." * 20, 1, 0)]], [row], [])
    assert slider.compare(shot, ()) == (marked, caption)
