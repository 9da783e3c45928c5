"""The suspects of a crash, a hang or a failed assertion."""

import shutil
from pathlib import Path

from ...model import frames
from ...model.bug import Bug
from ...model.outcome import VISUAL
from ...model.suspect import Suspect
from ...model.target import Target
from ...runs.judge import Judge
from . import branches, invariants, quoting, reads
from .prober import Prober

NO_GDB = "no stack was seen: install gdb"
NO_DEBUG_INFO = "build the game with -g, and do not strip it"
FOREIGN_STACK = (
    "the game has debug info, but no frame of this stack is its own. If the stack was overwritten, "
    "a build with -fsanitize=address tells where"
)


def from_stack(target: Target, bug: Bug, log: str) -> list[Suspect]:
    """Returns the line of a crash. A sanitizer's report of a use after free gives two more."""
    if not bug.site:
        return []
    found = [quoting.at(target, bug.site, "crashes")]
    freeing = frames.from_log(log.partition("freed by")[2].partition("allocated by")[0])
    freeing_functions = {frame.function for frame in freeing}
    common = frames.innermost_own(
        [frame for frame in bug.stack if frame.function in freeing_functions]
    )
    if common and common != bug.site:
        evidence = "Both the call that frees the memory and its later use come through here."
        # The helpers of a header only use the pointer that they are given.
        inner = bug.stack[: bug.stack.index(common)]
        is_in_helpers = all(Path(frame.file).suffix.startswith(".h") for frame in inner)
        found.insert(0 if is_in_helpers else 1, quoting.at(target, common, "calls", evidence))
    if frees := frames.innermost_own([frame for frame in freeing if "~" not in frame.function]):
        found.append(quoting.at(target, frees, "frees", "The sanitizer saw it do so."))
    return found


def advice(judge: Judge, bug: Bug) -> str:
    """Returns what would earn a line for a stop whose stack has none of the game's own."""
    if frames.innermost_own(bug.stack):
        return ""
    if not bug.stack:
        return "" if shutil.which("gdb") or bug.kind == VISUAL else NO_GDB
    return FOREIGN_STACK if branches.code_of(judge) else NO_DEBUG_INFO


def by_experiment(prober: Prober, bug: Bug) -> list[Suspect]:
    """Returns what has led to the stop. Each rerun of a hang would wait out a timeout."""
    if bug.kind in ("hang", "sanitizer", VISUAL) or not frames.innermost_own(bug.stack):
        return []
    return reads.suspects(prober, bug) or invariants.suspects(prober, bug)
