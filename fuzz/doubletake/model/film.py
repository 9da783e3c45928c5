"""A film: what the host saw after each tick of a game. Aligns a live game's with its playback's.

The two do not run in step: a live game has menus, pauses and frames of any length.
"""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from typing import Hashable, NamedTuple, Sequence

from .observation import Checkpoint, differing_sections, digest_of, number_in

# With no clock, the runs have parted if this many last ticks are nowhere in the playback.
LOST_TICKS = 30
# So that the last input counts too, a live game runs on for this many, with nothing held.
IDLE_TICKS = LOST_TICKS + 10


class Take(NamedTuple):
    ms: int  # Of virtual time.
    checkpoint: Checkpoint
    frame: str = ""  # The hash of its pixels.


Film = Sequence[Take]


@dataclass(frozen=True)
class Parting:
    tick: int  # Of the live game: the first that the playback does not bring back.
    words: str


def _times(film: Film) -> list[tuple[int, int]]:
    """For each tick, how often the game's clock has started again, and what it shows."""
    times = [(0, 0)]
    for take in film:
        (restarts, before), now = times[-1], number_in(take.checkpoint, "turn") or 0
        times.append((restarts + (now < before), now))
    return times[1:]


class Alignment:
    def __init__(self, live: Film, playback: Film) -> None:
        self._live, self._playback = live, playback
        self.by_clock = len({*_times(live)}) > 1
        places: defaultdict[Hashable, list[int]] = defaultdict(list)
        for tick, key in enumerate(self._keys(playback)):
            places[key].append(tick)
        # For each live tick, the playback's tick that has its clock, or else its looks.
        self._matches: list[int | None] = []
        latest = 0
        for ticks in map(places.get, self._keys(live)):
            if ticks:
                onward = 0 if self.by_clock else bisect_left(ticks, latest)
                latest = ticks[min(onward, len(ticks) - 1)]
            self._matches.append(latest if ticks else None)

    def _keys(self, film: Film) -> Sequence[Hashable]:
        if self.by_clock:
            return _times(film)
        return [digest_of(take.checkpoint) for take in film]

    def twin(self, tick: int) -> int:
        """The playback's tick for a live one. Past the last match, they are taken to keep pace."""
        for earlier in range(min(tick, len(self._live) - 1), -1, -1):
            if (match := self._matches[earlier]) is not None:
                return min(match + tick - earlier, len(self._playback) - 1)
        return min(tick, len(self._playback) - 1)

    def parting(self) -> Parting | None:
        return self._parting_by_clock() if self.by_clock else self._parting_by_looks()

    def _parting_by_clock(self) -> Parting | None:
        times, end = _times(self._live), _times(self._playback)[-1]
        for tick, match in enumerate(self._matches):
            if not times[tick][1] or (tick and times[tick] == times[tick - 1]):
                continue  # No game has begun, or no rule has run since the last frame.
            if match is not None:
                pair = self._live[tick].checkpoint, self._playback[match].checkpoint
                if sections := differing_sections(*pair):
                    return Parting(tick, f"the playback differs in {', '.join(sections)}")
            elif times[tick] > end and tick < len(times) - LOST_TICKS:
                return Parting(tick, "the playback ends before the live game did")
        return None

    def _parting_by_looks(self) -> Parting | None:
        matched = [tick for tick, match in enumerate(self._matches) if match is not None]
        lost = matched[-1] + 1 if matched else 0
        if len(self._live) - lost < LOST_TICKS:
            return None
        return Parting(lost, "from here on, the playback shows nothing that the live game did")
