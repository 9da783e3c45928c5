"""The search, on two small games of which it is told nothing."""

import contextlib
import json
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from doubletake.bots.repertoire import priors
from doubletake.drivers import coverage
from doubletake.drivers.connect import open_session
from doubletake.drivers.setup import Setup
from doubletake.model.case import SCOUT, Case
from doubletake.model.script import parse
from doubletake.model.target import KeyMap
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder, prepare
from doubletake.runs.searching import new_search
from doubletake.search import corpus
from doubletake.search import island as islands
from doubletake.search.furthest import summits
from doubletake.search.loop import Limits
from doubletake.search.numbers import ROWS
from doubletake.search.terrain import Map, Terrain
from doubletake.support.scratch import open_scratch
from doubletake.targets import program
from harness_support import fuzz, summary_of
from support import sdl_flags


def build(folder, name, *flags):
    source = Path(__file__).with_name(f"{name}.c")
    subprocess.run(["cc", source, "-o", folder / name, *flags], check=True)
    return folder


@pytest.fixture(scope="module")
def keep(tmp_path_factory):
    return program.target_for(["./keep"], build(tmp_path_factory.mktemp("keep"), "keep", "-s"))


@pytest.fixture(scope="module")
def ledge(tmp_path_factory):
    return build(tmp_path_factory.mktemp("ledge"), "ledge", "-g", *sdl_flags())


@contextlib.contextmanager
def searched(target, budget, stored=None):
    """Gives a search that has run, and its island."""
    island = islands.read(stored, target.keys)
    island.is_deep = True
    with open_scratch() as scratch:
        game = prepare(target, BuildOrder(), scratch.root, scratch, print)
        with Judge(game, scratch).launcher() as launcher:
            code, case = coverage.code_map(launcher, game), Case(1, 0, SCOUT, 1, False, 100)
            with new_search(launcher, game, case, island, code) as search:
                search.run(Limits(budget, depth=20_000))
                yield search, island


def as_stored(island):
    return json.loads(json.dumps(islands.write(island)))


@pytest.fixture(scope="module")
def first_island(keep):
    with searched(keep, 9000) as (search, island):
        return search.numbers.highest(), as_stored(island)


def test_a_stripped_roguelike_is_played_floor_after_floor(first_island):
    highest, _ = first_island
    assert highest["Floor"] >= 5


def test_the_walls_and_the_stairs_are_learnt(first_island, keep):
    terrain = islands.read(first_island[1], keep.keys).terrain
    assert terrain.keys() == {-ROWS: "H", ROWS: "L", -1: "K", 1: "J"}
    assert terrain.tiles[".."].is_sure and not terrain.tiles["##"].entered
    assert [kind for kind, tile in terrain.tiles.items() if tile.climbs] == [">"]


def test_a_stored_island_goes_on_from_where_it_was_and_always_in_the_same_way(first_island, keep):
    highest, stored = first_island
    later = []
    for _ in range(2):
        with searched(keep, 1500, stored) as (search, island):
            assert search.numbers.highest()["Floor"] > highest["Floor"]
            later.append(as_stored(island))
    assert later[0] == later[1]


def test_the_furthest_route_gets_as_far_with_no_snapshot(first_island, keep):
    summit = summits(islands.read(first_island[1], keep.keys).corpus)[0]
    with searched(keep, 0) as (search, _):
        session = search.returner.feed.session
        session.apply(summit.route.all_steps())
        assert f"Floor:{first_island[0]['Floor']} " in session.look().cells


def test_a_corpus_that_outgrows_its_limit_keeps_its_highest_area(first_island, keep, monkeypatch):
    own = islands.read(first_island[1], keep.keys).corpus
    top = summits(own)[0].levels
    monkeypatch.setattr(corpus, "MAX_ENTRIES", 100)
    own.trim()
    assert len([*own.entries()]) - len(own.novelties) < 100 + 3 * len(own.areas)
    assert summits(own)[0].levels == top


def test_a_death_is_not_taken_for_a_level(ledge):
    target = program.target_for(["./ledge"], ledge, host="sdl")
    with searched(target, 20_000) as (search, _):
        assert [axis.name for axis in search.numbers.known.axes] == ["hero.x", "hero.y"]
        assert "hero.is_dead" not in search.numbers.levels()
        assert search.numbers.known.numbers["hero.x"].highest > 300  # It has jumped two pits.


def test_a_frame_after_skipped_ones_is_the_same_as_in_a_case(ledge):
    def frames_of(session):
        return [session.apply(parse("+Right *15")) and session.frame_hash() for _ in range(3)]

    target = program.target_for(["./ledge"], ledge, host="sdl")
    with searched(target, 0) as (search, _):
        frames = frames_of(search.returner.feed.session)
    with open_scratch() as scratch:
        game = prepare(target, BuildOrder(), scratch.root, scratch, print)
        with Judge(game, scratch).launcher() as launcher:
            session = open_session(launcher, setup := Setup(game, 1))
            session.begin(setup)
            assert frames_of(session) == frames and len({*frames}) == 3
            session.close()


def test_a_platformer_with_one_life_counts_as_played(ledge):
    flags = "--cases 1 --seed 1 --jobs 1 --check replay --out out".split()
    (ledge / "doubletake.toml").write_text('name = "ledge"\nhost = "sdl"\nplay = ["{root}/ledge"]')
    done = fuzz("run", *flags, cwd=ledge)
    assert done.returncode == 0, done.output
    assert summary_of(ledge / "out")["played"]["moved"] == 1


def test_an_open_door_is_told_from_the_wall_that_it_looks_like():
    screen = Map(["---", "|.|", "-.|", "|.|"])
    assert [screen.kind(place) for place in (ROWS, 2, 2 * ROWS + 2)] == ["--", "-", "||"]


def test_a_key_that_runs_is_not_taken_for_one_that_steps():
    moves = {"L": Counter({ROWS: 9}), "Shift+L": Counter({ROWS: 20, 0: 30}), "H": Counter({-1: 1})}
    assert Terrain(moves=moves).keys() == {ROWS: "L"}


def test_a_function_key_cannot_smuggle_in_a_barred_letter():
    moves = priors(KeyMap(never=("Shift+Q",), save=("Shift+S",), extra=("F2",)), False)
    assert [key for key in ("F1", "F2", "F3", "F4") if key not in moves] == ["F4"]
