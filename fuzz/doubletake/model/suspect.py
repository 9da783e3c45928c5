"""A suspect is a line that may hold a bug's mistake. docs/suspects.md explains each `Why`.

A bug's first suspect is its culprit, unless it is a mere symptom.
"""

from dataclasses import dataclass, field
from typing import Literal

Why = Literal[
    "crashes",
    "reads",
    "calls",
    "omits",
    "unset",
    "frees",
    "breaks",
    "stale",
    "records",
    "writes",
    "branches",
    "draws",
]

# These say where a bug shows. The others say what it is.
SYMPTOMS = "writes", "branches", "draws"


@dataclass(frozen=True)
class Suspect:
    file: str
    line: int
    function: str  # For a declaration: type.member, or a variable.
    why: Why
    evidence: str = ""  # A sentence on what was seen of it.
    source: list[str] = field(default_factory=list)  # The lines around it...
    source_line: int = 0  # ...from this one on.

    @property
    def is_symptom(self) -> bool:
        return self.why in SYMPTOMS

    @property
    def identity(self) -> str:
        """This is the same for one mistake whatever check met it, and after its line has moved."""
        if self.is_symptom:
            return ""
        statement = "".join(self.source[self.line - self.source_line :][:1]).split()
        return " ".join([self.function, *statement])
