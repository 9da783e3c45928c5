"""What each released format version wrote still opens whole. Never edit frozen/; add to it."""

import shutil
from pathlib import Path

import pytest

from doubletake.store import upgrade
from doubletake.targets import target_file
from harness_support import campaign, fuzz, summary_of, toy

FROZEN = sorted(Path(__file__).with_name("frozen").glob("[0-9]"))


@pytest.fixture(params=FROZEN, ids=lambda path: path.name)
def old(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "old")


def test_the_newest_formats_have_a_sample():
    newest = max(upgrade.FAILURE_VERSION, upgrade.CAMPAIGN_VERSION, upgrade.CORPUS_VERSION)
    assert FROZEN[-1].name == str(newest)


def test_a_campaign_reports_all_that_it_did(old):
    before = summary_of(old)
    assert fuzz("report", old).returncode == 1
    after = summary_of(old)
    assert before.pop("version") <= after.pop("version") == upgrade.SUMMARY_VERSION
    for old_row, new_row in zip(before.pop("failures"), after.pop("failures"), strict=True):
        assert old_row.items() <= new_row.items()
        assert new_row["assumed"] == old_row.get("assumed", 0)
        assert new_row["suspects"] == [] and new_row["advice"]
    assert before.items() <= after.items()


def test_a_failure_shows_and_reruns_and_keeps_its_id(old, tmp_path):
    (folder,) = (old / "failures").iterdir()
    assert target_file.load(folder / "target.toml").keys.ui == (("QuestionMark", "Esc"),)
    assert "QuestionMark Esc" in fuzz("show", folder).stdout
    assert fuzz("repro", folder, "--target", toy(tmp_path / "fixed")).returncode == 0
    faulty = toy(tmp_path / "faulty", "help-draws")
    assert fuzz("repro", folder, "--target", faulty).returncode == 1
    flags = f"--known {old} --cases 2 --steps 12 --check ui-keys --shrink-seconds 0"
    (row,) = campaign(tmp_path / "out", faulty, flags, expect=0)["failures"]
    assert (row["id"], row["status"]) == (folder.name, "known")


def test_a_corpus_starts_a_campaign(old, tmp_path):
    flags = f"--corpus {old} --bot explorer --cases 2 --steps 12 --check replay"
    assert campaign(tmp_path / "out", toy(tmp_path / "game"), flags, expect=0)["passed"] == 2


@pytest.mark.parametrize(
    "old, loose", [({"kind": "hang"}, True), ({"kind": "hang", "naming": 2}, False)]
)
def test_only_the_first_releases_signatures_are_loose(old, loose):
    assert upgrade.failure({"version": 1, **old})["loose_signature"] is loose


def test_a_folder_from_before_suspects_offers_its_site():
    site = {"function": "roll", "file": "dice.c", "line": 5}
    record = upgrade.failure({"version": 1, "kind": "desync", "site": site})
    assert record["suspects"] == [{**site, "why": "draws"}]
