"""comedown --verify, as scripts see it."""

import json
import os
import signal
import subprocess

import pytest

import support


@pytest.fixture(scope="module")
def good(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    subprocess.run([samples, "game", folder / "good.replay", folder / "end.json"], check=True)
    return folder / "good.replay"


def checkpoint(replay, step):
    return json.loads(replay.read_text().splitlines()[2 * step + 1])


def edited(replay, name, old, new):
    assert old in replay.read_text()
    replay.with_name(name).write_text(replay.read_text().replace(old, new, 1))
    return replay.with_name(name)


@pytest.fixture(scope="module")
def desynced(good):
    return edited(good, "desynced.replay", checkpoint(good, 5)["digest"]["world"], "00000000")


def verdicts(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_desync_names_line_turn_section_and_values(comedown, good, desynced):
    actual = checkpoint(good, 5)
    result = comedown.run("--verify", desynced)
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        f"{desynced}:12: desync at turn {actual['turn']} (step 5): world",
        f"  digest.world: expected 00000000, actual {actual['digest']['world']}",
    ]
    [verdict] = verdicts(comedown.run("--verify", "--json", desynced))
    assert verdict["last"] == verdict["mismatch"]["actual"] == actual
    assert verdict["mismatch"]["expected"] == checkpoint(desynced, 5)
    assert verdict["mismatch"]["sections"] == ["world"]


def test_each_file_gets_a_verdict_and_the_gravest_sets_the_exit_code(comedown, good, desynced):
    other = edited(good, "other.replay", '"rules":', '"rules":9')
    odd = good.with_name(os.fsdecode(b'mis"sing\n\xff'))
    files = [good, other, odd, desynced]
    for count, code in enumerate([0, 3, 2, 1], start=1):
        result = comedown.run("--verify", "--json", *reversed(files[:count]))
        assert result.returncode == code
    found = verdicts(result)
    assert [one["status"] for one in found] == ["desync", "unreadable", "incompatible", "ok"]
    assert found[1]["file"].endswith('mis"sing\n\ufffd') and "No such file" in found[1]["error"]


def test_a_torn_line_is_a_warning(comedown, good, tmp_path):
    (tmp_path / "torn").write_bytes(good.read_bytes()[:-20])
    result = comedown.run("--verify", tmp_path / "torn")
    assert result.returncode == 0
    assert "torn:606: warning" in result.stderr and "ok: 302 steps" in result.stdout


def test_inspection_plays_past_a_mismatch_and_stops_at_the_end(comedown, good, desynced):
    for asked, step in (0, 0), (100, 100), (9999, 302):
        flags = ["--dump-at", asked, "--trace-at", asked]
        [verdict] = verdicts(comedown.run("--verify", "--json", *flags, desynced))
        player = verdict["state"]["player"]
        assert verdict["mismatch"]["step"] == 5
        assert [player["x"], player["y"]] == checkpoint(good, step)["player"]
        assert verdict["state"]["turn"] == checkpoint(good, step)["turn"]
        assert verdict["screen"]["cells"].count("@") == 1
        made_start = any(draw["function"] == "add_first_dose" for draw in verdict["draws"])
        assert made_start == (step == 0)


def test_a_break_is_a_sigtrap_which_crashes_only_its_own_file(comedown, good):
    assert comedown.run("--verify", "--break-at", 3, good).returncode == -signal.SIGTRAP
    result = comedown.run("--verify", "--json", "--break-at", 3, good, good.with_name("missing"))
    assert [one["status"] for one in verdicts(result)] == ["crash", "unreadable"]
    assert result.returncode == 4


def test_a_killed_verifier_takes_its_child_with_it(comedown, tmp_path):
    os.mkfifo(tmp_path / "endless")
    command = [support.BUILD / "fuzz/comedown", "--verify", tmp_path / "endless", os.devnull]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        with open(tmp_path / "endless", "w"):  # opens once the child is reading
            process.kill()
            assert process.communicate(timeout=30)[0] == b""  # the child holds the pipe too
