"""Resolves each of a campaign's symptoms as a bug or as a false alarm. It does no I/O.

The ledger hands out *jobs*, which workers run and answer. It resolves symptoms strictly in the
order of their cases, so that --jobs changes nothing. Jobs for later symptoms are handed out early,
to keep the workers busy, but an answer counts only when its symptom's turn comes.
"""

import enum
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from typing import Any, Iterator, Mapping, Sequence

from ..model.batch import Resolution
from ..model.bug import Explanation
from ..model.cause import Cause, FalseAlarm, Guess, Symptom
from ..model.identity import Identity, Match, match
from ..model.moment import Moment
from ..support import typed
from .buckets import FIRST_FEW, Bucket, Buckets
from .bug_list import BugList, Entry


class Goal(enum.Enum):
    GUESS = enum.auto()  # A quick guess at the cause, which may recognise a filed desync.
    CAUSE = enum.auto()
    EXPLANATION = enum.auto()


@dataclass(frozen=True)
class Job:
    goal: Goal
    serial: int  # Of its symptom.
    symptom: Symptom
    cause: Cause | None = None  # For an explanation: the cause, and the id that the bug will have.
    name: str = ""


@dataclass
class _Open:
    """A symptom that is not resolved yet, with the answers so far."""

    serial: int
    symptom: Symptom
    seconds: float = 0.0
    first_run_failed: bool = False  # Its case failed with nothing varied, too.
    guess: Guess | None = None
    found: Cause | FalseAlarm | None = None
    explanation: Explanation | None = None
    asked: set[tuple[Goal, str]] = field(default_factory=set)

    def job(self, goal: Goal, cause: Cause | None = None, name: str = "") -> Job:
        return Job(goal, self.serial, self.symptom, cause, name)

    def is_echo(self, cause: Cause) -> bool:
        """To differ once from a first run that had itself gone wrong is no second bug."""
        return not cause.hits and self.first_run_failed and self.symptom.varied


@dataclass
class _Stored:
    bugs: dict[str, Entry] = field(default_factory=dict)
    buckets: list[Bucket] = field(default_factory=list)
    open: list[Symptom] = field(default_factory=list)
    # The bugs that each case has been counted for, while it may have further open symptoms.
    counted: set[tuple[int, str]] = field(default_factory=set)


_READ = {Symptom: Symptom.from_json, Moment: Moment.from_json}
_WRITE: typed.Conversions = {Symptom: Symptom.to_json, Moment: Moment.to_json}


