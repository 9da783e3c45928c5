"""Starts a campaign from a corpus, and leaves one for the next.

What is inherited becomes facts in the database before the first case, so --jobs and --resume cannot
change its effect.

A route that the search has not seen in this build is **walked**: one case plays it from the start
and checks it, and that case's search takes it into its corpus. People's recordings are walked in
every campaign. If the game has changed, its old corpora are not trusted, since their routes may
lead elsewhere now. Their furthest routes are walked instead, and of all that their islands had
learnt, only the keys are kept.
"""

import hashlib
import itertools
import json
from dataclasses import replace
from pathlib import Path
from typing import Any, Iterable, Sequence

from ..bots.archive import Archive
from ..model.case import BATCH_SIZE
from ..model.game import Game
from ..model.playthrough import Playthrough
from ..model.step import keys_down
from ..model.target import Target
from ..search import furthest
from ..search import island as islands
from ..search.island import Island
from ..store import corpus
from ..store.database import NAME as DATABASE
from ..store.database import Database, open_database
from ..store.game_source import GameSource
from ..support import typed
from ..support.console import Say
from ..support.redaction import restore
from ..support.text import plural
from ..targets import own_saves
from . import cases
from .islands import DEEP, FIRST_ISLANDS, ISLAND, WALKS

RECORDED, SOURCE = "recorded", "source"  # The names of facts.
# The islands that walk, each the routes of one seed. The deep ones come first.
WALKING = *DEEP, 1, 5, 2, 4
OUTDATED_ROUTES = 3  # Of each of the furthest corpora of another build. Chosen by judgement.

Seed = tuple[int, bool]  # With whether the game cheats.


def _build_of(about: dict[str, Any]) -> str:
    """Hashes all that decides where a route leads."""
    parts = (
        about["hashes"].get("main"),
        about["inventory"],
        about["target_text"],
        about.get("saves"),
    )
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _seed_of(island: Island) -> Seed | None:
    return (island.corpus.seed, island.corpus.cheat) if island.corpus else None


def _by_height(found: Iterable[Island]) -> list[Island]:
    """Puts the deep islands first, and among those the one that got furthest."""

    def height(island: Island) -> tuple[float, ...]:
        return furthest.summits(island.corpus)[0].height if island.corpus else ()

    return sorted(found, key=height, reverse=True)


def _outdated_routes(ranked: Sequence[Island], game: Game) -> list[Playthrough]:
    """Each is cut off at the first key that the target file forbids now."""
    routes, never = [], {*game.target.keys.never}
    for own in filter(None, (island.corpus for island in ranked[: len(DEEP)])):
        for summit in furthest.summits(own)[:OUTDATED_ROUTES]:
            steps = summit.route.all_steps()
            allowed = itertools.takewhile(lambda step: never.isdisjoint(keys_down(step)), steps)
            routes.append(Playthrough(own.seed, own.cheat, (*allowed,)))
    return [route for route in routes if route.steps and route.fits(game)]


def _by_island(routes: Sequence[Playthrough], has_corpora: bool) -> dict[int, list[Playthrough]]:
    by_seed: dict[Seed, list[Playthrough]] = {}
    for route in dict.fromkeys(routes):
        by_seed.setdefault((route.seed, route.cheat), []).append(route)
    groups = [*by_seed.values()]
    if len(groups) == 1 and not has_corpora:  # No deep island has anything better to start from.
        groups *= len(DEEP)
    return dict(zip(WALKING, groups))


def _in_turns(walks: dict[int, list[Playthrough]]) -> dict[int, Playthrough]:
    """Gives each island's routes to its first cases."""
    return {
        island + turn * FIRST_ISLANDS: route
        for island, routes in walks.items()
        for turn, route in enumerate(routes)
    }


def _in_batches(routes: Sequence[Playthrough]) -> dict[int, Playthrough]:
    """For bots that do not search. The first two batches get them, as their bots may differ."""
    return {
        first + turn: route
        for first in (0, BATCH_SIZE)
        for turn, route in enumerate(routes[:BATCH_SIZE])
    }


def _placed(ranked: Sequence[Island], walks: dict[int, list[Playthrough]]) -> dict[int, Island]:
    """Numbers the islands. A corpus goes where its seed is walked, or else to a deep island."""
    left, placed = [*ranked], {}
    for number, (route, *_) in walks.items():
        if own := next((i for i in left if _seed_of(i) == (route.seed, route.cheat)), None):
            placed[number] = own
            left = [island for island in left if island is not own]
    for island in left:
        free = (number for number in itertools.count() if number not in placed)
        if island.corpus:
            free = (n for n in free if n % FIRST_ISLANDS in DEEP and n not in walks)
        placed[next(free)] = island
    return placed


