"""Matches the captures of a live game with those of its playback, and finds the first difference.

The two runs do not keep pace, since only the live game has menus, pauses and frames of any length.
So capture 100 of one need not belong with capture 100 of the other. `Alignment` tries three things:

1. If the game has a clock, it pairs captures that have the same value of the clock.
2. Without a clock, it searches each run for the pictures that the other shows.
3. A playback in a terminal may give no more than a last capture. It then compares the two ends.

Throughout, an `index` counts the live game's captures, and an `other` counts the playback's.
"""

import functools
import itertools
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from typing import Hashable, Iterable, Sequence

from .capture import EXIT, LOST_TICKS, OUTPUT, WAIT, Captures
from .observation import differing_sections, digest_of

# Both numbers were chosen by judgement.
# A playback may write in the middle of a turn, when its state is like no live capture. Its output
# is taken to come between turns if it draws a screen of the live game's, or once its state has
# agreed with the live game's for this many turns.
TRUSTED_AFTER = 4
# Where the playback begins to lack the live game's pictures, this many of each run are compared.
LOOK_AHEAD = 4 * LOST_TICKS

ENDS_EARLY = "the playback ends before the live game did"

# One game within a run, in which the clock never falls. It maps each value to its captures.
Round = dict[int, list[int]]


@dataclass(frozen=True)
class FirstDifference:
    index: int  # The first capture of the live game that the playback does not reproduce.
    other: int  # The playback's capture that goes with it.
    words: str


@dataclass(frozen=True)
class Tolerance:
    """What may rightly differ between the two runs."""

    cut_off: bool = False  # The live game was killed, so its recording may lack the end.
    new_games: bool = False  # A recording may end where a new game begins.
    overlays: bool = False  # The bot may have opened a map or a menu that is not recorded.
    quit_keys: int = 0  # The last live captures follow this many keys, which may not be recorded.
    any_globals: bool = False  # The state holds variables that nobody chose, such as a last key.
    away: frozenset[int] = frozenset()  # At these live captures, the state may say "no focus".


def _rounds(captures: Captures) -> list[Round]:
    """Splits a run wherever its clock falls. A clock at 0 means that no game has begun."""
    rounds: list[Round] = []
    before = None
    for index, capture in enumerate(captures):
        if capture.occasion == EXIT:
            continue
        if before is None or capture.clock < before:
            rounds.append({})
        before = capture.clock
        if capture.clock:
            rounds[-1].setdefault(capture.clock, []).append(index)
    return [own for own in rounds if own]


def _distinct(captures: Captures, indices: list[int]) -> Iterable[int]:
    """Returns the first of those captures to have each state."""
    first: dict[str, int] = {}
    for index in indices:
        first.setdefault(digest_of(captures[index].checkpoint), index)
    return first.values()


def _matches(live: Sequence[Hashable], playback: Sequence[Hashable]) -> list[int | None]:
    """Returns, for each live picture, the playback's next capture that shows the same."""
    places: defaultdict[Hashable, list[int]] = defaultdict(list)
    for other, picture in enumerate(playback):
        places[picture].append(other)
    matches: list[int | None] = []
    latest = 0
    for others in map(places.get, live):
        if others:
            latest = others[min(bisect_left(others, latest), len(others) - 1)]
        matches.append(latest if others else None)
    return matches


def _longest_unknown(pictures: Sequence[Hashable], known: set[Hashable]) -> int:
    """A live game with slow frames skips some of the playback's, but never many in a row."""
    stretches = itertools.groupby(pictures, known.__contains__)
    return max((len([*stretch]) for is_known, stretch in stretches if not is_known), default=0)


