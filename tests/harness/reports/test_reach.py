"""What a campaign says that it reached, and the files that it leaves to prove it."""

import json
import platform
import re
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from doubletake.model.case import make_case
from doubletake.model.reach import Extent, Reach, View
from doubletake.model.recording import MOST_BYTES, MOST_RECORDINGS, Footprint, greedy_cover
from doubletake.reports import html, reach, summary
from doubletake.runs.batch import run_batch
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder, prepare
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file
from harness_support import cases_played, commit, fuzz, start, summary_of, toy
from report_pages import one, texts

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="breakpoints need x86-64")

SOURCE = Path(__file__).with_name("tower.c")
TOWER = """\
name = "tower"
host = "terminal"
build = ["sh", "-c", "cd '{root}' && cc -g $(cat flags) tower.c -o tower"]
play = ["{root}/tower", "{replay}"]
replay = ["{root}/tower", "{replay}", "back"]
[keys]
quit = ["Shift+Q"]
[state]
fields = ["world"]
clock = "world.turn"
[search]
progress = ["world.floor", "world.mana"]
"""
QUICK = "--seed 1 --check replay --jobs 1".split()
COMEDOWN = "--seed 1 --cases 70 --steps 25 --check replay,save-load".split()
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="


def run(out, *flags, **options):
    done = fuzz("run", "--out", out, *flags, **options)
    assert done.returncode == 0, done.output
    return done.stdout


def lines_in(out):
    """Maps each line of coverage.info to whether it ran, by its file and its number."""
    lines = {}
    for record in (out / "coverage.info").read_text().split("SF:")[1:]:
        for number, count in re.findall(r"^DA:(\d+),(\d)$", record, re.MULTILINE):
            lines[record.partition("\n")[0], int(number)] = count == "1"
    return lines


