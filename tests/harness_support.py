"""Runs the harness as a user would, on comedown or on the toy game."""

import contextlib
import json
import os
import re
import select
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

from support import ROOT

FUZZ = [sys.executable, str(ROOT / "scripts/fuzz.py")]
TOY_TARGET = """\
name = "toy"
play = ["{python}", "-SB", "{root}/toy_game.py", "{seed}", "{replay}"]
replay = ["{python}", "-SB", "{root}/toy_game.py", "--replay", "{replay}"]
%s
[keys]
northeast = ""
southeast = ""
southwest = ""
northwest = ""
ui = [["QuestionMark", "Esc"]]

[limits]
reply_seconds = %s
memory_mb = 512
"""


def _command(arguments):
    """A search for suspects takes seconds, so a test that wants one says --blame-seconds."""
    words = [*map(str, arguments)]
    if words[:1] == ["run"] and "--resume" not in words:
        words.insert(1, "--blame-seconds=0")
    return [*FUZZ, *words]


def fuzz(*arguments, **options):
    done = subprocess.run(
        _command(arguments), capture_output=True, text=True, timeout=180, **options
    )
    done.output = done.stdout + done.stderr
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr, done.stderr
    return done


def start(*arguments, **options):
    command = _command(arguments)
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)


def toy(folder, *quirks, more="", reply_seconds=2):
    """Writes the toy game into `folder`, and returns its target file."""
    folder.mkdir(exist_ok=True)
    for name in ("toy_game.py", "rep_socket.py"):
        shutil.copy(ROOT / "tests" / name, folder)
    (folder / "quirks.txt").write_text(" ".join(quirks))
    (folder / "toy.toml").write_text(TOY_TARGET % (more, reply_seconds))
    return folder / "toy.toml"


def duel(folder, fault=None):
    """Copies examples/duel into `folder`, with one of its faults. Returns the copy."""
    copy = folder / "examples/duel"
    shutil.copytree(ROOT / "examples/duel", copy, ignore=shutil.ignore_patterns("duel*"))
    (folder / "remote").symlink_to(ROOT / "remote")
    if fault:
        subprocess.run(["patch", "-sp1", "-i", f"faults/{fault}.patch"], cwd=copy, check=True)
    return copy


def campaign(out, target, flags, expect):
    """Runs a campaign with seed 1, and returns its summary."""
    arguments = ["--out", out, "--seed", 1, *(["--target", target] if target else [])]
    done = fuzz("run", *arguments, *flags.split())
    assert done.returncode == expect, done.output
    return summary_of(out)


def summary_of(out):
    return json.loads((out / "summary.json").read_text())


def query(out, sql):
    with contextlib.closing(sqlite3.connect(out / "campaign.db")) as database:
        return database.execute(sql).fetchall()


def cases_of(out):
    return query(out, "SELECT * FROM cases ORDER BY number")


def findings_of(out):
    return [(row["id"], row["check"], row["count"]) for row in summary_of(out)["failures"]]


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder, message):
    if not (folder / ".git").exists():
        git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def processes_with(variable):
    """Those whose environment holds `variable`, as all that a marked harness starts do."""
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if variable.encode() in Path(f"/proc/{pid}/environ").read_bytes():
                found.append(pid)
    return found


def read_until(stream, pattern):
    """Reads lines until one matches, and returns the match."""
    lines = []
    for line in stream:
        lines.append(line)
        if match := re.search(pattern, line.decode()):
            return match
    raise AssertionError(f"{pattern} never came: {b''.join(lines).decode()}")


def cases_played(run):
    """Waits for a campaign's first line of progress that counts some."""
    return int(read_until(run.stdout, r"^([1-9][\d,]*) cases?,")[1].replace(",", ""))


def await_end(pids):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            descriptor = os.pidfd_open(int(pid))
            assert select.select([descriptor], [], [], 60)[0], f"process {pid} lives on"
            os.close(descriptor)