def first_difference_in_pictures(
    live: Sequence[Hashable], playback: Sequence[Hashable], tolerance: Tolerance
) -> FirstDifference | None:
    """Finds where two runs diverge, given only a hash of each picture.

    A pause or a menu shows only in the live game. After a desync, each run shows pictures that the
    other lacks. Both may still end in one screen, such as "Game over", which must not hide that.
    """
    matches, known = _matches(live, playback), set(live)
    other = -1  # The last of the playback's captures that matched.
    for index, match in enumerate(matches):
        if match is not None:
            other = match
            continue
        if index and matches[index - 1] is None:  # This stretch was judged at its start.
            continue
        if all(later is None for later in matches[index:]):
            has_ended = tolerance.cut_off and len(playback) - other <= LOST_TICKS
            if has_ended or len(live) - index < LOST_TICKS:
                return None
            words = "from here on, the playback shows nothing that the live game did"
            return FirstDifference(index, min(other + 1, len(playback) - 1), words)
        only_live = matches[index : index + LOOK_AHEAD].count(None)
        only_played_back = _longest_unknown(playback[other + 1 : other + 1 + LOOK_AHEAD], known)
        if min(only_live, only_played_back) < LOST_TICKS:
            continue
        # Each may open on a title or a wipe of its own. That is no desync if play then agrees.
        agreeing = {live[n] for n in range(index, len(live)) if matches[n] is not None}
        if len(agreeing) < LOST_TICKS or not (tolerance.overlays or other < LOST_TICKS):
            return FirstDifference(
                index, other + 1, "here the playback and the live game go different ways"
            )
    return None


