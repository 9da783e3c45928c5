"""A campaign goes on from a recording, from an earlier campaign, and from a person's saves."""

import json
import os
import shutil
from pathlib import Path

import pytest

import doubletake
from doubletake.runs import searching
from doubletake.store import corpus
from doubletake.support import cache
from harness_support import cases_of, summary_of

GAMES = sorted(path for path in Path("/var/games").glob("*") if path.is_dir())
TO_FLOOR_3 = "\x1b[C\x1b[B" * 20 + "sesame" + "\x1b[C\x1b[B" * 5 + "sesame"


def failure_of(out):
    (row,) = summary_of(out)["failures"]
    return out / row["path"]


def forget_recordings(vault, name):
    kept = vault.corpus(name)
    assert kept["recorded"]
    (vault.folder / name / "corpus.json").write_text(json.dumps(kept | {"recorded": []}))


def test_the_search_goes_on_from_a_recording_and_then_from_its_own_corpus(vault):
    vault.command("record", "--out", "played", "--seed", 5, keys=TO_FLOOR_3)
    vault.run("--corpus played --cases 1 --out first")
    assert [case[2:5] for case in cases_of(vault.folder / "first")] == [("5", 0, 62)]
    assert "Floor 3" in vault.command("watch", "first", "--list").splitlines()[1]

    # Without the recording, only what the search has kept leads there.
    forget_recordings(vault, "first")
    assert "has changed" not in vault.run("--corpus first --cases 1 --out second")
    assert summary_of(vault.folder / "second")["progress"]["Floor"] == 3


@pytest.mark.long
def test_the_corpus_of_another_build_is_played_again_and_not_trusted(vault):
    vault.command("record", "--out", "played", keys=TO_FLOOR_3 + "\x1b[C" * 3)
    vault.run("--corpus played --cases 1 --out old")
    forget_recordings(vault, "old")
    vault.build("-DTRAPPED=1")
    assert "has changed" in vault.run("--corpus old --cases 1 --out trapped", expect=1)

    # If the route leads elsewhere now, nothing is claimed for it.
    vault.build('-DPASSWORD="mellon"')
    vault.run("--corpus old --cases 4 --out changed")
    assert summary_of(vault.folder / "changed")["progress"]["Floor"] == 1
    assert "Floor 3" not in vault.command("watch", "changed", "--list")


@pytest.mark.long
def test_the_results_do_not_depend_on_jobs_and_outlast_a_kill(vault):
    vault.command("record", "--out", "played", keys=TO_FLOOR_3)
    for jobs in (1, 2):
        vault.run(f"--corpus played --cases 10 --steps 80 --out {jobs} --jobs {jobs}")
    assert cases_of(vault.folder / "1") == cases_of(vault.folder / "2")
    assert vault.corpus("1") == vault.corpus("2")
    (vault.folder / "1/corpus.json").unlink()
    assert "Floor:3" in vault.command("watch", "1")


@pytest.mark.long
def test_the_furthest_route_outlasts_its_islands_change_of_seed(vault, monkeypatch):
    vault.command("record", "--out", "played", "--seed", 5, keys=TO_FLOOR_3)
    monkeypatch.setattr(searching, "MOST_BARREN", 0)
    monkeypatch.chdir(vault.folder)
    doubletake.run(corpus="played", out="out", cases=12, steps=70, seed=1, jobs=1, check="replay")
    assert "5" not in [case[2] for case in cases_of(vault.folder / "out")[-8:]]
    assert "Floor:3" in vault.command("watch", "out", "--route", 1)


@pytest.mark.parametrize(
    "damage", [{"islands": [{"keys": 3}]}, {"recorded": [{"seed": "1", "steps": "Up"}]}]
)
def test_a_damaged_corpus_is_refused_with_a_remedy(vault, damage):
    head = {"format": "doubletake corpus", "version": 2, "game": "vault"}
    (vault.folder / "corpus.json").write_text(json.dumps(head | damage))
    output = vault.run("--corpus . --out out", expect=2)
    assert "is damaged" in output and "intact copy" in output and "Starting" not in output


def test_islands_that_do_not_fit_are_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "MAX_BYTES", 1000)
    corpus.write(tmp_path, corpus.Contents("game", islands=["a" * 500, "b" * 500, "c"]))
    assert corpus.read(tmp_path).islands == ["a" * 500, "c"]
    assert (tmp_path / corpus.NAME).stat().st_size <= 1000


@pytest.mark.long
def test_a_failure_from_a_save_reproduces_but_does_not_hold_it(vault, tmp_path_factory):
    (save := tmp_path_factory.mktemp("saves") / "mine").write_text(
        text := f"3 {os.urandom(8).hex()}"
    )
    vault.build("-DTRAPPED=1")
    vault.describe('[keys]\nsave = ["F5"]\nload = ["Shift+L"]\n')
    vault.run(f"--saves {save}=~/.vault/slot --cases 1 --out out", expect=1)
    assert save.read_text() == text
    files = [path for path in (vault.folder / "out").rglob("*") if path.is_file()]
    assert not any(text.encode() in path.read_bytes() or "saves" in path.name for path in files)

    save.write_text("1")  # The person has played on.
    folder = shutil.copytree(failure_of(vault.folder / "out"), vault.folder / "copy")
    vault.command("repro", folder, expect=1)
    record = folder / "failure.json"
    record.write_text(record.read_text().replace('"saves": "', '"saves": "0'))
    assert "Name them with --saves" in vault.command("repro", folder, expect=2)


@pytest.mark.long
def test_shared_saves_go_with_the_failure(vault):
    (vault.folder / "mine").write_text(f"3 {os.urandom(8).hex()}")
    vault.build("-DTRAPPED=1")
    vault.run("--saves mine=slot --share-saves --cases 2 --out out", expect=1)
    shutil.rmtree(cache.folder() / f"saves-{vault.corpus('out')['source']['saves']}")
    vault.command("repro", failure_of(vault.folder / "out"), expect=1)


@pytest.mark.skipif(not GAMES, reason="no game with scores is installed")
def test_a_save_reaches_a_folder_that_the_sandbox_copies(vault):
    (vault.folder / "mine").write_text("the treasure")
    place = GAMES[0] / "slot"
    game = "bash", "-c", f"read x; cat {place}; read x"
    assert "the treasure" in vault.command(
        "record", "--saves", f"mine={place}", "--", *game, keys="\n"
    )
    assert not place.exists()


def test_a_target_file_puts_a_save_into_the_games_own_folder(vault):
    (vault.folder / "mine").write_text("4")
    vault.describe('[saves]\nstart = ["mine=slot"]\n')
    assert "Floor:4" in vault.command("record", keys="L")
    assert not (vault.folder / "slot").exists()
    vault.describe('[saves]\nstart = ["lost"]\n')
    assert "lost is no file or folder" in vault.command("record", keys="L", expect=2)
