"""Lists the routes of a corpus that are worth watching."""

from typing import Iterator, NamedTuple

from ..bots import archive_json
from ..bots.places import Place, ending_of
from ..model.game import Game
from ..model.playthrough import Playthrough
from ..search import furthest, island
from .corpus import Contents

MOST_FOUND = 20  # Chosen by judgement, so that the list fits a terminal.


class NamedRoute(NamedTuple):
    name: str  # Says where it leads.
    route: Playthrough


def _of_search(contents: Contents, game: Game) -> Iterator[NamedRoute]:
    corpora = (island.read(stored, game.target.keys).corpus for stored in contents.islands)
    summits = [(summit, own) for own in corpora if own for summit in furthest.summits(own)]
    for summit, own in sorted(summits, key=lambda pair: pair[0].height, reverse=True):
        route = Playthrough(own.seed, own.cheat, summit.route.all_steps())
        yield NamedRoute(summit.name or "the first area", route)


def _of_explorer(contents: Contents, game: Game) -> Iterator[NamedRoute]:
    """Ranks its places by the marks that climb. A game without any is ranked by its steps."""
    if not contents.archive:
        return
    memory = archive_json.read(game, contents.archive)

    def height(place: Place) -> tuple[list[int], bool, int]:
        climbed = [value for mark, value in zip(game.marks, place.marks) if mark.climbs]
        return climbed, bool(ending_of(game, place.marks)), place.depth

    shown = set()
    for place in sorted(memory.places.values(), key=height, reverse=True):
        if place.route not in shown:
            shown.add(place.route)
            marks = zip(game.marks, place.marks)
            name = ", ".join(f"{mark.name} {mark.labels[value]}" for mark, value in marks if value)
            steps = memory.alphabet.steps(place.route.keys[: place.depth])
            route = Playthrough(place.route.seed, place.route.cheat, steps)
            yield NamedRoute(name or "a new screen", route)


def routes_in(contents: Contents, game: Game) -> dict[str, NamedRoute]:
    """Returns them by their ids: the found ones from the furthest, and then the recorded ones.

    It raises ValueError if the corpus is damaged.
    """
    routes: dict[str, NamedRoute] = {}
    for found in (_of_search(contents, game), _of_explorer(contents, game)):
        usable = (own for own in found if own.route.steps and own.route.fits(game))
        for _, own in zip(range(MOST_FOUND), usable):
            routes[str(len(routes) + 1)] = own
    for number, route in reversed([*enumerate(contents.recorded, 1)]):
        if route.fits(game):
            routes[f"r{number}"] = NamedRoute(f"recording {number}", route)
    return routes