class Alignment:
    """If the runs do not differ, `is_whole` and `covers_start` say how much that proves."""

    def __init__(
        self, live: Captures, playback: Captures, tolerance: Tolerance = Tolerance()
    ) -> None:
        self._live, self._playback, self._tolerance = live, playback, tolerance
        # The playback never waited for input, so it was captured only as it wrote or exited.
        self._is_sparse = len(playback) == 1 or any(own.occasion != WAIT for own in playback)
        self._pairs: dict[int, int] = {}  # The captures that were compared, by the live one.
        self._set_aside: set[str] | None = None  # Sections that differed from the first pair on.
        self.by_clock = len({capture.clock for capture in live}) > 1
        self.is_whole = False  # The playback was seen to reproduce the live game to its end.
        self.covers_start = self.by_clock  # If not, it may be that of a later game after all.
        self.is_of_later_game = False
        self._found: FirstDifference | None = None
        if self.by_clock:
            self._align_by_clock()
        elif not self._is_sparse:
            self._align_by_pictures()
        if self._is_sparse and not self._found:
            self._compare_ends()

    def first_difference(self) -> FirstDifference | None:
        return self._found

    def matching(self, index: int) -> int:
        """Returns the playback's capture for a live one. Past the last pair, both keep pace."""
        if self._found and index == self._found.index:
            return self._found.other
        earlier = max((own for own in self._pairs if own <= index), default=None)
        other = index if earlier is None else self._pairs[earlier] + index - earlier
        return min(other, len(self._playback) - 1)

    def _differing(self, index: int, other: int) -> list[str]:
        """Returns the sections of the state in which two captures differ."""
        pair = self._live[index].checkpoint, self._playback[other].checkpoint
        return [name for name in differing_sections(*pair) if name not in (self._set_aside or ())]

    # 1. By the clock.

    def _align_by_clock(self) -> None:
        live, playback = _rounds(self._live), _rounds(self._playback)
        if self._is_sparse and playback[1:] and len(playback[0]) == 1:
            del playback[0]  # It wrote something before its clock had been set.
        self._found = self._compare_rounds(live, playback)
        if self._found and 0 < len(playback) < len(live):
            # Each new game may have begun the recording anew.
            first_pairs = self._pairs
            if not self._compare_rounds(live[-len(playback) :], playback) and self._pairs:
                self._found, self.is_of_later_game = None, True
            else:
                self._pairs = first_pairs
        if not (self._found or self.is_of_later_game):
            self._compare_lengths(live, playback)

    def _compare_rounds(self, live: list[Round], playback: list[Round]) -> FirstDifference | None:
        """At each value of the clock, some capture of one run must equal some of the other."""
        self._pairs, self._set_aside = {}, None
        for ours, theirs in zip(live, playback):
            for clock in sorted(ours.keys() & theirs.keys()):
                if self._tolerance.away.issuperset(ours[clock]):
                    continue
                index, other = self._best_pair(ours[clock], theirs[clock])
                if self._set_aside is None and self._tolerance.any_globals and self._is_sparse:
                    self._set_aside = {*self._differing(index, other)}
                if sections := self._differing(index, other):
                    if self._playback[other].occasion == OUTPUT and not self._trusts_output():
                        self._pairs = {}
                        return None
                    return FirstDifference(
                        index, other, f"the playback differs in {', '.join(sections)}"
                    )
                self._pairs[index] = other
        return None

    def _trusts_output(self) -> bool:
        shown = {capture.frame for capture in self._live}
        draws_alike = any(own.frame in shown for own in self._playback if own.occasion == OUTPUT)
        return draws_alike or len(self._pairs) >= TRUSTED_AFTER

    def _best_pair(self, indices: list[int], others: list[int]) -> tuple[int, int]:
        """Returns the two captures, one of each list, that differ in the fewest sections."""
        if not self._differing(indices[0], others[0]):
            return indices[0], others[0]
        pairs = itertools.product(_distinct(self._live, indices), _distinct(self._playback, others))
        return min(pairs, key=lambda pair: len(self._differing(*pair)))

    def _compare_lengths(self, live: list[Round], playback: list[Round]) -> None:
        """The live game's last ticks were idle, so a recording need not hold them."""
        last_round, last_clock = len(playback) - 1, max(playback[-1]) if playback else 0
        if self._tolerance.new_games:
            live = live[: max(0, last_round) + 1]
        beyond = [
            indices[0]
            for number, own in enumerate(live)
            for clock, indices in own.items()
            if (number, clock) > (last_round, last_clock)
        ]
        slack = self._tolerance.quit_keys + 1 if self._is_sparse else LOST_TICKS
        is_short = bool(beyond) and beyond[0] < len(self._live) - slack
        self.is_whole = bool(self._pairs) and not is_short
        if is_short and not (self._is_sparse or self._tolerance.cut_off):
            self._found = FirstDifference(beyond[0], len(self._playback) - 1, ENDS_EARLY)

    # 2. By the pictures.

    def _align_by_pictures(self) -> None:
        live = [digest_of(capture.checkpoint) for capture in self._live]
        playback = [digest_of(capture.checkpoint) for capture in self._playback]
        matches = enumerate(_matches(live, playback))
        self._pairs = {index: other for index, other in matches if other is not None}
        self._found = first_difference_in_pictures(live, playback, self._tolerance)
        self.is_whole = not self._found and len({live[index] for index in self._pairs}) > 1
        early = {live[index] for index in self._pairs if index < 2 * LOOK_AHEAD}
        self.covers_start = len(early) >= LOST_TICKS

    # 3. By the last capture.

    @functools.cached_property
    def _changed_by_exit(self) -> set[str] | None:
        """The sections that the live game tore down as it exited, or None if it did not exit."""
        if len(self._live) < 2 or self._live[-1].occasion != EXIT:
            return None
        before, after = (capture.checkpoint for capture in self._live[-2:])
        return {*differing_sections(before, after)}

    def _compare_ends(self) -> None:
        live, last, quit_keys = self._live, len(self._playback) - 1, self._tolerance.quit_keys
        if self._playback[last].occasion == OUTPUT or self.is_of_later_game:
            return
        alike = [index for index in range(len(live)) if not self._differing(index, last)]
        if alike and alike[-1] >= len(live) - quit_keys - 2:
            # A playback that did nothing at all ends as the live game began.
            self.is_whole |= alike[0] > 0 and len(_rounds(live)) <= 1
            return
        if self._playback[last].occasion != EXIT or self._changed_by_exit is None:
            return
        if self._tolerance.any_globals and self._set_aside is None:
            return
        if self._playback[last].clock > live[-1].clock:  # It took a turn at the file's end.
            return
        if alike:
            if alike[0] > 0 and len(_rounds(live)) == 1 and self.by_clock:
                self._found = FirstDifference(alike[-1] + 1, last, ENDS_EARLY)
            return
        index = len(live) - 2  # The last capture before the exit.
        sections = [s for s in self._differing(index, last) if s not in self._changed_by_exit]
        if sections and len(_rounds(live)) <= max(1, len(_rounds(self._playback))):
            words = f"at its end, the playback differs in {', '.join(sections)}"
            self._found = FirstDifference(max(0, index - max(0, quit_keys - 1)), last, words)
