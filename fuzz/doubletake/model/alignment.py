"""Holds a live game's film against its playback's, and finds where they part.

The two do not run in step, since a live game has menus, pauses and frames of any length. So takes
are paired by the game's clock. Without a clock, each film is searched for what the other shows.
"""

import functools
import itertools
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from typing import Hashable, Iterator, Sequence

from .film import EXIT, LOST_TICKS, OUTPUT, WAIT, Film
from .observation import differing_sections, digest_of

# A playback may write in the middle of a turn, when its state is like no live take. Its output is
# taken to come between turns if it draws a screen of the live game's, or once its state has agreed
# with the live game's for this many turns.
TRUSTED_AFTER = 4
# After a stretch that the playback lacks begins, this many takes of each film are compared.
LOOK_AHEAD = 4 * LOST_TICKS
ENDS_EARLY = "the playback ends before the live game did"

Round = dict[int, list[int]]  # A stretch in which the clock never falls: the takes at each value.


@dataclass(frozen=True)
class Parting:
    tick: int  # The first take of the live game that the playback does not bring back...
    twin: int  # ...and the playback's take that goes with it.
    words: str


@dataclass(frozen=True)
class Leeway:
    """What may rightly differ between the two films."""

    cut_off: bool = False  # The live game was killed, so its recording may lack the end.
    new_games: bool = False  # A recording may end where a new game begins.
    overlays: bool = False  # The bot may have opened a map or a menu that is not recorded.
    quit_keys: int = 0  # The last takes of the live film follow these, which may not be recorded.
    any_globals: bool = False  # The state holds variables that nobody chose, such as a last key.


def _rounds(film: Film) -> list[Round]:
    """A clock at 0 means that no game has begun."""
    rounds: list[Round] = []
    before = None
    for index, take in enumerate(film):
        if take.occasion == EXIT:
            continue
        if before is None or take.clock < before:
            rounds.append({})
        before = take.clock
        if take.clock:
            rounds[-1].setdefault(take.clock, []).append(index)
    return [own for own in rounds if own]


def _matches(live: Sequence[Hashable], playback: Sequence[Hashable]) -> list[int | None]:
    """For each live take, the playback's next take that looks the same."""
    places: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index, looks in enumerate(playback):
        places[looks].append(index)
    matches: list[int | None] = []
    latest = 0
    for indices in map(places.get, live):
        if indices:
            latest = indices[min(bisect_left(indices, latest), len(indices) - 1)]
        matches.append(latest if indices else None)
    return matches


def _longest_unknown(stretch: Sequence[Hashable], known: set[Hashable]) -> int:
    """A live game with slow frames skips some of the playback's, but never many in a row."""
    runs = itertools.groupby(stretch, known.__contains__)
    return max((len([*run]) for is_known, run in runs if not is_known), default=0)


def parting_by_looks(
    live: Sequence[Hashable], playback: Sequence[Hashable], leeway: Leeway
) -> Parting | None:
    """A pause or a menu shows only in the live game. After a desync, each shows its own pictures.

    Those may end in a screen that both share, such as "Game over", which must not hide them.
    """
    matches, known = _matches(live, playback), set(live)
    twin = -1
    for tick, match in enumerate(matches):
        if match is not None:
            twin = match
            continue
        if tick and matches[tick - 1] is None:
            continue
        words = "from here on, the playback shows nothing that the live game did"
        if all(later is None for later in matches[tick:]):
            has_ended = leeway.cut_off and len(playback) - twin <= LOST_TICKS
            is_long = len(live) - tick >= LOST_TICKS
            twin = min(twin + 1, len(playback) - 1)
            return Parting(tick, twin, words) if is_long and not has_ended else None
        ours = matches[tick : tick + LOOK_AHEAD].count(None)
        theirs = _longest_unknown(playback[twin + 1 : twin + 1 + LOOK_AHEAD], known)
        if min(ours, theirs) < LOST_TICKS:
            continue
        # Each may open on a title or a wipe of its own. Play that agrees afterwards clears that.
        agreeing = {looks for looks, found in zip(live[tick:], matches[tick:]) if found is not None}
        if len(agreeing) < LOST_TICKS or not (leeway.overlays or twin < LOST_TICKS):
            return Parting(tick, twin + 1, "here the playback and the live game go different ways")
    return None


