"""Finds the first moment at which the whole state differs, and what differs there."""

import dataclasses
import functools
import itertools

from ..model.difference import Difference, differences
from ..model.divergence import Divergence, Inspection
from ..model.moment import Moment
from ..model.observation import state_of
from .inspector import Inspector

MAX_DIFFERENCES = 5000  # A bound on memory, chosen by judgement. Reports show a few dozen.


def compare(a: Inspection, b: Inspection) -> list[Difference]:
    """Returns the fields in which the dumps differ, or else those in which the checkpoints do."""
    found: list[Difference] = []
    if a.state is not None and b.state is not None:
        found = list(itertools.islice(differences(a.state, b.state), MAX_DIFFERENCES))
    if not found and a.checkpoint and b.checkpoint:
        found = list(differences(state_of(a.checkpoint), state_of(b.checkpoint)))
    return found


class Locator(Inspector):
    """Compares the two runs of a trial, and searches for the moment at which they diverge."""

    @functools.cached_property
    def _compared(self) -> dict[Moment, Divergence]:
        return {}

    def at(self, moment: Moment) -> Divergence:
        """Compares the runs at a moment. The result has no fields if they agree."""
        if moment not in self._compared:
            a, b = self.look("a", moment), self.look("b", moment)
            step = moment.at_tick(None)
            has_run_on = moment.tick is None and self.clock_ran_before(moment)
            self._compared[moment] = Divergence(step, a, b, compare(a, b), has_run_on)
        return self._compared[moment]

    def _from_checkpoints(self, seen: Divergence) -> Divergence:
        """Without dumps, the only values at hand are those in the replay command's verdict."""
        if seen.fields or not self.playback:
            return seen
        told = self.playback.details
        pair = seen.a.checkpoint, told.get("last")
        if isinstance(mismatch := told.get("mismatch"), dict):
            pair = mismatch.get("expected"), mismatch.get("actual")
        return dataclasses.replace(seen, fields=list(differences(*pair)) if all(pair) else [])

    def locate(self, noticed: Moment) -> Divergence:
        """Finds the start of the difference that was noticed at a moment. It may be long before."""
        if self.first_difference:  # The host has seen every step or frame, so no search is needed.
            tick = self.first_difference.index if self.game.facts.ticks_are_frames else None
            return self.at(Moment(noticed.steps, tick=tick))
        moments = self.moments
        high = max(i for i, moment in enumerate(moments) if moment <= noticed)
        if not self.game.can("dump") or not self.at(moments[high]).fields:
            return self._from_checkpoints(self.at(moments[high]))
        # It is usually recent, so the search goes back in doubling strides before it bisects.
        stride, low = 1, high - 1
        while low >= 0 and self.at(moments[low]).fields:
            high, stride = low, stride * 2
            low = max(-1, high - stride)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self.at(moments[middle]).fields else (middle, high)
        return self.at(moments[high])

    def lasts(self, moment: Moment) -> bool | None:
        """Whether the runs still differ at the end. It is None if that cannot be told."""
        if moment.steps >= len(self.trial.steps):
            return None
        end = self.at(self.moments[-1])
        comparable = (end.a.checkpoint and end.b.checkpoint) or (end.a.state and end.b.state)
        return bool(end.fields) if comparable else None