def evidence(out):
    files = [out / "coverage.info", out / "recordings.json", *(out / "recordings").iterdir()]
    found = summary_of(out)
    return found["coverage"], found["progress"], {path.name: path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def tower(tmp_path_factory):
    """The game's folder, with a campaign of its last commit in out/, and what that printed."""
    folder = tmp_path_factory.mktemp("tower")
    shutil.copy(SOURCE, folder)
    (folder / "doubletake.toml").write_text(TOWER)
    (folder / "flags").touch()
    commit(folder, "First")
    said = run("out", *QUICK, "--cases", 1, "--steps", 60, "--ref", "HEAD", cwd=folder)
    (folder / "said").write_text(said)
    return folder


@pytest.fixture(scope="module")
def comedown(tmp_path_factory):
    run(out := tmp_path_factory.mktemp("comedown"), *COMEDOWN, "--jobs", 1)
    return out


def test_coverage_and_progress_agree_with_what_the_game_can_do(tower):
    found, lines = summary_of(tower / "out"), lines_in(tower / "out")
    assert found["coverage"] == {
        "unit": "lines",
        "reached": sum(lines.values()),
        "total": len(lines),
    }
    assert next(iter(found["progress"].items())) == ("world.floor", 2)
    for comment, ran in (("Only on the stairs", True), ("No key gets here", False)):
        number = SOURCE.read_text().partition(comment)[0].count("\n") + 1
        assert lines[str(tower / "tower.c"), number] is ran  # Not in the working tree of --ref.
    said = (tower / "said").read_text()
    assert f"Coverage: {sum(lines.values())} of the game's {len(lines)} lines ran" in said
    assert "highest values were floor 2" in said
    assert "Not found: world.mana, under [search], never came up" in said


def test_no_result_holds_source_text(tower):
    files = [path for path in (tower / "out").rglob("*") if path.is_file()]
    stored = b"".join(path.read_bytes() for path in files)
    assert b"dragon" in stored and b"tiptoe" not in stored


def test_the_page_shows_it_on_its_first_screen_and_the_places_as_text(visit, tower):
    page = visit(tower / "out")
    box = one(page, "#reached").rect
    assert box["y"] + box["height"] < 500 and "floor 2" in one(page, "#reached").text
    assert texts(page, "#climbs figcaption b")[:2] == ["coverage", "floor"]
    assert one(page, "#climbs svg").rect["height"] > 50
    assert any(place.endswith("Floor:2") for place in texts(page, "#places pre"))
    assert texts(page, "#places pre")[0].startswith("</pre><img src=x")
    assert texts(page, "img") == []
    assert texts(page, "#never-run td")[0].startswith("dragon tower.c:")
    assert " verify " in one(page, "#recordings code").text


def test_a_place_in_a_window_is_a_picture(visit, tower):
    found = summary.read(tower / "out")
    views = [View('"><b>room', 7, png=DOT)]
    page = visit(html.render(replace(found, reach=replace(found.reach, views=views))))
    assert one(page, "#places img").get_property("naturalWidth") == 1
    assert texts(page, "#places figcaption") == ['"><b>room, after 7 steps']


def test_a_later_build_that_plays_differently_fails_though_its_playback_checks_nothing(tower):
    assert fuzz("verify", "out", cwd=tower).returncode == 0
    (tower / "flags").write_text("-DSTRIDE=2")
    done = fuzz("verify", "out/recordings", cwd=tower)
    assert done.returncode == 1 and "case-0.replay: desync at turn" in done.stdout


def test_a_ported_game_is_measured_under_its_checks_and_its_marks_are_its_progress(comedown):
    found = summary_of(comedown)
    ran = {Path(file).name for (file, _), ran in lines_in(comedown).items() if ran}
    assert {"save.c", "verify.c"} <= ran
    assert 0.3 < found["coverage"]["reached"] / found["coverage"]["total"] < 0.9
    reached = [int(label) for label, cases in found["marks"]["distance"].items() if cases]
    assert found["progress"]["distance"] == max(reached)


def test_a_few_recordings_have_every_value_of_a_mark_that_any_case_had(comedown):
    found = summary.read(comedown)
    assert 1 < len(found.recordings) == len([*(comedown / "recordings").iterdir()]) < 15
    for name, counts in found.marks.items():
        values = {f"{name}={value}" for value, cases in enumerate(counts.values()) if cases}
        assert values <= found.recorded.levels
    assert fuzz("verify", comedown).returncode == 0


def test_the_number_of_jobs_changes_nothing(comedown, tmp_path):
    run(tmp_path, *COMEDOWN, "--jobs", 3)
    assert evidence(tmp_path) == evidence(comedown)


@pytest.mark.long
def test_an_interrupted_run_shows_what_never_ran_and_resumes_to_the_same(tmp_path):
    flags, out = "--seed 1 --cases 320 --check replay".split(), tmp_path / "resumed"
    first = start("run", "--out", out, *flags, "--jobs", 1)
    cases_played(first)
    first.send_signal(signal.SIGINT)
    first.communicate()
    assert first.returncode == 130 and 'id="never-run"' in (out / "index.html").read_text()
    run(out, "--resume")
    run(tmp_path / "whole", *flags)
    assert evidence(out) == evidence(tmp_path / "whole")


def test_report_writes_it_all_again_and_replaces_nothing_of_the_users(comedown, tmp_path):
    out = shutil.copytree(comedown, tmp_path / "out")
    edited, lost, *_ = sorted((out / "recordings").iterdir())
    index = json.loads((out / "recordings.json").read_text())
    entry = next(entry for entry in index["recordings"] if entry["file"] == lost.name)
    index["recordings"] += [{**entry, "file": name} for name in ("stale", "mine")]
    (out / "recordings.json").write_text(json.dumps(index))
    lost.rename(lost.with_name("stale"))
    (out / "coverage.info").unlink()
    for path in (edited, lost.with_name("mine")):
        path.write_text("mine")
    assert fuzz("report", out).returncode == 0
    assert evidence(out)[2] == {**evidence(comedown)[2], edited.name: b"mine", "mine": b"mine"}
    assert "is not the file that was recorded" in fuzz("verify", out).stderr
    (out / "coverage.info").write_text("TN:\n")
    assert "did not write" in fuzz("report", out).stderr
    assert (out / "coverage.info").read_text() == "TN:\n"


def test_recordings_count_towards_the_disk_limit(tmp_path):
    target = toy(tmp_path / "game")
    script = tmp_path / "game/toy_game.py"
    padded = 'print(RULES, seed, " " * 450_000, file'  # With its copy in campaign.db, over 1 MB.
    script.write_text(script.read_text().replace("print(RULES, seed, file", padded))
    flags = "--target", target, *QUICK, "--cases", 2, "--steps", 5, "--max-disk-mb", 1
    done = fuzz("run", "--out", tmp_path / "out", *flags)
    assert done.returncode == 2 and "has reached --max-disk-mb" in done.stderr


def test_a_game_that_cannot_be_measured_says_why_and_still_leaves_recordings(tmp_path):
    target, out = toy(tmp_path / "game"), tmp_path / "out"
    said = run(out, "--target", target, *QUICK, "--cases", 2, "--steps", 12)
    assert "Coverage: not measured, because Python" in said and "without -E, -I and -S" in said
    assert summary_of(out)["coverage"] is None and not (out / "coverage.info").exists()
    done = fuzz("verify", out, "--target", toy(tmp_path / "game", "new-rules"))
    assert done.returncode == 2 and "rules have changed since 2 of them" in done.stdout
    assert "are of 'toy', not 'comedown'" in fuzz("verify", out).stderr


@pytest.mark.parametrize(
    "last_rise, label, words",
    [(75, "Still rising", "depth rose in the last 25 cases"), (74, "Levelled off", "first 75 of")],
)
def test_a_number_is_still_rising_if_it_rose_in_the_last_quarter(tower, last_rise, label, words):
    reached = Reach("lines", total=10)
    for case in range(100):
        reached.add(Extent(case, highest={"depth": min(case, last_rise)}), None, 5, case)
    found = replace(summary.read(tower / "out"), cases=100, reach=reached)
    assert words in dict(reach.lines(found))[label]


def test_a_worker_whose_build_has_other_code_measures_nothing_and_says_so(comedown):
    with open_scratch() as scratch:
        game = prepare(target_file.load(None), BuildOrder(), scratch.root, scratch, print)
        judge = Judge(replace(game, code_layout="another"), scratch)
        (extent,) = run_batch(judge, [make_case(game.target, 1, 0, "classic", 5)]).extents
    assert not (extent.played or extent.checked)
    (found := summary.read(comedown)).reach.add(extent, None, 0, 1.0)
    assert dict(reach.lines(found))["Not measured"].startswith("1 case, whose worker")


def test_the_cover_drops_what_others_hold_and_keeps_to_its_limits():
    def cover(*rows):
        footprints = (Footprint(case, *row) for case, row in enumerate(rows))
        return [footprint.case for footprint in greedy_cover(footprints)]

    none, deep = frozenset(), frozenset(["floor=2"])
    assert cover((1, 0b001, none), (1, 0b011, none), (1, 0b100, none), (1, 0, deep)) == [1, 2, 3]
    assert cover((MOST_BYTES - 1, 0b0111, none), (2, 0b1000, none), (1, 0, deep)) == [0, 2]
    assert len(cover(*((1, 1 << point, none) for point in range(99)))) == MOST_RECORDINGS
