"""An island is all that one line of searches has learnt: a corpus, the numbers and the keys.

A campaign keeps several, and each case takes one over from an earlier case. They are passed on as
the same JSON that campaign.db and corpus.json hold, so a resumed campaign goes on as if unbroken.
"""

import operator
from collections import Counter
from dataclasses import astuple, dataclass, field, fields
from typing import Any

from ..model.target import MAX_SEED, KeyMap
from . import routes
from .action_values import ActionValues, MoveStats, Prompt
from .corpus import Area, Corpus, Entry, Levels, Stage
from .numbers import Behaviour, Knowledge
from .routes import Route
from .steering import Axis
from .terrain import Terrain, Tile

MOST_PROMPTS = 100  # The rest are met so rarely that little is known of them.
MOST_NUMBERS = 5000


@dataclass
class Island:
    action_values: ActionValues
    numbers: Knowledge = field(default_factory=Knowledge)
    terrain: Terrain = field(default_factory=Terrain)
    corpus: Corpus | None = None  # Only a deep island keeps one from case to case.
    is_deep: bool = False
    budget: int = 0  # That of its last search.
    seeds: int = 0  # How many it has given up.
    barren: int = 0  # How many searches in a row have found no new stage and no new code.


_fields_of = operator.attrgetter(*(own.name for own in fields(MoveStats)))


def _write_keys(values: ActionValues) -> list[Any]:
    busiest = sorted(values.items(), key=lambda pair: -pair[1].visits)[:MOST_PROMPTS]
    return [
        [
            prompt,
            [bandit.value, bandit.visits, bandit.steers, bandit.moves],
            {
                name: _fields_of(stats)
                for name, stats in bandit.effects.items()
                if stats.tries or stats.steers
            },
        ]
        for prompt, bandit in busiest
    ]


def _read_keys(stored: Any, keys: KeyMap) -> ActionValues:
    values = ActionValues(keys)
    for prompt, totals, effects in stored:
        bandit = values[Prompt(*prompt)]
        bandit.value, (bandit.visits, bandit.steers, bandit.moves) = float(totals[0]), map(
            int, totals[1:]
        )
        for name, (value, tries, leads_to, *counts) in effects.items():
            if name in bandit.effects:  # The target file may forbid it now.
                then = Prompt(*leads_to) if leads_to else None
                bandit.effects[name] = MoveStats(float(value), int(tries), then, *map(int, counts))
    return values


def _write_numbers(known: Knowledge) -> dict[str, Any]:
    active = [pair for pair in known.numbers.items() if pair[1].changes or pair[1].shown]
    active.sort(key=lambda pair: -pair[1].changes - pair[1].shown)
    return {
        "moves": [known.moves, known.steered_moves, known.wide_moves],
        "axes": known.axes,
        "has_heading": known.has_heading,
        # The highest values are those of one search, so that another build never inherits them.
        "numbers": {name: astuple(own)[:-1] for name, own in active[:MOST_NUMBERS]},
    }


def _read_numbers(stored: Any) -> Knowledge:
    moves, steered, wide = map(int, stored["moves"])
    axes = [Axis(str(name), float(cell), float(leap)) for name, cell, leap in stored["axes"]]
    if not all(axis.cell > 0 for axis in axes):
        raise ValueError("a place has no size")
    numbers = {}
    for name, (*counts, is_noise, is_fatal, lasts) in stored["numbers"].items():
        since, changes, quick, falls, leaps, climbs, shown = map(int, counts)
        kinds = bool(is_noise), bool(is_fatal), bool(lasts)
        numbers[name] = Behaviour(since, changes, quick, falls, leaps, climbs, shown, *kinds)
    return Knowledge(moves, steered, wide, axes, numbers, bool(stored["has_heading"]))


def _write_terrain(terrain: Terrain) -> dict[str, Any]:
    tiles = {kind: astuple(tile) for kind, tile in terrain.tiles.items() if tile != Tile()}
    return {"tiles": tiles, "moves": terrain.moves}


def _read_terrain(stored: Any) -> Terrain:
    terrain = Terrain()
    for kind, counts in stored["tiles"].items():
        terrain.tiles[kind] = Tile(*(abs(int(count)) for count in counts))
    for key, counts in stored["moves"].items():
        for direction, count in counts.items():
            terrain.moves[key][int(direction)] = abs(count)
    return terrain


