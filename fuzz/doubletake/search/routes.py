"""A route is a list of steps from a game's start. Routes share their starts, as a tree."""

from dataclasses import dataclass, field
from typing import Iterable, Iterator

from ..model import script
from ..model.step import Change, Hold, Steps
from ..model.ticks import count_ticks, left_held

# A route in JSON: the index of its parent or -1, its own steps, and its `news`.
StoredRoute = tuple[int, str, float]


def length_of(steps: Steps) -> int:
    """Counts ticks in real time, and otherwise steps. All of the search's budgets use this unit."""
    return count_ticks(steps) if steps and isinstance(steps[0], Hold) else len(steps)


@dataclass(eq=False, slots=True)
class Route:
    parent: "Route | None" = None
    steps: Steps = ()  # Those after the parent's.
    news: float = 0  # What all its moves showed that was new: see keeping.py.
    depth: int = field(init=False)  # The number of all its steps.
    length: int = field(init=False)
    held: tuple[Change, ...] = field(init=False)  # The controls that are down at its end.

    def __post_init__(self) -> None:
        parent = self.parent
        self.depth = len(self.steps) + (parent.depth if parent else 0)
        self.length = length_of(self.steps) + (parent.length if parent else 0)
        self.held = parent.held if parent else ()
        if self.steps and isinstance(self.steps[0], Hold):
            self.held = left_held((Hold(self.held, 0), *self.steps))

    def ancestry(self) -> Iterator["Route"]:
        """Yields the route itself, and then its parents up to the root."""
        route: Route | None = self
        while route:
            yield route
            route = route.parent

    def root(self) -> "Route":
        return [*self.ancestry()][-1]

    def begins_with(self, steps: Steps) -> bool:
        return not steps or self.all_steps()[: len(steps)] == steps

    def all_steps(self) -> Steps:
        return tuple(step for route in reversed([*self.ancestry()]) for step in route.steps)


def numbered(routes: Iterable[Route]) -> dict[Route, int]:
    """Numbers these routes and their ancestors, so that each parent comes before its children."""
    numbers: dict[Route, int] = {}
    for route in routes:
        missing = []
        for ancestor in route.ancestry():
            if ancestor in numbers:
                break
            missing.append(ancestor)
        for ancestor in reversed(missing):
            numbers[ancestor] = len(numbers)
    return numbers


def store(numbers: dict[Route, int]) -> list[StoredRoute]:
    return [
        (numbers[route.parent] if route.parent else -1, script.spell(route.steps), route.news)
        for route in numbers
    ]


def load(stored: Iterable[StoredRoute]) -> list[Route]:
    """Raises ValueError or IndexError for what `store` could not have given."""
    routes: list[Route] = []
    for parent, steps, news in stored:
        routes.append(Route(routes[parent] if parent >= 0 else None, script.parse(steps), news))
    return routes
