"""The commands that a stored report gives. They must work wherever it is carried."""

import os
import posixpath
import shlex
from dataclasses import dataclass

from . import words
from .summary import Row

INSTALLED = "doubletake"


@dataclass(frozen=True)
class Command:
    """Quoted for a shell, in parts, so that the page can put in the folder where it lies."""

    before: str
    folder: str  # From the campaign's.
    after: str = ""

    @property
    def program(self) -> str:
        return words.command()

    @property
    def program_elsewhere(self) -> str:
        """Another machine has the checkout or the package, but not this one's paths."""
        return INSTALLED if os.path.isabs(shlex.split(self.program)[0]) else self.program

    @property
    def from_campaign(self) -> str:
        return f"{INSTALLED} {self.before} {self.folder}{self.after}"


def rerun(row: Row) -> Command:
    program = row.bug.origin.program
    return Command("repro", row.path, f" -- {shlex.join(program)}" if program else "")


def resume() -> Command:
    return Command("run --resume --out", ".")


def filled_in(word: str) -> str:
    """A word of a target file's command, as one would type it in that file's folder."""
    word = word.replace("{python}", "python3")
    if word.startswith("{root}"):
        return posixpath.normpath(word.replace("{root}", "."))
    return word.replace("{root}", ".")
