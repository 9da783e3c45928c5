"""The explorer in real campaigns."""

import json
import os

import pytest

import support
from doubletake.bots.archive import Archive
from doubletake.bots.explorer import Explorer
from doubletake.model.case import make_case
from doubletake.model.game import Game
from doubletake.model.observation import Observation
from doubletake.model.target import KeyMap, Target
from harness_support import campaign, cases_of, fuzz, summary_of

SKIFF = support.ROOT / "examples/skiff/doubletake.toml"
FLAGS = "--bot explorer --check replay --cases 96"


def archive_of(out):
    return json.loads((out / "corpus.json").read_text())["archive"]


@pytest.fixture(scope="module")
def comedown(tmp_path_factory):
    """A target file for the tests' own build."""
    support.make("fuzz-build")
    text = (support.ROOT / "fuzz/targets/comedown.toml").read_text().split("\n[builds.")[0]
    lines = [line for line in text.splitlines() if not line.startswith("build = ")]
    path = tmp_path_factory.mktemp("target") / "comedown.toml"
    path.write_text("\n".join(lines).replace("{root}/../../build", str(support.BUILD)))
    return path


@pytest.fixture(scope="module")
def first(comedown, tmp_path_factory):
    out = tmp_path_factory.mktemp("first")
    campaign(out, comedown, f"{FLAGS} --jobs 1", expect=0)
    return out


@pytest.mark.long
def test_it_gets_deeper_with_each_generation(first):
    honest = [steps for _, _, _, cheat, steps, *_ in cases_of(first)[32:] if not cheat]
    assert sum(honest[32:]) > sum(honest[:32])
    marks = summary_of(first)["marks_without_cheats"]
    assert marks["will"]["5"], "that takes a search ahead of the cases"
    endings = marks["ending"]
    assert all(endings[death] for death in ("exhaustion", "overdose", "broken-will", "slain"))


@pytest.mark.long
def test_results_depend_neither_on_jobs_nor_on_string_hashes(first, comedown, tmp_path):
    flags = ["--target", comedown, "--out", tmp_path, "--seed", 1, *FLAGS.split(), "--jobs", 2]
    assert fuzz("run", *flags, env={**os.environ, "PYTHONHASHSEED": "5"}).returncode == 0
    assert cases_of(tmp_path) == cases_of(first)
    assert (tmp_path / "corpus.json").read_text() == (first / "corpus.json").read_text()


@pytest.mark.long
def test_a_corpus_carries_over_and_its_keys_still_lead_to_its_places(first, comedown, tmp_path):
    flags = f"--bot explorer --check replay --cases 32 --steps 300 --corpus {first}"
    campaign(tmp_path, comedown, flags, expect=0)

    def depths(out):
        archive = archive_of(out)
        return {(archive["routes"][route][1], name): n for name, route, n, *_ in archive["places"]}

    before, after = depths(first), depths(tmp_path)
    assert all(after[place] <= depth for place, depth in before.items())
    old_seeds = {seed for seed, *_ in archive_of(first)["routes"]}
    cases = cases_of(tmp_path)
    assert sum(seed in old_seeds for _, _, seed, *_ in cases) > 24
    assert max(steps for _, _, _, _, steps, *_ in cases) == 300


def test_a_damaged_corpus_is_refused_with_the_cause(first, comedown, tmp_path):
    corpus = json.loads((first / "corpus.json").read_text())
    corpus["archive"]["places"][3][2] = 10**6
    (tmp_path / "corpus.json").write_text(json.dumps(corpus))
    done = fuzz("run", "--target", comedown, "--out", tmp_path / "out", "--corpus", tmp_path)
    assert done.returncode == 2 and "depth is out of range" in " ".join(done.output.split())


def test_without_marks_it_keeps_what_is_new_on_screen(tmp_path):
    flags = "--bot explorer --check replay --cases 4 --steps 50"
    campaign(tmp_path / "a", SKIFF, flags, expect=0)
    names = {name for name, *_ in archive_of(tmp_path / "a")["places"]}
    assert {"text 1 pearls", "text 3 pearls", "glyph §"} <= names
    assert not any(":" in name for name in names), "the masked clock is no news"

    campaign(tmp_path / "b", SKIFF, f"{flags} --corpus {tmp_path / 'a'} --seed 2", expect=0)
    places = archive_of(tmp_path / "b")["places"]
    assert names <= {name for name, *_ in places}
    assert any(tries for *_, tries in places)


def test_without_marks_or_screens_it_keeps_what_shows_together_in_a_view():
    capabilities = frozenset(("script", "lanes", "reset", "view", "checkpoint"))
    keys = KeyMap("Up", "", "Right", "", "Down", "", "Left", "")
    game = Game(Target(keys=keys), capabilities=capabilities)
    case = make_case(game.target, 1, 5, "explorer", None)
    bot, archive = Explorer(game, case.rng("bot"), case), Archive(game)
    pressed = [bot.choose(Observation(corner + "." * 59 + "@" + "." * 60)) for corner in "..k.k"]
    archive.merge(bot.discoveries(pressed, []))
    places = [(name, depth) for name, _, depth, *_ in archive.to_json()["places"]]
    assert places == [("view .@", 0), ("view .@k", 2)]
