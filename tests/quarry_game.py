"""Sets up tests/verdicts/quarry.c as a user's project, and runs campaigns on it."""

import shutil
import subprocess

from harness_support import fuzz
from support import ROOT

TARGET = """\
name = "{name}"
host = "terminal"
play = ["{{root}}/quarry", "{fault}"]

[glyphs]
player = "@"

[keys]
west = "H"
south = "J"
north = "K"
east = "L"
northeast = ""
southeast = ""
southwest = ""
northwest = ""
"""
QUICK = "--seed 1 --jobs 1 --cases 1 --steps 12 --check replay --shrink-seconds 0".split()


def install(folder, fault, more="", name="quarry", flags=("-g",)):
    """`more` goes on from the table [keys]."""
    folder.mkdir(exist_ok=True)
    shutil.copy(ROOT / "tests/verdicts/quarry.c", folder)
    subprocess.run(["cc", *flags, "-o", "quarry", "quarry.c"], cwd=folder, check=True)
    (folder / "doubletake.toml").write_text(TARGET.format(name=name, fault=fault) + more)
    return folder


def run(game, *words, expect, **options):
    """Later flags override those of QUICK."""
    done = fuzz("run", *QUICK, *words, cwd=game, **options)
    assert done.returncode == expect, done.output
    return done
