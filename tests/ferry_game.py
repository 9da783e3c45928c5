"""Builds and runs the small games of the tests of endings, seeds and other systems."""

import subprocess

from harness_support import fuzz, summary_of
from support import ROOT, sdl_flags

SDL_TARGET = """\
name = "ferry"
host = "sdl"
play = ["{root}/ferry"]
ok_exit = [0, 1, 2, 130, 255]

[keys]
start = ["A"]
hold = ["A", "D"]

[state]
fields = ["ferry"]
"""


def build(folder, *flags, **hooks):
    """Each hook is a macro of verdicts/ferry.c."""
    macros = [f"-D{name}={code}" for name, code in hooks.items()]
    command = ["cc", "-g", *macros, ROOT / "tests/verdicts/ferry.c", "-o", "ferry", *flags]
    subprocess.run(command, cwd=folder, check=True)


def build_for_sdl(folder, *flags, **hooks):
    build(folder, "-DIN_WINDOW", *sdl_flags(), *flags, **hooks)
    (folder / "doubletake.toml").write_text(SDL_TARGET)


def run(folder, *arguments, expect, **options):
    """Returns the campaign's summary and its output."""
    usual = "--out out --seed 1 --jobs 1 --cases 1 --steps 20 --shrink-seconds 0".split()
    done = fuzz("run", *usual, *arguments, cwd=folder, **options)
    assert done.returncode == expect, done.output
    return summary_of(folder / "out"), done.output
