"""Nothing lost, and nothing left behind."""

import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness_support import (
    FUZZ,
    await_end,
    campaign,
    cases_of,
    cases_played,
    findings_of,
    fuzz,
    processes_with,
    read_until,
    start,
    summary_of,
    toy,
)


@pytest.fixture
def marked():
    """An environment whose scratch folders and processes can be told from any others."""
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        yield {**os.environ, "TMPDIR": scratch}


def left_behind(marked):
    return processes_with(f"TMPDIR={marked['TMPDIR']}") or os.listdir(marked["TMPDIR"])


@pytest.mark.sampled(3)
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_game_or_child_of_one_outlives_the_harness(tmp_path, marked, stop):
    target = toy(tmp_path / "game", "child", "hang", reply_seconds=600)
    os.mkfifo(pipe := tmp_path / "hangs")
    marked["TOY_HANGS"] = str(pipe)
    run = start("run", "--target", target, "--out", tmp_path / "out", "--jobs", 2, env=marked)
    with pipe.open("rb") as hangs:
        read_until(hangs, "hung")
    assert len(processes_with(f"DOUBLETAKE_ENDPOINT=ipc://{marked['TMPDIR']}")) > 2
    run.send_signal(stop)
    run.communicate()
    assert run.returncode == (-stop if stop == signal.SIGKILL else 130)
    if stop == signal.SIGKILL:
        await_end(processes_with(f"TMPDIR={marked['TMPDIR']}"))
    assert not left_behind(marked)


@pytest.mark.long
def test_a_run_can_be_read_but_not_written_by_others_and_reports_when_stopped(tmp_path):
    run = start("run", "--hours", 1, "--turns", 50, "--out", tmp_path)
    try:
        cases_played(run)
        assert "No bugs so far" in fuzz("report", tmp_path).stdout
        second = fuzz("run", "--resume", "--out", tmp_path)
        assert second.returncode == 2 and "another campaign is writing" in second.stderr
    finally:
        run.send_signal(signal.SIGINT)
        output, _ = run.communicate()
    assert run.returncode == 130 and b"--resume" in output
    summary = summary_of(tmp_path)
    assert not summary["complete"] and summary["cases"] == len(cases_of(tmp_path))
    assert "not complete" in (tmp_path / "junit.xml").read_text()
    again = fuzz("run", "--out", tmp_path)
    assert again.returncode == 2 and "--resume" in again.stderr
    other = fuzz("run", "--resume", "--out", tmp_path, "--turns", 9)
    assert other.returncode == 2 and "began with --steps 50" in other.stderr


@pytest.mark.long
def test_hours_lifts_the_default_number_of_cases(tmp_path):
    summary = campaign(tmp_path, None, "--hours 0.001 --turns 1 --check replay", expect=0)
    assert summary["complete"] and summary["cases"] != 250 and summary["seconds"] >= 3.6


def test_killed_and_resumed_it_ends_as_an_unbroken_run_does(tmp_path, planted):
    flags = f"--target {planted('tolerance-unsaved')} --cases 130 --turns 30 --shrink-seconds 0"
    flags += " --check replay,save-load"
    campaign(tmp_path / "whole", None, flags, expect=1)
    out = tmp_path / "broken"
    stops = [("^Starting", signal.SIGKILL), ("^Seed", signal.SIGKILL), (" cases,", signal.SIGKILL)]
    for words, stop in [*stops, ("diagnosing|^New", signal.SIGINT), ("^Seed", signal.SIGTERM)]:
        run = start("run", "--resume", "--seed", 1, "--out", out, *flags.split())
        read_until(run.stdout, words)
        run.send_signal(stop)
        run.communicate()
    campaign(out, None, f"{flags} --resume", expect=1)
    assert cases_of(out) == cases_of(tmp_path / "whole")
    assert findings_of(out) == findings_of(tmp_path / "whole")


def test_resume_refuses_another_binary(tmp_path):
    target, out = toy(tmp_path / "game"), tmp_path / "out"
    run = start("run", "--target", target, "--out", out)
    read_until(run.stdout, "^Seed")
    run.kill()
    run.communicate()
    with (target.parent / "toy_game.py").open("a") as game:
        game.write("# Edited.\n")
    done = fuzz("run", "--resume", "--out", out)
    assert done.returncode == 2 and "the binary changed" in done.stderr


@pytest.mark.long
def test_a_full_disk_stops_the_run_and_loses_nothing(tmp_path):
    flags = "--cases 640 --turns 5 --check replay"
    campaign(tmp_path / "whole", None, flags, expect=0)
    small, out = tmp_path / "small", tmp_path / "out"
    small.mkdir()
    script = f"""mount -t tmpfs -o size=500k none {small} || exit 77
        "$@" --out {small}/out; status=$?; cp -r {small}/out {out}; exit $status"""
    command = ["unshare", "-rm", "sh", "-c", script, "sh", *FUZZ, "run", "--seed", "1"]
    done = subprocess.run([*command, *flags.split()], capture_output=True, text=True)
    if done.returncode == 77 or done.stderr.startswith("unshare"):
        pytest.skip("this user may not mount a small disk")
    assert done.returncode == 2 and "full" in done.stderr and "--resume" in done.stderr
    assert 0 < len(cases_of(out)) < 640
    campaign(out, None, "--resume", expect=0)
    assert cases_of(out) == cases_of(tmp_path / "whole")


def test_the_disk_cap_stops_the_run(tmp_path):
    Path(tmp_path, "ballast").write_bytes(bytes(2 << 20))
    done = fuzz("run", "--out", tmp_path, "--max-disk-mb", 1, "--turns", 5, "--cases", 2)
    assert done.returncode == 2 and "--max-disk-mb 1" in done.stderr
