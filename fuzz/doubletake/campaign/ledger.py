"""Sorts a campaign's failures into distinct bugs, in case order, so that --jobs changes nothing."""

import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Callable, Sequence

from .. import failure_folder
from ..batch import Job, Suspect
from ..bug import Bug, Origin
from ..checks import REPLAY
from ..compare import Failure
from ..diagnosis.cause import Cause, find_cause
from ..diagnosis.explain import explain
from ..lab import Lab
from ..trial import Trial

# A symptom that has led to one bug is then only counted, but for the cases with these ordinals.
ALWAYS_EXAMINED = 2
SAMPLE_EVERY = 128
OTHER_STARTS = 3
SHORT_ENOUGH = 4


@dataclass
class Entry:
    """One distinct bug."""

    first_case: int
    first_seconds: float
    first_point: int
    keys: int
    count: int = 0
    starts: list[dict[str, Any]] = field(default_factory=list)  # Other cases, that failed soonest.


@dataclass
class Lead:
    """A symptom that, with these checks in play, has led to a bug."""

    symptom: str
    checks: list[str]
    bug: str
    seen: int = 0


def _symptom(suspect: Suspect) -> str:
    failure = suspect.failure
    words = re.sub(r"0x\w+|-?\d+", "N", failure.summary.split(": ")[0])
    return f"{failure.kind} {failure.side} {suspect.trial.replayed} {words}"


def _is_sampled(seen: int) -> bool:
    return seen < ALWAYS_EXAMINED or seen in (8, 32) or seen % SAMPLE_EVERY == 0


class Ledger:
    def __init__(
        self,
        lab: Lab,
        job: Job,
        failures: Path,
        origin: Origin,
        shrink_seconds: float,
        announce: Callable[[Bug], None],
        stored: Any,
    ) -> None:
        self._lab, self._job, self._failures, self._origin = lab, job, failures, origin
        self._shrink_seconds, self._announce = shrink_seconds, announce
        stored = stored or {"bugs": {}, "leads": []}
        self.bugs = {name: Entry(**entry) for name, entry in stored["bugs"].items()}
        self._leads = [Lead(**lead) for lead in stored["leads"]]
        failure_folder.tidy(failures, self.bugs)

    def to_json(self) -> Any:
        bugs = {name: asdict(entry) for name, entry in self.bugs.items()}
        return {"bugs": bugs, "leads": [asdict(lead) for lead in self._leads]}

    def sort(self, suspects: Sequence[Suspect], seconds: float) -> dict[int, list[str]]:
        """The ids of the bugs that each case hit."""
        hit: dict[int, list[str]] = {}
        unsound = {suspect.case for suspect in suspects if suspect.blameable == (REPLAY,)}
        # The case that fails soonest is the quickest to examine and to shrink.
        for suspect in sorted(suspects, key=lambda suspect: suspect.failure.point):
            name = self._identify(suspect, seconds, suspect.case in unsound)
            if name and name not in hit.setdefault(suspect.case, []):
                hit[suspect.case].append(name)
                self._count(self.bugs[name], suspect)
        return hit

    def _identify(self, suspect: Suspect, seconds: float, unsound: bool) -> str | None:
        """`unsound` says that the case's first run does not even replay."""
        symptom, present = _symptom(suspect), suspect.trial.checks
        leads = [x for x in self._leads if x.symptom == symptom and present.issuperset(x.checks)]
        lead = max(leads, key=lambda lead: len(lead.checks), default=None)
        if lead:
            lead.seen += 1
            if not _is_sampled(lead.seen):
                return lead.bug
        cause = find_cause(
            self._lab, suspect.trial, suspect.failure, suspect.neighbours, self._job.checks
        )
        # To differ once from a first run that had gone wrong is no second bug.
        if not cause or (not cause.hits and unsound and suspect.blameable != (REPLAY,)):
            return None
        needed = sorted(cause.trial.checks & present)
        if not any((x.bug, x.checks) == (cause.id, needed) for x in leads):
            self._leads.append(Lead(symptom, needed, cause.id))
        if cause.id not in self.bugs:
            bug = self._file(cause, suspect, None)
            self.bugs[cause.id] = Entry(suspect.case, seconds, suspect.failure.point, bug.keys)
            self._announce(bug)
        return cause.id

    def _count(self, entry: Entry, suspect: Suspect) -> None:
        entry.count += 1
        point = suspect.failure.point
        rivals = [start["point"] for start in entry.starts]
        wanted = len(rivals) < OTHER_STARTS or point < max(rivals)
        if wanted and entry.keys > SHORT_ENOUGH and suspect.case != entry.first_case:
            trial = suspect.trial.up_to(point + 16).to_json()
            start = {"case": suspect.case, "point": point, "kind": suspect.failure.kind}
            entry.starts.append({**start, "trial": trial})
            entry.starts = sorted(entry.starts, key=lambda start: int(start["point"]))[
                :OTHER_STARTS
            ]

    def _file(self, cause: Cause, suspect: Suspect, earlier: Bug | None) -> Bug:
        """Explains the cause, and keeps the result unless the `earlier` one is as short."""
        blamed = earlier.checks if earlier else cause.blame(suspect.blameable)
        origin = replace(self._origin, case=suspect.case)
        explanation = explain(self._lab, cause, suspect.trial, blamed, origin, self._shrink_seconds)
        if earlier and earlier.keys <= explanation.bug.keys:
            return earlier
        failure_folder.write(self._failures / cause.id, explanation, self._lab.game)
        return explanation.bug

    def try_other_starts(self) -> None:
        """Shrinks again from cases that failed sooner than the one each bug was filed with."""
        for name, entry in self.bugs.items():
            starts, entry.starts = entry.starts, []
            for start in starts if self._shrink_seconds else ():
                if entry.keys <= SHORT_ENOUGH or start["point"] >= entry.first_point:
                    break
                trial, seen = Trial.from_json(start["trial"]), Failure(
                    start["kind"], start["point"], ""
                )
                cause = find_cause(self._lab, trial, seen, (), self._job.checks)
                if cause and cause.id == name:
                    earlier = failure_folder.read(self._failures / name)
                    entry.keys = self._file(
                        cause, Suspect(start["case"], trial, seen, ()), earlier
                    ).keys
                    entry.first_point = start["point"]
                    break
