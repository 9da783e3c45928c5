"""A game's facts follow from its `hello` and its target file, whatever its display is called."""

import pytest

from doubletake.drivers import native, sandbox
from doubletake.drivers.facts import facts_of
from doubletake.model.facts import Evidence, Facts
from doubletake.model.target import State, Target


def test_a_ported_game_in_real_time_counts_its_own_ticks():
    assert facts_of(Target(), {"script", "ticks", "pixels"}) == Facts()


@pytest.mark.parametrize(
    "offered, fields, evidence, by_frames",
    [
        ({"screen"}, (), Evidence.CELLS, False),
        ({"screen"}, ("world",), Evidence.STATE, False),
        ({"ticks", "pixels"}, (), Evidence.PIXELS, True),
        ({"ticks", "pixels"}, ("world",), Evidence.STATE, True),
    ],
)
def test_an_unknown_display_is_known_by_what_it_offers(offered, fields, evidence, by_frames):
    facts = facts_of(Target(host="unheard-of", state=State(fields)), offered)
    assert (facts.evidence, facts.ticks_are_frames) == (evidence, by_frames)
    assert facts.playback_observed and facts.virtual_system


def test_the_sandbox_is_tried_with_the_games_own_host_alone(monkeypatch):
    """Otherwise a game in a window would need the terminal's libraries too."""
    built = []
    monkeypatch.setattr(native, "host", lambda display: built.append(display) or "/bin/true")
    assert not sandbox.is_unconfined(Target(host="unheard-of", bundled=True))
    assert built == ["unheard-of"]
