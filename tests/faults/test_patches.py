"""Every patch applies to today's game, and its header names things that exist."""

import re

import pytest

import support
from bench import catalogue
from bench.planting import apply, plant
from doubletake.checks import CHECKS
from doubletake.support import git
from doubletake.support.errors import UserError

EVERY_PATCH = pytest.mark.parametrize("patch", catalogue.everything(), ids=lambda patch: patch.name)
GAME_WORDS = {
    word
    for file in support.ROOT.glob("game/**/*.[ch]")
    for word in re.findall(r"\w+", file.read_text())
}


@EVERY_PATCH
def test_applies(patch):
    apply(patch, support.ROOT, "--dry-run")


@EVERY_PATCH
def test_header_names_real_checks_and_code(patch):
    assert set(patch.checks) <= set(CHECKS)
    words = GAME_WORDS | set(re.findall(r"\w+", patch.path.read_text().partition("\n--- ")[2]))
    assert {word for name in patch.wrong for word in name.split(".")} <= words


@pytest.mark.parametrize(
    "suspects, rank",
    [
        (["visit_player"], 1),
        (["mind_dose", "player_t.tolerance"], 2),
        (["visit_player.its_static"], 1),
        (["player_t.stun", "visit_player_too", "tolerance"], None),
    ],
)
def test_a_suspect_is_right_by_its_function_or_member(suspects, rank):
    assert catalogue.named("tolerance-unsaved").rank_among(suspects) == rank


def test_faults_can_be_blamed_and_harmless_changes_cannot():
    assert all(patch.checks and patch.wrong for patch in catalogue.faults())
    assert not any(patch.checks for patch in catalogue.harmless())
    names = [patch.name for patch in catalogue.everything()]
    assert len(names) == len(set(names))


def test_planting_changes_only_the_patched_files_of_the_copy(tmp_path):
    target = plant(["menu-ticks-stun", "tolerance-unsaved"], tmp_path)
    assert target == tmp_path / "fuzz/targets/comedown.toml"
    changed = git.run(tmp_path, "diff", "--name-only", "HEAD").split()
    assert changed == ["game/sim/visit.c", "game/ui/menu.c"]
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
    assert (read.kind, read.checks, read.wrong) == ("UI leak", original.checks, original.wrong)
    copy.write_text("Kind: Time\n--- a/game/main.c\nMistake: too late\n")
    with pytest.raises(UserError, match="add a 'Mistake:' line"):
        catalogue.read(copy)
