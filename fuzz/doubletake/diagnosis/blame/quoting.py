"""Makes a suspect of a place in the source, and quotes the lines around it for the reports."""

import contextlib
import glob
import re
from dataclasses import replace
from pathlib import Path
from typing import Iterator, Sequence

from ...model.frames import Frame, bare_name
from ...model.suspect import Suspect, Why
from ...model.target import Target
from ...support.text import clip
from .memory import Declaration
from .prober import Call, Hit

# Both were chosen to fit the HTML report.
LINES_AROUND = 3
WIDEST_LINE = 200
_HELPER = re.compile(r"\boperator(\b|_new|_delete)|~|\b(\w+)::\2$")


def _candidate_files(target: Target, frame: Frame) -> Iterator[Path]:
    """Debug info names a file from wherever the compiler ran, so it is sought in several places."""
    file = Path(frame.file)
    yield target.root / file
    yield target.tree / file
    if isinstance(frame, Call):
        yield Path(frame.path)
    if not file.is_absolute():
        tail = "/".join(part for part in file.parts if part != "..")
        yield from target.tree.glob(f"**/{glob.escape(tail)}")


def _source_lines(target: Target, frame: Frame) -> list[str]:
    for path in _candidate_files(target, frame):
        with contextlib.suppress(OSError):
            return path.read_text(errors="replace").splitlines()
    return []


def text_of(target: Target, frame: Frame, above: int = 0, below: int = 0) -> str:
    """Returns the frame's line, with so many lines around it."""
    first = max(0, frame.line - 1 - above)
    return "\n".join(_source_lines(target, frame)[first : frame.line + below])


def without_helpers(stack: Sequence[Call]) -> Sequence[Call]:
    """Leaves out lambdas, operators, constructors and destructors, which only serve a caller."""
    return [call for call in stack if not _HELPER.search(bare_name(call.function))] or stack


def naming(target: Target, hit: Hit) -> Call:
    """Returns the innermost call whose line names the value, and not a helper that is handed it."""
    calls = without_helpers(hit.stack)
    containers = re.findall(r"(\w+)\[", hit.path)
    for name in (*re.findall(r"\w+$", hit.path), *reversed(containers)):
        for call in calls:
            if re.search(rf"\b{name}\b", text_of(target, call)):
                return call
    return calls[0]


def at(target: Target, frame: Frame, why: Why, evidence: str = "") -> Suspect:
    first = max(1, frame.line - LINES_AROUND)
    near = _source_lines(target, frame)[first - 1 : frame.line + LINES_AROUND]
    quoted = [clip(line.rstrip(), WIDEST_LINE) for line in near]
    file = Path(frame.file)
    shown = file.relative_to(target.tree) if file.is_relative_to(target.tree) else file
    return Suspect(str(shown), frame.line, frame.function, why, evidence, quoted, first)


def _first_assignment(lines: list[str], name: str) -> int:
    """Python declares no attribute, so the first line that sets one stands for its declaration."""
    assigns = re.compile(rf"^[^#(]*\b{re.escape(name)} *([:,]|=(?!=))")
    return next((number for number, line in enumerate(lines, 1) if assigns.search(line)), 1)


def declaring(
    target: Target, declaration: Declaration, evidence: str, why: Why = "omits"
) -> Suspect:
    """Makes a suspect of a member or a variable that was left out."""
    # Stacks name a file from the compiler's folder, so this one is named in the same way.
    file = declaration.file
    if declaration.folder:
        file = file.removeprefix(f"{declaration.folder}/")
    place = Call(declaration.title, file, declaration.line, path=declaration.path)
    if not place.line:
        line = _first_assignment(_source_lines(target, place), declaration.name)
        place = replace(place, line=line)
    return at(target, place, why, evidence)


def functions_passed_by(target: Target, call: Call, evidence: str) -> list[Suspect]:
    """Makes suspects of the functions that a call's line passes by name, if its file has them."""
    lines = _source_lines(target, call)
    arguments = re.findall(r", *(\w+)(?= *[,)])", "".join(lines[call.line - 1 : call.line]))
    found = []
    for name in arguments:
        # A definition starts in the first column, and has no semicolon before its body.
        definition = re.compile(rf"(\w.*\W)?{name} *\([^;]*($|{{)")
        for number, line in enumerate(lines, 1):
            if definition.match(line):
                function = replace(call, function=name, line=number)
                found.append(at(target, function, "reads", evidence))
    return found
