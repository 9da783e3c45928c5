"""Every patch applies to today's game, and its header names things that exist."""

import json
import re
import subprocess

import pytest

import support
from doubletake.checks import CHECKS
from doubletake.support.errors import UserError
from faultbench import catalogue, patched, plant
from faultbench.planting import apply

EVERY_PATCH = pytest.mark.parametrize("patch", catalogue.everything(), ids=lambda patch: patch.name)


def fields_of(value, path=""):
    yield path
    if isinstance(value, dict):
        for name, member in value.items():
            yield from fields_of(member, f"{path}.{name}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            yield from fields_of(item, f"{path}[]")


@pytest.fixture(scope="module")
def dump_fields(tmp_path_factory):
    support.make("fuzz-build")
    replay = tmp_path_factory.mktemp("dump") / "empty.replay"
    rules = re.search(r"RULES_VERSION = (\d+)", (support.ROOT / "game/sim/rules.h").read_text())
    replay.write_text(json.dumps({"version": 1, "rules": int(rules[1]), "seed": "1"}) + "\n")
    command = [support.BUILD / "fuzz/comedown", "--verify", "--json", "--dump-at", "0", replay]
    state = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["state"]
    # Nobody starts with a dose.
    return {*fields_of(state), "player.doses[].kind", "player.doses[].strength"}


@EVERY_PATCH
def test_applies(patch):
    apply(patch, support.ROOT, "--dry-run")


@EVERY_PATCH
def test_header_names_real_checks_and_fields(patch, dump_fields):
    assert set(patch.checks) <= set(CHECKS)
    added = re.findall(r'^\+.*\(v, "(\w+)"', patch.path.read_text(), re.MULTILINE)
    assert {field.removesuffix(".*") for field in patch.fields} <= {*dump_fields, *added}


def test_faults_can_be_blamed_and_harmless_changes_cannot():
    assert all(patch.checks for patch in catalogue.faults())
    assert not any(patch.checks for patch in catalogue.harmless())
    names = [patch.name for patch in catalogue.everything()]
    assert len(names) == len(set(names))


def test_planting_changes_only_the_patched_files_of_the_copy(tmp_path):
    target = plant(["menu-ticks-stun", "tolerance-unsaved"], tmp_path)
    assert target == tmp_path / "fuzz/targets/comedown.toml"
    assert patched.functions(tmp_path) == {("menu.c", "resume"), ("visit.c", "visit_player")}
    times = [(top / "game/sim/ai.c").stat().st_mtime_ns for top in (tmp_path, support.ROOT)]
    assert times[0] == times[1]
    assert "time has passed" not in (support.ROOT / "game/ui/menu.c").read_text()


def test_a_patch_that_has_rotted_is_an_error(tmp_path):
    with pytest.raises(UserError, match="tolerance-unsaved.patch no longer applies"):
        plant(["tolerance-unsaved", "tolerance-unsaved"], tmp_path)


def test_a_header_may_come_from_another_system(tmp_path):
    original = catalogue.named("view-makes-chunks")
    copy = tmp_path / "copy.patch"
    copy.write_bytes(b"\xef\xbb\xbf" + original.path.read_bytes().replace(b"\n", b"\r\n"))
    read = catalogue.read(copy)
    assert (read.kind, read.checks, read.fields) == ("UI leak", original.checks, original.fields)
    copy.write_text("Kind: Time\n--- a/game/main.c\nMistake: too late\n")
    with pytest.raises(UserError, match="add a 'Mistake:' line"):
        catalogue.read(copy)
