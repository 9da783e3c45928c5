"""Works out a game's `Facts` from its target file and the capabilities in its `hello`."""

from typing import Collection

from ..model.facts import Evidence, Facts
from ..model.target import Target


def facts_of(target: Target, capabilities: Collection[str] = ()) -> Facts:
    """The host offers only what its display can do, so no display is named here."""
    if not target.host:
        return Facts()
    has_ticks, has_pixels = "ticks" in capabilities, "pixels" in capabilities
    if target.state.fields:
        evidence = Evidence.STATE
    else:
        evidence = Evidence.PIXELS if has_pixels else Evidence.CELLS
    return Facts(
        evidence=evidence,
        ticks_are_frames=has_ticks,
        own_window=has_pixels,
        virtual_system=True,
        playback_observed=True,
        saves_by_keys=True,
        new_game_by_keys=has_ticks,
        unknown_controls=True,
        unmodified=True,
    )
