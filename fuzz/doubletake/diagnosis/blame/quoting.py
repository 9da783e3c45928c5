"""Makes suspects, each with its lines of source."""

import contextlib
import glob
import itertools
import re
from dataclasses import replace
from pathlib import Path

from ...model.frames import Frame
from ...model.suspect import Suspect, Why
from ...model.target import Target
from ...support.text import clip
from .memory import Member
from .probe import Call

LINES_AROUND = 3
WIDEST_LINE = 200


def _lines(target: Target, frame: Frame) -> list[str]:
    """Debug info names a file from wherever the compiler ran."""
    file, compiled = frame.file, [Path(frame.path)] if isinstance(frame, Call) else []
    tail = "/".join(part for part in Path(file).parts if part != "..")
    deeper = () if Path(file).is_absolute() else target.tree.glob(f"**/{glob.escape(tail)}")
    for path in itertools.chain([target.root / file, target.tree / file], compiled, deeper):
        with contextlib.suppress(OSError):
            return path.read_text(errors="replace").splitlines()
    return []


def at(target: Target, frame: Frame, why: Why, evidence: str = "") -> Suspect:
    lines = _lines(target, frame)
    first = max(1, frame.line - LINES_AROUND)
    near = [
        clip(line.rstrip(), WIDEST_LINE) for line in lines[first - 1 : frame.line + LINES_AROUND]
    ]
    file = Path(frame.file)
    shown = file.relative_to(target.tree) if file.is_relative_to(target.tree) else file
    return Suspect(str(shown), frame.line, frame.function, why, evidence, near, first)


def declaring(target: Target, member: Member, evidence: str) -> Suspect:
    """Debug info gives a line at one end of the type, so the member's own is sought near that."""
    name = re.escape(member.name.rpartition(".")[2].rpartition("::")[2])
    declares = re.compile(rf"^[^/#(]*[\w*&>.,] *\b{name}\b *[;,\[:={{]")
    near = Call(member.name, member.file, member.line, path=member.path)
    lines = enumerate(_lines(target, near), 1)
    numbers = [number for number, line in lines if declares.search(line)]
    line = min(numbers, key=lambda number: abs(number - member.line), default=member.line)
    return at(target, replace(near, line=line), "omits", evidence)


def passed_by(target: Target, call: Call, evidence: str) -> list[Suspect]:
    """The functions that a call's line passes on by name, if its file defines them."""
    lines = _lines(target, call)
    names = re.findall(r", *(\w+)(?= *[,)])", "".join(lines[call.line - 1 : call.line]))
    return [
        at(target, replace(call, function=name, line=number), "reads", evidence)
        for name in names
        for number, line in enumerate(lines, 1)
        if re.match(rf"(\w.*\W)?{name} *\([^;]*($|{{)", line)
    ]