class Ledger:
    def __init__(
        self,
        stored: Any = None,
        known: Mapping[str, Identity | None] = {},
        strict: bool = False,
        game: str = "",
    ) -> None:
        """`stored` comes from `to_json`. See `BugList` and `Buckets` for the other arguments."""
        read = typed.load(_Stored, stored or {}, _READ)
        self.bugs, self._counted = read.bugs, read.counted
        self._list = BugList(read.bugs, known, game)
        self._buckets = Buckets(read.buckets, self._list, strict)
        self._open = deque(_Open(*numbered) for numbered in enumerate(read.open))
        self._serial = len(self._open)

    def to_json(self, cases: int) -> Any:
        """Returns the ledger as it stands after that many cases."""
        still_open = [item.symptom for item in self._open if item.symptom.case < cases]
        return typed.dump(_Stored(self.bugs, self._buckets.all, still_open, self._counted), _WRITE)

    @property
    def backlog(self) -> int:
        return len(self._open)

    def is_resolved(self, cases: int) -> bool:
        """Whether the first so many cases have no open symptom."""
        return not self._open or self._open[0].symptom.case >= cases

    def awaits_cause(self, job: Job) -> bool:
        return any(item.serial == job.serial and not item.found for item in self._open)

    def is_novel(self, symptom: Symptom) -> bool:
        """Whether no symptom like it has been resolved."""
        return not self._buckets.find(symptom)

    def add(self, symptoms: Sequence[Symptom], seconds: float) -> None:
        """Takes the symptoms of one batch."""
        unvaried = {symptom.case for symptom in symptoms if not symptom.varied}
        # The case that fails soonest is the quickest to diagnose and to shrink.
        for symptom in sorted(symptoms, key=lambda symptom: symptom.failure.moment):
            self._open.append(_Open(self._serial, symptom, seconds, symptom.case in unvaried))
            self._serial += 1

    # Handing out jobs.

    def _recognised(self, item: _Open) -> Cause | None:
        """Returns the guessed cause, if it is that of a new desync which is filed already."""
        if not (item.guess and (cause := item.guess.cause)):
            return None
        if not any(match(cause.identity, own) is Match.SAME for own in self._list.new_desyncs()):
            return None
        is_known = self._list.id_for(cause) in self._list.known
        return None if is_known or self._list.needs_explaining(cause) else cause

    def _needs_explaining(self, item: _Open, cause: Cause) -> bool:
        return not item.is_echo(cause) and self._list.needs_explaining(cause)

    def _likely_jobs(self) -> Iterator[tuple[_Open, Job]]:
        """An earlier open symptom will probably answer for a like one, so `ahead` counts those."""
        ahead: Counter[object] = Counter()

        def place_among(*alike: object) -> int:
            ahead[alike] += 1
            return ahead[alike]

        for item in self._open:
            if bucket := self._buckets.find(item.symptom):
                is_due = self._buckets.is_sampled(bucket, place_among(id(bucket)))
            else:
                is_due = place_among(item.symptom.dedup_key) <= FIRST_FEW or bool(item.found)
            if not is_due or self._recognised(item):
                continue
            is_desync = item.symptom.failure.kind == "desync"
            may_repeat = is_desync and (place_among(Goal.GUESS) > 1 or self._list.new_desyncs())
            guessed = item.guess.cause if item.guess else None
            if may_repeat and not item.guess:
                yield item, item.job(Goal.GUESS)
            elif not guessed or place_among(Goal.CAUSE, guessed.id) == 1:
                yield item, item.job(Goal.CAUSE)
            if isinstance(item.found, Cause) and self._needs_explaining(item, item.found):
                name = self._list.id_for(item.found)
                if place_among(Goal.EXPLANATION, name) == 1:
                    yield item, item.job(Goal.EXPLANATION, item.found, name)

    def jobs(self) -> Iterator[Job]:
        """Yields those that were not handed out before, the most pressing first."""
        for item, job in self._likely_jobs():
            if (job.goal, job.name) not in item.asked:
                item.asked.add((job.goal, job.name))
                yield job

    def answer(self, job: Job, answer: Guess | Cause | FalseAlarm | Explanation) -> None:
        for item in self._open:
            if item.serial != job.serial:
                continue
            if isinstance(answer, Explanation):
                item.explanation = answer
            elif isinstance(answer, Guess):
                item.guess = answer
            else:
                item.found = answer

    # Resolving.

    def resolve(self, cases: int) -> Iterator[Resolution]:
        """Resolves the symptoms of the first so many cases, as far as the answers allow."""
        while not self.is_resolved(cases) and (resolution := self._resolve(self._open[0])):
            self._open.popleft()
            symptom, name = resolution.symptom, resolution.bug
            if name and (symptom.case, name) not in self._counted:
                self._counted.add((symptom.case, name))
                self.bugs[name].add_case(symptom, resolution.assumed)
            yield resolution
        if self.is_resolved(cases):
            self._counted.clear()

    def _resolve(self, item: _Open) -> Resolution | None:
        """Returns None if an answer is still lacking."""
        symptom, bucket = item.symptom, self._buckets.find(item.symptom)
        if bucket and not self._buckets.is_sampled(bucket, 1):
            bucket.seen += 1
            return Resolution(symptom, bucket.bug, bucket.false_alarm, assumed=True)
        # The guess must count even if the full answer came first, or timing would decide.
        if symptom.failure.kind == "desync" and self._list.new_desyncs() and not item.guess:
            return None
        found = self._recognised(item) or item.found
        is_new = isinstance(found, Cause) and self._needs_explaining(item, found)
        if not found or (is_new and not item.explanation):
            return None
        if bucket:
            bucket.seen += 1
        if isinstance(found, FalseAlarm):
            if found.part:
                check = found.part.partition(":")[0]
                self._buckets.add(Bucket(symptom.dedup_key, [check], "", false_alarm=found))
            return Resolution(symptom, false_alarm=found)
        if item.is_echo(found):
            return Resolution(symptom)
        name, explanation = self._list.id_for(found), None
        if is_new and item.explanation:
            bug = item.explanation.bug
            name, is_kept = self._list.file(found, bug, symptom, item.seconds)
            explanation = replace(item.explanation, bug=replace(bug, id=name)) if is_kept else None
        needed = sorted(found.trial.checks & symptom.trial.checks)
        self._buckets.add(Bucket(symptom.dedup_key, needed, name))
        self._list.relate(name, found.identity)
        return Resolution(symptom, name, explanation=explanation)