class Alignment:
    """Where the two films do not part, `is_whole` says how much that proves."""

    def __init__(self, live: Film, playback: Film, leeway: Leeway = Leeway()) -> None:
        self._live, self._playback, self._leeway = live, playback, leeway
        self._in_terminal = any(take.occasion != WAIT for take in playback) or len(playback) == 1
        self._pairs: dict[int, int] = {}  # The takes that were compared, by the live one.
        self._set_aside: set[str] | None = None  # Sections that never agreed.
        self.by_clock = len({take.clock for take in live}) > 1
        self.is_whole = False  # The playback was seen to bring back the live game to its end.
        self.covers_start = self.by_clock  # If not, it may be that of a later game after all.
        self.is_of_later_game = False
        self._parting: Parting | None = None
        if self.by_clock:
            self._align_rounds()
        elif not self._in_terminal:
            self._align_looks()
        if self._in_terminal and not self._parting:
            self._compare_ends()

    def parting(self) -> Parting | None:
        return self._parting

    def twin(self, tick: int) -> int:
        """The playback's take for a live one. Past the last pair, they are taken to keep pace."""
        if self._parting and tick == self._parting.tick:
            return self._parting.twin
        earlier = max((own for own in self._pairs if own <= tick), default=None)
        twin = tick if earlier is None else self._pairs[earlier] + tick - earlier
        return min(twin, len(self._playback) - 1)

    def _align_looks(self) -> None:
        live, playback = (
            [digest_of(take.checkpoint) for take in film] for film in (self._live, self._playback)
        )
        matches = enumerate(_matches(live, playback))
        self._pairs = {tick: match for tick, match in matches if match is not None}
        self._parting = parting_by_looks(live, playback, self._leeway)
        self.is_whole = not self._parting and len({live[tick] for tick in self._pairs}) > 1
        early = {live[tick] for tick in self._pairs if tick < 2 * LOOK_AHEAD}
        self.covers_start = len(early) >= LOST_TICKS

    # By the clock.

    def _align_rounds(self) -> None:
        live, playback = _rounds(self._live), _rounds(self._playback)
        if self._in_terminal and playback[1:] and len(playback[0]) == 1:
            del playback[0]  # It wrote something before its clock had been set.
        self._parting = self._compare_rounds(live, playback)
        if self._parting and 0 < len(playback) < len(live):
            kept = self._parting, self._pairs
            self.is_of_later_game = not self._compare_rounds(live[-len(playback) :], playback)
            self.is_of_later_game &= bool(self._pairs)
            self._parting, self._pairs = (None, self._pairs) if self.is_of_later_game else kept
        if not (self._parting or self.is_of_later_game):
            self._compare_lengths(live, playback)

    def _sections(self, tick: int, twin: int) -> list[str]:
        pair = self._live[tick].checkpoint, self._playback[twin].checkpoint
        return [name for name in differing_sections(*pair) if name not in (self._set_aside or ())]

    def _compare_rounds(self, live: list[Round], playback: list[Round]) -> Parting | None:
        """At each value of the clock, some take of one film must equal some take of the other."""
        self._pairs, self._set_aside = {}, None
        for ours, theirs in zip(live, playback):
            for clock in sorted(ours.keys() & theirs.keys()):
                tick, twin = self._best_pair(ours[clock], theirs[clock])
                if self._set_aside is None and self._leeway.any_globals and self._in_terminal:
                    self._set_aside = {*self._sections(tick, twin)}
                if sections := self._sections(tick, twin):
                    if self._playback[twin].occasion == OUTPUT and not self._trusts_output():
                        self._pairs = {}
                        return None
                    return Parting(tick, twin, f"the playback differs in {', '.join(sections)}")
                self._pairs[tick] = twin
        return None

    def _trusts_output(self) -> bool:
        shown = {take.frame for take in self._live}
        draws_alike = any(t.frame in shown for t in self._playback if t.occasion == OUTPUT)
        return draws_alike or len(self._pairs) >= TRUSTED_AFTER

    def _best_pair(self, ticks: list[int], twins: list[int]) -> tuple[int, int]:
        def distinct(film: Film, indices: list[int]) -> Iterator[int]:
            first: dict[str, int] = {}
            for index in indices:
                first.setdefault(digest_of(film[index].checkpoint), index)
            return iter(first.values())

        if not self._sections(ticks[0], twins[0]):
            return ticks[0], twins[0]
        pairs = (
            (tick, twin)
            for tick in distinct(self._live, ticks)
            for twin in distinct(self._playback, twins)
        )
        return min(pairs, key=lambda pair: len(self._sections(*pair)))

    def _compare_lengths(self, live: list[Round], playback: list[Round]) -> None:
        """The live game's last ticks were idle, so a recording need not hold them."""
        end = len(playback) - 1, max(playback[-1]) if playback else 0
        beyond = [
            ticks[0]
            for number, own in enumerate(live)
            for clock, ticks in own.items()
            if (number, clock) > end and (number <= max(0, end[0]) or not self._leeway.new_games)
        ]
        slack = self._leeway.quit_keys + 1 if self._in_terminal else LOST_TICKS
        is_short = bool(beyond) and beyond[0] < len(self._live) - slack
        self.is_whole = bool(self._pairs) and not is_short
        if is_short and not (self._in_terminal or self._leeway.cut_off):
            self._parting = Parting(beyond[0], len(self._playback) - 1, ENDS_EARLY)

    # By the last take, which may be all that a playback in a terminal gives.

    @functools.cached_property
    def _changed_by_exit(self) -> set[str] | None:
        """The sections that the live game tore down as it exited; None if it did not exit."""
        if len(self._live) < 2 or self._live[-1].occasion != EXIT:
            return None
        before, after = (take.checkpoint for take in self._live[-2:])
        return {*differing_sections(before, after)}

    def _compare_ends(self) -> None:
        live, last = self._live, len(self._playback) - 1
        if self._playback[last].occasion == OUTPUT or self.is_of_later_game:
            return
        alike = [tick for tick in range(len(live)) if not self._sections(tick, last)]
        if alike and alike[-1] >= len(live) - self._leeway.quit_keys - 2:
            # A playback that did nothing at all ends as the live game began.
            self.is_whole |= alike[0] > 0 and len(_rounds(live)) <= 1
            return
        if self._playback[last].occasion != EXIT or self._changed_by_exit is None:
            return
        if self._leeway.any_globals and self._set_aside is None:
            return
        if self._playback[last].clock > live[-1].clock:  # It took a turn at the file's end.
            return
        if alike:
            if alike[0] > 0 and len(_rounds(live)) == 1 and self.by_clock:
                self._parting = Parting(alike[-1] + 1, last, ENDS_EARLY)
            return
        tick = len(live) - 2
        sections = [s for s in self._sections(tick, last) if s not in self._changed_by_exit]
        if sections and len(_rounds(live)) <= max(1, len(_rounds(self._playback))):
            words = f"at its end, the playback differs in {', '.join(sections)}"
            self._parting = Parting(max(0, tick - max(0, self._leeway.quit_keys - 1)), last, words)
