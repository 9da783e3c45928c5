"""The patches of fuzz/faults/, and what their headers say about them."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable

from doubletake.support.errors import UserError, suggest

from .common import ROOT

FOLDER = ROOT / "fuzz/faults"
DEEP = "Deep play"


@dataclass(frozen=True)
class Patch:
    path: Path
    kind: str
    mistake: str
    checks: tuple[str, ...]  # Those that may rightly be blamed. None: it must not be reported.
    wrong: tuple[str, ...]  # The functions that it makes wrong, and the members that it leaves out.

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def deep(self) -> bool:
        return self.kind == DEEP

    def rank_among(self, suspects: Iterable[str]) -> int | None:
        """The place, from 1, of the first suspect that is wrong or is a wrong function's static."""
        ranked = enumerate(suspects, 1)
        return next((n for n, s in ranked if {s, s.partition(".")[0]} & {*self.wrong}), None)


def read(path: Path) -> Patch:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    before_diff = itertools.takewhile(lambda line: not line.startswith(("--- ", "diff ")), lines)
    header = {key: value.strip() for key, _, value in (x.partition(":") for x in before_diff)}
    for key in ("Kind", "Mistake"):
        if not header.get(key):
            raise UserError(f"{path}: add a '{key}:' line before the diff.")
    checks, wrong = (header.get(key, "").replace(",", " ").split() for key in ("Checks", "Wrong"))
    return Patch(path, header["Kind"], header["Mistake"], tuple(checks), tuple(wrong))


def _in_folder(folder: Path) -> list[Patch]:
    return sorted(map(read, folder.glob("*.patch")), key=lambda p: (p.deep, p.kind, p.name))


def faults() -> list[Patch]:
    return _in_folder(FOLDER)


def harmless() -> list[Patch]:
    return _in_folder(FOLDER / "harmless")


def rules() -> list[Patch]:
    return _in_folder(FOLDER / "rules")


def everything() -> list[Patch]:
    return [*faults(), *harmless(), *rules()]


def named(name: str) -> Patch:
    patches = {patch.name: patch for patch in everything()}
    if name not in patches:
        raise UserError(f"no patch is called '{name}'. {suggest(name, tuple(patches))}")
    return patches[name]
