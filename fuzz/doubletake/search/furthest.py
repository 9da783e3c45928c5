"""Says which of a corpus's routes got furthest."""

from typing import NamedTuple

from .corpus import Corpus, Levels
from .numbers import shown_name
from .routes import Route


class Summit(NamedTuple):
    """The most eventful route into one area."""

    levels: Levels
    route: Route

    @property
    def name(self) -> str:
        """Such as "Dlvl 3"."""
        return ", ".join(f"{shown_name(name)} {value}" for name, value in self.levels if name)

    @property
    def height(self) -> tuple[float, int]:
        """Compares the routes of different corpora, which need not know the same level numbers."""
        return sum(value for _, value in self.levels), int(self.route.news)


def summits(corpus: Corpus) -> list[Summit]:
    """Returns one for each area, the highest first."""
    found = []
    for area in corpus.ranked_areas():
        routes = (entry.route for stage in area.stages() for entry in stage.places.values())
        found.append(Summit(area.levels, max(routes, key=lambda route: route.news)))
    return found
