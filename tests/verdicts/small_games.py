"""Builds crypt, paddock and orchid, and runs campaigns on them as a user would."""

import functools
import subprocess
from pathlib import Path

from harness_support import fuzz, summary_of

CRYPT = """\
name = "crypt"
host = "terminal"
play = ["%(program)s", "%(quirks)s", "record", "{replay}"]
%(replay)s
[keys]
%(keys)s
%(state)s
"""
CRYPT_REPLAY = 'replay = ["%s", "%s", "play", "{replay}"]'
CRYPT_STATE = '[state]\nfields = ["world"]\nclock = "world.turn"\n'
QUITS = 'quit = ["Shift+Q"]\nnever = ["Shift+S", "Shift+R"]\n'
PADDOCK = """\
name = "paddock"
host = "sdl"
play = ["%(program)s", "%(fault)s", "%(rate)s", "{seed}", "record", "{replay}"]
replay = ["%(program)s", "%(fault)s", "%(rate)s", "{seed}", "play", "{replay}"]

[keys]
hold = ["Left", "Right", "Down"]
ui = [["Esc", "Esc"]]
save = ["F5"]
load = ["F9"]
new_game = ["N"]
%(state)s
"""
PADDOCK_STATE = '[state]\nfields = ["world"]\nclock = "world.tick"\n'


@functools.cache
def built(name, folder):
    source = Path(__file__).with_name(f"{name}.c")
    libraries = "$(pkg-config --cflags --libs sdl2)" if name != "crypt" else ""
    command = f'cc -g -O1 -D_GNU_SOURCE "$0" -o "$1" {libraries}'
    subprocess.run(["sh", "-c", command, source, folder / name], check=True)
    return folder / name


def crypt(folder, quirks, keys=QUITS, state="", replays=True):
    """Returns its target file."""
    program = built("crypt", folder.parent)
    replay = CRYPT_REPLAY % (program, quirks) if replays else ""
    parts = {"program": program, "quirks": quirks, "replay": replay, "keys": keys, "state": state}
    (folder / "game.toml").write_text(CRYPT % parts)
    return folder / "game.toml"


def paddock(folder, fault="none", rate=60, state=PADDOCK_STATE):
    program = built("paddock", folder.parent)
    parts = {"program": program, "fault": fault, "rate": rate, "state": state}
    (folder / "game.toml").write_text(PADDOCK % parts)
    return folder / "game.toml"


def verdict(target, check, expect, cases=2, turns=40):
    """The summary of a small campaign, with what it printed under "output"."""
    out = target.with_name("out")
    flags = f"--jobs 1 --seed 1 --cases {cases} --steps {turns} --shrink-seconds 0 --check {check}"
    done = fuzz("run", "--target", target, "--out", out, *flags.split())
    assert done.returncode == expect, done.output
    summary = summary_of(out) if (out / "summary.json").exists() else {}
    return {**summary, "output": done.output}