def _write_corpus(corpus: Corpus) -> dict[str, Any]:
    numbers = routes.numbered(entry.route for entry in corpus.entries())

    def of_entry(entry: Entry) -> list[Any]:
        return [numbers[entry.route], round(entry.supplies, 3), entry.picks, entry.visits]

    def of_stage(stage: Stage) -> list[Any]:
        places = [[place, *of_entry(entry)] for place, entry in stage.places.items()]
        counts = stage.picks, stage.in_vain, stage.map_number, stage.effort
        return [stage.number, stage.value, sorted(stage.changed), places, stage.links, *counts]

    def of_position(position: tuple[Entry, Levels]) -> list[Any]:
        return [position[1], *of_entry(position[0])]

    def of_area(area: Area) -> list[Any]:
        stages, way_in = [*map(of_stage, area.stages())], area.way_in and of_position(area.way_in)
        return [area.levels, [*area.seen], area.picks, area.in_vain, stages, way_in, area.spots]

    return {
        "seed": str(corpus.seed),
        "cheat": corpus.cheat,
        "routes": routes.store(numbers),
        "areas": [*map(of_area, corpus.areas.values())],
        "novelties": [*map(of_position, corpus.novelties)],
        "exits": corpus.exits,
    }


def _levels(stored: Any) -> Levels:
    return tuple((str(name), value + 0) for name, value in stored)


def _entry(known: list[Route], route: int, supplies: float, picks: int, visits: int) -> Entry:
    return Entry(known[route], float(supplies), abs(picks), abs(visits))


def _position(known: list[Route], stored: Any) -> tuple[Entry, Levels]:
    return _entry(known, *stored[1:]), _levels(stored[0])


def _counts(stored: Any) -> Counter[str]:
    return Counter({name: abs(count) for name, count in stored.items()})


def _read_corpus(stored: Any) -> Corpus:
    known = routes.load(stored["routes"])
    corpus = Corpus(int(stored["seed"]), bool(stored["cheat"]), exits=_counts(stored["exits"]))
    for levels, seen, picks, in_vain, stages, way_in, spots in stored["areas"]:
        area = Area(_levels(levels), {}, dict.fromkeys(_levels(seen)), _counts(picks), abs(in_vain))
        corpus.areas[area.levels] = area
        area.spots = {str(family): [*map(int, own)] for family, own in spots.items()}
        area.way_in = _position(known, way_in) if way_in else None
        for number, value, changed, places, links, *counts in stages:
            entries = {int(place): _entry(known, *entry) for place, *entry in places}
            tried, idle, on_map, effort = (abs(int(count)) for count in counts)
            stage = Stage(number, value, frozenset(changed), entries, tried, idle, on_map, effort)
            area.add(stage).links = {
                int(place): {str(key): int(end) for key, end in own.items()}
                for place, own in links.items()
            }
    corpus.novelties = [_position(known, own) for own in stored["novelties"]]
    if not (0 <= corpus.seed <= MAX_SEED and () in corpus.areas and corpus.ranked_areas()):
        raise ValueError("a corpus has no start")
    return corpus


def write(island: Island) -> dict[str, Any]:
    return {
        "keys": _write_keys(island.action_values),
        "numbers": _write_numbers(island.numbers),
        "terrain": _write_terrain(island.terrain),
        "corpus": _write_corpus(island.corpus) if island.corpus and island.is_deep else None,
        "budget": island.budget,
        "barren": island.barren,
        "seeds": island.seeds,
    }


def read(stored: Any, keys: KeyMap) -> Island:
    """Gives a new island for None. It raises ValueError for what `write` could not have given."""
    if stored is None:
        return Island(ActionValues(keys))
    try:
        return Island(
            _read_keys(stored["keys"], keys),
            _read_numbers(stored["numbers"]),
            _read_terrain(stored["terrain"]),
            stored["corpus"] and _read_corpus(stored["corpus"]),
            budget=int(stored["budget"]),
            barren=int(stored["barren"]),
            seeds=int(stored["seeds"]),
        )
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"the search's part is malformed: {error!r}") from None
