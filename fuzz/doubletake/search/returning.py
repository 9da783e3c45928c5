"""Takes a game to the end of a route: by the nearest snapshot, and then by playing the rest."""

import contextlib
from typing import Callable

from ..drivers.connection import Refused
from ..drivers.features import Feed
from .routes import Route, length_of

# Each snapshot is a sleeping copy of the game, and in a window a copy of its picture too.
# docs/search.md promises these limits.
SLOTS, SLOTS_IN_REAL_TIME = 200, 48
# What is charged to the budget, in steps or ticks.
RESTART_COST, RESTART_COST_IN_REAL_TIME = 100, 600
RESTORE_COST = 4
REPLAY_COST = 0.5  # For each one that is played again.
SNAPSHOT_SPACING = 8, 200  # The shortest replay that earns one at its end, and one on the way.
MOST_REFUSALS = 3  # A game may have a thread only while it loads.


class Returner:
    """Any call may raise Stopped. The next one then starts another process."""

    def __init__(self, start: Callable[[], Feed], real_time: bool, slots: int) -> None:
        self.spent = 0.0
        self.feed: Feed | None = None
        self.here: Route | None = None  # None once the game has played on.
        self._start = start
        self._restart_cost = RESTART_COST_IN_REAL_TIME if real_time else RESTART_COST
        self._most = min(slots, SLOTS_IN_REAL_TIME if real_time else SLOTS)
        self._slots: dict[Route, int] = {}  # The one that was used longest ago comes first.
        self._refusals = 0

    @property
    def is_quick(self) -> bool:
        """Whether snapshots work, so that a return costs little."""
        return bool(self._most) and self._refusals < MOST_REFUSALS

    def close(self) -> None:
        if self.feed:
            self.feed.session.close()
        self.feed = self.here = None
        self._slots.clear()

    def go_to(self, goal: Route) -> Feed:
        if self.feed and self.feed.session.connection.gone:
            self.close()
        way = []
        for route in goal.ancestry():
            if route is self.here or route in self._slots:
                break
            way.append(route)
        feed = self._begin_at(way[-1].parent if way else goal)
        self.here, unsaved = None, 0
        for route in reversed(way):
            feed.session.apply(route.steps)
            self.spent += REPLAY_COST * length_of(route.steps)
            unsaved += length_of(route.steps)
            if not route.parent or unsaved >= SNAPSHOT_SPACING[route is not goal]:
                self._keep(feed, route)
                unsaved = 0
        self.here = goal
        return feed

    def _begin_at(self, route: Route | None) -> Feed:
        if not (route and self.feed):
            self.close()
            self.spent += self._restart_cost
            self.feed = self._start()
        elif route is not self.here:
            self._slots[route] = self._slots.pop(route)
            self.spent += RESTORE_COST
            self.feed.session.restore(self._slots[route])
        return self.feed

    def _keep(self, feed: Feed, route: Route) -> None:
        if not self.is_quick:
            return
        if len(self._slots) < self._most:
            slot = min({*range(self._most)} - {*self._slots.values()})
        elif spare := next((own for own in self._slots if own.parent), None):
            slot = self._slots.pop(spare)
        else:
            return
        self._refusals += 1
        with contextlib.suppress(Refused):
            feed.session.snapshot(slot)
            self._slots[route], self._refusals = slot, 0
