"""Words a bug's suspects for the reports. A line that is only a symptom is never blamed."""

import textwrap
from dataclasses import dataclass

from ..checks import CHECKS
from ..diagnosis.blame.stops import FOREIGN_STACK
from ..diagnosis.drafting import UNFINISHED
from ..model.bug import Bug
from ..model.outcome import DIFFERENCES, VISUAL
from ..model.suspect import Suspect, Why

_MEANINGS: dict[Why, str] = {
    "crashes": "The game stopped here: this is the innermost frame of its own code.",
    "reads": "This line takes in something that varies, such as the clock, chance, a listing, a "
    "sort or memory that was never set.",
    "calls": "Code that only one run executes reaches into the rules here.",
    "omits": "A load, a rollback or a new game leaves this member out.",
    "unset": "This member is read before anything has set it.",
    "frees": "This line frees memory that the game goes on using.",
    "breaks": "This write breaks what the game then checks.",
    "stale": "This line leaves a derived value stale, which a load works out afresh.",
    "records": "The recording moves on here while the game stands still.",
    "branches": "Only a symptom: here the two runs first execute different code.",
    "writes": "Only a symptom: this line wrote the first value that differs.",
    "draws": "Only a symptom: this is the first random draw that differs.",
}
_LOOPS = "The game never got past here: this is the innermost frame of its own code."
_LEADS_TO_STOP = "This call leads to where the game stopped."
_NO_SYMBOLS = (
    "for source lines, build the game with -g and do not strip it; for a Debian package, install "
    "the -dbgsym one that `find-dbgsym-packages PROGRAM` names"
)
_NO_STACK = "no stack was seen: have the game call abort() where it gives up"
_NO_FIELD = "only pixels differ: list what the game draws them from as 'fields' under [state]"
_NOT_SOUGHT = "this folder holds no suspects: a new campaign seeks them"


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    distance: int  # From the line that is named.

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip(" "))


def meaning(bug: Bug, suspect: Suspect) -> str:
    """Explains why the line is suspect: first in general, and then with its own evidence."""
    general, first = _MEANINGS[suspect.why], bug.suspects[0]
    if suspect != first and suspect.why == first.why and not suspect.is_symptom:
        return suspect.evidence or "The same holds here."
    if suspect.why == "crashes" and bug.kind == "hang":
        general = _LOOPS
    elif suspect.why == "omits":
        settings = (own for own in bug.trial.settings() if own[1] in CHECKS)
        told = {CHECKS[name].effects(setting).restorer for _, name, setting in settings} - {""}
        if len(told) == 1:
            general = f"{told.pop().capitalize()} mishandles this member."
    elif suspect.why == "calls" and bug.kind not in DIFFERENCES:  # There is no other run.
        general = _LEADS_TO_STOP
    return f"{general} {suspect.evidence}".rstrip()


def lines(suspect: Suspect, reach: int) -> list[Line]:
    """Returns its source, up to `reach` lines either way, without the indentation they share."""
    near = {
        number: text.expandtabs(4).rstrip().replace("\n", " ")
        for number, text in enumerate(suspect.source, suspect.source_line)
        if abs(number - suspect.line) <= reach
    }
    texts = textwrap.dedent("\n".join(near.values())).split("\n")
    return [Line(number, text, abs(number - suspect.line)) for number, text in zip(near, texts)]


def listing(suspect: Suspect, reach: int) -> list[str]:
    shown = lines(suspect, reach)
    width = len(str(shown[-1].number)) if shown else 0
    return [f"{' ' if x.distance else '>'} {x.number:>{width}} | {x.text}".rstrip() for x in shown]


def advice(bug: Bug) -> str:
    """Returns the check's remedy or, if no line could be blamed, how the user can get one."""
    if bug.advice == UNFINISHED:
        return bug.advice
    for name in sorted(bug.trial.b.keys() & CHECKS.keys()):
        if remedy := CHECKS[name].effects(bug.trial.b[name]).advice:
            return remedy
    if not all(suspect.is_symptom for suspect in bug.suspects):
        return ""
    if bug.stack and not any(frame.file for frame in bug.stack) and bug.advice != FOREIGN_STACK:
        return _NO_SYMBOLS
    if bug.advice:
        return bug.advice
    if bug.kind in DIFFERENCES:
        return _NO_FIELD if bug.kind == VISUAL else _NOT_SOUGHT
    return "" if bug.stack else _NO_STACK