def _afresh(island: Island, is_outdated: bool) -> Island:
    """Its budget and its patience were those of the campaign that has ended."""
    if is_outdated:  # A stripped game's numbers are named by their addresses, which have moved.
        return Island(island.action_values, terrain=island.terrain)
    return Island(
        island.action_values, island.numbers, island.terrain, island.corpus, bool(island.corpus)
    )


class Inheritance:
    """It reads the corpus at once, so that a damaged one is refused before the game is built."""

    def __init__(self, path: Path, target: Target) -> None:
        self._path, self._contents = path, load(path)
        corpus.require_game(self._contents, path, target.name)
        with corpus.reading(path):
            read = (islands.read(own, target.keys) for own in self._contents.islands)
            self._ranked = _by_height(read)

    def with_its_saves(self, target: Target) -> Target:
        """Its routes need the saves that they began from, unless the user has named others."""
        if target.own_saves:
            return target
        return own_saves.recall(target, self._contents.saves, self._path)

    def facts(self, game: Game, bot: str | None, about: dict[str, Any], say: Say) -> dict[str, Any]:
        """Returns the facts with which a campaign goes on from the corpus."""
        contents, is_outdated = self._contents, self._contents.build != _build_of(about)
        with corpus.reading(self._path):
            archive = contents.archive and Archive(game, contents.archive).to_json()
        routes = [route for route in reversed(contents.recorded) if route.fits(game)]
        if unfit := len(contents.recorded) - len(routes):
            say(f"Leaving out {plural(unfit, 'recording')} that the game can no longer take")
        if routes and contents.saves != about.get("saves", ""):
            say("The recordings did not begin from these saves, so they may lead elsewhere now")
        if is_outdated and (outdated := _outdated_routes(self._ranked, game)):
            say("The game has changed since the corpus was found. Its best routes are played again")
            routes += outdated
        ranked = [_afresh(island, is_outdated) for island in self._ranked]
        walks = _by_island(routes, any(island.corpus for island in ranked))
        facts: dict[str, Any] = {
            f"{ISLAND}{number}": json.dumps(islands.write(island), separators=(",", ":"))
            for number, island in _placed(ranked, walks).items()
        }
        by_case = _in_turns(walks) if cases.searches(game, bot) else _in_batches(routes)
        facts[WALKS] = [[case, route.to_json()] for case, route in by_case.items()]
        facts[RECORDED] = [route.to_json() for route in contents.recorded]
        return {**facts, "archive": archive or None}


def _with_finds(contents: corpus.Contents, database: Database) -> corpus.Contents:
    """Adds a campaign's finds to the corpus in its folder, into which people may have recorded."""
    inherited = map(Playthrough.from_json, database.fact(RECORDED, ()))
    recorded = [*dict.fromkeys([*inherited, *contents.recorded])]
    while corpus.overflow(recorded):
        del recorded[0]  # The corpus that it was inherited from still has it.
    source = database.fact(SOURCE)
    return replace(
        contents,
        source=typed.load(GameSource, restore(source)) if source else None,
        build=_build_of(database.fact("about")),
        recorded=recorded,
        archive=contents.archive or database.fact("archive"),
        islands=[json.loads(own) for _, own in sorted(database.numbered_facts(ISLAND).items())],
    )


def load(path: Path) -> corpus.Contents:
    """Reads a corpus. That of a campaign which is running, or was killed, is in its database."""
    if not (path / DATABASE).is_file():
        return corpus.read(path)
    with open_database(path, write=False) as database, database.frozen():
        has_file = (path / corpus.NAME).exists()
        if not (about := database.fact("about")) or (has_file and database.fact("finished")):
            return corpus.read(path)
        contents = corpus.read(path) if has_file else corpus.Contents(about["game"])
        return _with_finds(contents, database)


def bequeath(out: Path, game: Game, database: Database) -> None:
    """Writes the campaign's corpus, if it has one."""
    contents = _with_finds(corpus.read_or_begin(out, game.target.name), database)
    archive = cases.learned(game, database)
    if archive or contents.islands or contents.recorded:
        corpus.write(out, replace(contents, archive=archive.to_json() if archive else None))
