"""The archive, fed with made-up discoveries."""

import copy
import json
from random import Random

import pytest

from doubletake.bots import archive as archive_module
from doubletake.bots.archive import Archive
from doubletake.bots.explorer import Explorer
from doubletake.model.case import make_case
from doubletake.model.game import Game, Mark
from doubletake.model.script import parse
from doubletake.model.target import KeyMap, Target

KEYS = ("Up", "Right", "Down", "Shift+Left")
LEVELS = tuple(map(str, range(30)))
MARKS = (Mark("level", LEVELS, True), Mark("room", LEVELS, False), Mark("ending", ("", "x"), False))
TARGET = Target(keys=KeyMap("Up", "", "Right", "", "Down", "", "", ""), cheat_args=("--cheat",))
GAME = Game(TARGET, marks=MARKS)


def found(keys, places, **more):
    return {
        "from": None,
        "astray": False,
        "tries": 1,
        "seed": str(2**64 - 1),
        "cheat": False,
        "keys": " ".join(keys),
        "places": [[f"marks {marks} 0", depth, 0] for marks, depth in places.items()],
        "choices": {},
        "scores": [],
        **more,
    }


def random_find(rng):
    keys = rng.choices(KEYS, k=rng.randint(1, 200))
    places = {
        f"{rng.randrange(29)} {rng.randrange(30)}": rng.randint(1, len(keys)) for _ in range(5)
    }
    scores = [[rng.choice((-1, 0)), rng.random(), {"turning": rng.random()}]]
    choices = {"turning": rng.choice(("0", "0.06"))}
    return found(keys, places, cheat=rng.random() < 0.3, scores=scores, choices=choices)


def directed(archive, steps=None, count=60):
    cases = (make_case(TARGET, 7, n, "explorer", steps) for n in range(count))
    return [archive.direct(case, case.rng("start")) for case in cases]


def honest_returns(archive, **options):
    cases = directed(archive, **options)
    return [case for case in cases if not case.cheat and case.assignment and case.assignment.place]


def through_json(archive, game=GAME):
    return Archive(game, json.loads(json.dumps(archive.to_json())))


def test_only_the_shortest_keys_to_a_place_are_kept():
    archive = Archive(GAME)
    for keys in (["Up"] * 5, ["Down", "Shift+Left", "Down"], ["Right"] * 4):
        archive.merge(found(keys, {"1 1": len(keys)}))
    exact = {(c.seed, c.prefix) for c in honest_returns(archive) if c.assignment.exact}
    assert exact == {(2**64 - 1, parse("Down Shift+Left Down"))}


def test_a_place_found_with_the_cheat_is_not_given_to_an_honest_case():
    archive = Archive(GAME)
    archive.merge(found(["Up"] * 50, {"1 1": 50}, cheat=True))
    assert {case.cheat for case in directed(archive) if case.prefix} == {True}


def test_high_places_are_favoured_until_they_prove_dead_ends():
    archive = Archive(GAME)
    archive.merge(found(["Up"] * 20, {f"{level} 0": level for level in range(1, 21)}))

    def share_of_top():
        places = [case.assignment.place for case in honest_returns(archive, count=200)]
        return places.count("marks 20 0 0") / len(places)

    assert share_of_top() > 0.3
    archive.merge(found([], {}, tries=500, **{"from": "marks 20 0 0"}))
    assert share_of_top() < 0.1


def test_steps_caps_the_way_back_too():
    archive = Archive(GAME)
    archive.merge(found(["Up"] * 100, {"1 0": 10, "2 0": 100}))
    cases = honest_returns(archive, steps=40)
    assert {(case.length, case.assignment.place) for case in cases} == {(40, "marks 1 0 0")}


