"""The tripwire, the frozen files, and the bytes of a save."""

import json
import re
import shutil
import subprocess

import pytest

import support
from doubletake.fingerprint.labels import fingerprint
from game.store import tripwire

GAME = support.ROOT / "game"
COMPILE = ["-std=c11", "-D_GNU_SOURCE", f"-I{GAME}", support.ROOT / "tests/game/store/samples.c"]


def constant(name, header):
    return int(re.search(rf"{name} = (\d+)", (GAME / header).read_text())[1])


def resave(comedown, save, folder):
    again, replay = folder / "again.json", folder / "again.replay"
    files = ["--load", save, "--save-file", again, "--replay-file", replay]
    result = comedown.run("--backend", "reader", *files)
    assert result.returncode == 0, result.stderr
    return again


def test_the_save_format_has_not_changed(samples):
    if complaint := tripwire.complaint(tripwire.fixed_world(samples)):
        pytest.fail(complaint, pytrace=False)


def test_the_fixed_world_holds_every_kind_of_piece(samples):
    save = json.loads(tripwire.fixed_world(samples))
    rules = (GAME / "sim/rules.c").read_text()
    items = [item for chunk in save["chunks"] for item in chunk["items"]]
    for names, pieces in ("creature_names", save["creatures"]), ("item_names", items):
        kinds = set(re.findall(r'"(.+?)"', re.search(rf"{names}\[\] = .*?;", rules, re.S)[0]))
        assert {piece["kind"] for piece in pieces} == kinds - {"nobody"}
    assert save["companion"] and save["friend"] and save["player"]["doses"]


def test_one_more_field_trips_the_wire_until_it_is_accepted(samples, tmp_path):
    field = '    tally(v, "food", &player->food);\n'
    visitor = (GAME / "sim/visit.c").read_text()
    (tmp_path / "visit.c").write_text(visitor.replace(field, field + field.replace('"f', '"g')))
    changed, core = tmp_path / "samples", samples.parent / "libcore.a"
    subprocess.run(
        ["cc", *COMPILE, tmp_path / "visit.c", core, "-lcjson", "-o", changed], check=True
    )
    folder = shutil.copytree(tripwire.HERE, tmp_path / "saves")

    complaint = tripwire.complaint(tripwire.fixed_world(changed), folder)
    assert re.search(r'\+.*"good":.*2,', complaint)
    assert "SAVE_VERSION" in complaint and "make accept-save-format" in complaint

    tripwire.accept(changed, folder)
    assert tripwire.complaint(tripwire.fixed_world(changed), folder) is None
    for frozen in tripwire.FROZEN.iterdir():
        assert (folder / "frozen" / frozen.name).read_bytes() == frozen.read_bytes()


@pytest.mark.parametrize("version", range(1, constant("SAVE_VERSION", "store/ladder.h") + 1))
def test_the_frozen_save_of_each_version_opens_whole(comedown, version, tmp_path):
    frozen = tripwire.FROZEN / f"save-v{version}.json"
    old, new = (
        json.loads(path.read_text()) for path in (frozen, resave(comedown, frozen, tmp_path))
    )
    assert old["version"] == version
    assert [len(new[name]) for name in ("creatures", "chunks")] == [8, 4]
    assert (new["seed"], new["rng"]) == (old["seed"], old["rng"])
    assert version < new["version"] or new == old


def test_the_frozen_replays_verify_whole_or_are_of_other_rules(comedown):
    rules = constant("RULES_VERSION", "sim/rules.h")
    version = constant("REPLAY_VERSION", "store/replay.h")
    assert (tripwire.FROZEN / f"replay-v{version}-rules{rules}.replay").exists()
    for replay in tripwire.FROZEN.glob("*.replay"):
        lines = [json.loads(line) for line in replay.read_text().splitlines()]
        verdict = json.loads(comedown.run("--verify", "--json", replay).stdout)
        if lines[0]["rules"] != rules:
            assert verdict["status"] == "incompatible"
            continue
        assert (verdict["status"], verdict["last"]) == ("ok", lines[-1]), (
            "The same commands give another game now. If that was meant, raise RULES_VERSION in "
            "game/sim/rules.h and run `make accept-save-format`."
        )


def test_a_relabelled_save_loads_the_same_and_keeps_its_fingerprint(comedown, samples, tmp_path):
    original = tripwire.fixed_world(samples)
    relabelled = tmp_path / "relabelled.json"
    relabelled.write_bytes(re.sub(rb'"@(\d+)"', lambda m: b'"@z%d"' % (99 - int(m[1])), original))
    again = resave(comedown, relabelled, tmp_path)
    assert relabelled.read_bytes() != again.read_bytes() == original
    assert fingerprint(relabelled) == fingerprint(again)


def test_another_launch_or_compiler_writes_the_same_bytes(samples, tmp_path):
    core = [*GAME.glob("sim/*.c"), *GAME.glob("store/*.c")]
    other = tmp_path / "clang"
    subprocess.run(
        ["clang", "-funsigned-char", *COMPILE, *core, "-lcjson", "-o", other], check=True
    )
    written = set()
    for launch, program in enumerate([samples, samples, other]):
        replay, save = tmp_path / f"{launch}.replay", tmp_path / f"{launch}.json"
        subprocess.run([program, "game", replay, save], check=True)
        written.add((save.read_bytes(), replay.read_bytes().split(b"\n", 1)[1]))
    assert len(written) == 1


def test_a_bad_save_exits_2_and_a_newer_one_3(comedown, tmp_path):
    text = (tripwire.FROZEN / "save-v1.json").read_text()
    for old, new, code, field in [
        ('"will": 6', '"will": 60', 2, "player.will"),
        ('"version": 1', '"version": 99', 3, "version"),
    ]:
        (tmp_path / "bad.json").write_text(text.replace(old, new))
        result = comedown.run("--backend", "reader", "--load", tmp_path / "bad.json")
        assert result.returncode == code
        assert f"bad.json: {field}" in result.stderr
