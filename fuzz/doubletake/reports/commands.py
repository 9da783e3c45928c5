"""Spells the commands in a stored report, which must still work after it is moved."""

import posixpath
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from ..model.bug import Origin
from . import words
from .summary import Row, Summary

INSTALLED = "doubletake"
SCRIPT, PACKAGE = "scripts/fuzz.py", "fuzz/doubletake"  # In a checkout of doubletake.


@dataclass(frozen=True)
class Command:
    """A command in a stored report. It is in parts, so that the page can fill in its folder."""

    before: str
    folder: str  # It is relative to the campaign's folder.
    after: str = ""
    program_elsewhere: str = INSTALLED  # For a report that has moved.

    @property
    def program(self) -> str:
        return words.command()

    @property
    def from_campaign(self) -> str:
        return f"{INSTALLED} {self.before} {self.folder}{self.after}"


def _in_checkout(origin: Origin) -> str:
    """Says how to start doubletake in another checkout of the game."""
    if not origin.target_in_repository:
        return INSTALLED
    top = Path(origin.target_path.removesuffix(origin.target_in_repository))
    if (top / SCRIPT).is_file() and (top / PACKAGE).is_dir():
        return SCRIPT
    started = Path(sys.argv[0]).absolute()
    if started.match(SCRIPT) and started.is_relative_to(top):
        return shlex.quote(str(started.relative_to(top)))
    return INSTALLED


def rerun(row: Row) -> Command:
    origin = row.bug.origin
    after = f" -- {shlex.join(origin.program)}" if origin.program else ""
    return Command("repro", row.path, after, _in_checkout(origin))


def resume() -> Command:
    return Command("run --resume --out", ".")


def _target_flag(summary: Summary) -> list[str]:
    target = summary.settings["target"]
    return ["--target", target] if target else []


def verify_words(summary: Summary) -> list[str]:
    return ["verify", str(summary.out), *_target_flag(summary)]


def verify(summary: Summary) -> Command:
    return Command("verify", ".", f" {shlex.join(_target_flag(summary))}".rstrip())


def filled_in(word: str) -> str:
    """Fills in a word of a target file's command, as one would type it in that file's folder."""
    word = word.replace("{python}", "python3")
    if word.startswith("{root}"):
        return posixpath.normpath(word.replace("{root}", "."))
    return word.replace("{root}", ".")