def test_it_stays_bounded_keeps_the_summit_and_is_the_same_after_any_trip_through_json(monkeypatch):
    monkeypatch.setattr(archive_module, "MAX_PLACES", 200)
    monkeypatch.setattr(archive_module, "MAX_STEPS", 9000)
    rng, steady, resumed = Random(3), Archive(GAME), Archive(GAME)
    for number in range(400):
        find = random_find(rng) if number else found(["Up"] * 300, {"29 0": 300})
        steady.merge(find)
        resumed.merge(json.loads(json.dumps(find)))
        if number % 7 == 0:
            resumed = through_json(resumed)
        stored = steady.to_json()
        assert len(steady) <= 200 and sum(len(keys) for *_, keys in stored["routes"]) <= 9000
    assert directed(steady) == directed(resumed)
    assert json.dumps(stored) == json.dumps(steady.to_json()) == json.dumps(resumed.to_json())
    assert "marks 29 0 0" in [name for name, *_ in stored["places"]]


def test_the_changes_of_two_searches_merge_into_the_shortest_routes():
    archive = Archive(GAME)
    archive.merge(found(["Up"] * 9, {"1 1": 3, "2 2": 6, "3 3": 9}))
    first, second = through_json(archive), through_json(archive)
    first.learn(found(["Down"] * 5, {"2 2": 2, "4 4": 5}, **{"from": "marks 1 1 0"}))
    second.learn(found(["Right"] * 4, {"2 2": 3, "4 4": 4}, astray=True, **{"from": "marks 3 3 0"}))
    for search in (first, second):
        archive.merge(json.loads(json.dumps(search.changes())))
    assert {p.name: (archive.steps_to(p), p.tries) for p in archive.places(False)} == {
        "marks 1 1 0": (parse("Up") * 3, 1),
        "marks 2 2 0": (parse("Down") * 2, 0),
        "marks 4 4 0": (parse("Right") * 4, 0),
    }


def visit(archive, case, timeline):
    bot = Explorer(GAME, Random(1), case)
    for pressed, marks in timeline:
        bot.note(marks, pressed)
    archive.merge(bot.discoveries(case.prefix, timeline))
    return [(name, depth) for name, _, depth, *_ in archive.to_json()["places"]]


def test_a_place_whose_keys_now_lead_elsewhere_is_replaced():
    archive = Archive(GAME)
    archive.merge(found(["Up"] * 9, {"5 5": 9}))
    case = next(case for case in honest_returns(archive) if case.assignment.exact)
    assert visit(archive, case, [(9, [5, 5, 0])]) == [("marks 5 5 0", 9)]
    assert visit(archive, case, [(4, [2, 2, 0])]) == [("marks 2 2 0", 4)]


def test_games_stored_under_other_marks_are_played_again():
    old = Archive(Game(TARGET, marks=MARKS[::-1]))
    old.merge(found(["Up"] * 9, {"0 5": 3, "0 6": 9}))
    archive = through_json(old)
    case = next(case for case in honest_returns(archive) if case.assignment.exact)
    assert case.prefix == parse("Up") * 9
    assert visit(archive, case, [(4, [2, 2, 0])]) == [("marks 2 2 0", 4)]


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from slots(value[key])


@pytest.mark.parametrize(
    "junk",
    [None, True, -2, 10**400, 1e15, float("nan"), "", "marks 99 0 0", "marks x", [], {}],
    ids=lambda junk: repr(junk)[:12],
)
def test_a_damaged_archive_is_refused_or_works(junk):
    archive, rng = Archive(GAME), Random(1)
    for _ in range(2):
        archive.merge(random_find(rng))
    whole, refused = archive.to_json(), 0
    for number in range(len(list(slots(whole)))):
        stored = copy.deepcopy(whole)
        holder, key = list(slots(stored))[number]
        holder[key] = junk
        try:
            damaged = Archive(GAME, stored)
        except ValueError:
            refused += 1
            continue
        for case in directed(damaged, count=4):
            Explorer(GAME, rng, case)
        damaged.merge(random_find(rng))
    assert refused > 50
