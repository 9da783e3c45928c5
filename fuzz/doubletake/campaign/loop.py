"""Hands out batches and the ledger's questions, and commits what comes back, in order."""

import datetime
import time
from collections import deque
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Callable, Sequence

from ..diagnosis.drafting import draft, draft_if_it_recurs
from ..diagnosis.examine import examine, glance
from ..diagnosis.explain import explain
from ..model import batch
from ..model.batch import BatchResult, Ruling, Sighting
from ..model.bug import Explanation, Origin
from ..store.database import Database
from ..support.signals import uninterrupted
from ..support.text import plural
from ..trials.batch import run_batch
from ..trials.judge import Judge
from .cases import Cases
from .drafts import Drafts
from .ledger import GLANCE, Ledger, Question
from .progress import Update
from .settings import Settings
from .workers import Task, Workers

TICK_SECONDS = 0.5
MAX_BACKLOG = 256  # Symptoms. With more waiting, no further batch is begun.
TRIAL_PERIOD = 64  # Cases. If none of these was tested, no more would be.


def gather(workers: Workers, tasks: Sequence[Task], update: Update, doing: str) -> list[Any]:
    """The results of all the tasks."""
    results: dict[int, Any] = {}
    for index, task in enumerate(tasks):
        workers.submit(task, partial(results.__setitem__, index), urgent=True)
    while len(results) < len(tasks):
        workers.collect(TICK_SECONDS)
        update(len(results) / len(tasks), f"{doing}: {len(results)} of {len(tasks)}")
    return [results[index] for index in range(len(tasks))]


def task_for(question: Question, origin: Origin, settings: Settings) -> Task:
    symptom, cause, name = question.symptom, question.cause, question.name
    if not cause:
        return partial(glance if name == GLANCE else examine, symptom=symptom)
    return partial(
        explain,
        symptom=symptom,
        cause=cause,
        name=name,
        origin=replace(origin, case=symptom.case),
        seconds=settings.shrink_seconds or 0,
        blame_seconds=settings.blame_seconds or 0,
    )


@dataclass
class Loop:
    judge: Judge
    settings: Settings
    origin: Origin
    database: Database
    cases: Cases
    ledger: Ledger
    drafts: Drafts
    workers: Workers
    guard: Callable[[BatchResult], None]  # Raises if a result cannot be trusted or kept.
    file: Callable[[Explanation], None]
    say: Callable[[str], None]

    def __post_init__(self) -> None:
        _, self._committed, self._turns, _ = self.database.totals()
        self._zero = time.monotonic() - float(self.database.fact("seconds", 0))
        self._early: dict[int, BatchResult] = {}  # Back, and not yet merged; by their first case.
        # Merged batches whose symptoms are not all settled, each with its time and its facts.
        self._unsettled: deque[tuple[BatchResult, float, dict[str, Any]]] = deque()
        self._rulings: list[Ruling] = []
        self._ruled = self._committed  # The cases that are committed with all their rulings.
        self._ruled_on: set[int] = set()  # Those that have had a ruling since.
        self._drafted: set[str] = set()  # The looks of symptoms.
        self._halted = False
        self._announced: set[str] = set()  # Kinds of failure.

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._zero

    @property
    def done(self) -> float:
        """The fraction of the cases or of the hours, whichever is further."""
        cases, hours = self.settings.cases, self.settings.hours
        by_cases, by_hours = (
            cases and self.cases.merged / cases,
            hours and self.seconds / 3600 / hours,
        )
        return max(by_cases or 0, by_hours or 0) if self.cases.merged else 0.0

    @property
    def is_complete(self) -> bool:
        return self.done >= 1 and not self._unsettled

    def run(self, update: Update) -> None:
        try:
            while not self._halted and (self.done < 1 or self.ledger.backlog):
                with uninterrupted():
                    self._hand_out()
                self.workers.collect(TICK_SECONDS)
                with uninterrupted():
                    self._merge()
                    self._commit_settled()
                update(min(1.0, self.done), self._progress())
            if self._halted:  # The later cases do not count.
                self.drafts.discard(range(self._committed, self.cases.merged))
        finally:
            if not self._halted:  # What was played is kept, with its symptoms still open.
                self._commit(len(self._unsettled))

    def _progress(self) -> str:
        done, seconds, backlog = min(1.0, self.done), self.seconds, self.ledger.backlog
        parts = [plural(self.cases.merged, "case"), f"{self._turns / seconds:,.0f} turns/s"]
        parts.append(plural(len(self.ledger.bugs), "bug"))
        if backlog:
            parts.append(f"diagnosing {plural(backlog, 'failure')}")
        elif done:
            parts.append(f"{datetime.timedelta(seconds=round(seconds * (1 - done) / done))} left")
        return ", ".join(parts)

    def _hand_out(self) -> None:
        for question in self.ledger.questions():
            self._draft(question)
            task = task_for(question, self.origin, self.settings)
            self.workers.submit(task, partial(self.ledger.answer, question), urgent=True)
        room = 0 if self.settings.fail_fast else MAX_BACKLOG
        if self.done < 1 and self.ledger.backlog <= room:
            for cases in self.cases.deal(2 * self.workers.size() + 2):
                self.workers.submit(partial(run_batch, cases=cases), self._receive)

    def _draft(self, question: Question) -> None:
        """Writes a folder before each of the long parts of a diagnosis."""
        symptom = question.symptom
        origin = replace(self.origin, case=symptom.case)
        if question.cause:
            self._keep(question, draft(self.judge, symptom, question.cause, question.name, origin))
        elif question.name != GLANCE and self.ledger.is_novel(symptom):
            if symptom.looks not in self._drafted:
                self._drafted.add(symptom.looks)
                task = partial(draft_if_it_recurs, symptom=symptom, origin=origin)
                self.workers.submit(task, partial(self._confirmed, question), urgent=True)

    def _confirmed(self, question: Question, found: Explanation | None) -> None:
        if found and self.ledger.awaits_cause(question):
            with uninterrupted():
                self._keep(question, found)

    def _keep(self, question: Question, found: Explanation) -> None:
        """What was played is committed with its symptoms open, so kill -9 cannot lose them."""
        self.guard(BatchResult())
        if not self.settings.fail_fast:
            self._commit(len(self._unsettled))
        elif self._unsettled and self.ledger.is_settled(self._committed):
            self._commit(1)  # The campaign may end with this batch.
        self.drafts.keep(question.symptom, found)

    def _announce(self, sighting: Sighting) -> None:
        """A diagnosis takes a while, and someone may be watching."""
        if sighting.kind not in self._announced:
            self._announced.add(sighting.kind)
            self.say(f"Examining a failure in case {sighting.case}: {sighting.summary}")

    def _receive(self, result: BatchResult | Sighting) -> None:
        if isinstance(result, Sighting):
            return self._announce(result)
        self._early[result.cases[0].number] = result
        for symptom in result.symptoms:  # A cluster's workers tell nothing sooner.
            self._announce(Sighting.of(symptom))

    def _merge(self) -> None:
        while self.cases.merged in self._early:
            self.guard(result := self._early.pop(self.cases.merged))
            self._turns += sum(case.turns for case in result.cases)
            self.ledger.add(result.symptoms, self.seconds)
            self._unsettled.append((result, self.seconds, self.cases.merge(result)))

    def _commit_settled(self) -> None:
        while not self._halted:
            has_open = self._ruled < self._committed or not self.ledger.is_settled(self._committed)
            batches = 1 if self._unsettled and not has_open else 0
            cases = self._committed + (len(self._unsettled[0][0].cases) if batches else 0)
            for ruling in self.ledger.settle(cases):
                if ruling.explanation:
                    self._halted = True  # If this fails, the ledger is ahead of the folders.
                    self.file(ruling.explanation)
                    self._halted = False
                self._rulings.append(ruling)
                self._ruled_on.add(ruling.symptom.case)
            if not (self.ledger.is_settled(cases) and (batches or has_open)):
                return
            self._commit(batches)
            self.drafts.discard(self._ruled_on)
            self._ruled_on.clear()
            before, self._ruled = self._ruled, cases
            self._halted = self._has_new_bug() or (
                before < TRIAL_PERIOD <= cases and self._is_futile()
            )

    def _commit(self, batches: int) -> None:
        taken = list(self._unsettled)[:batches]
        cases = self._committed + sum(len(result.cases) for result, _, _ in taken)
        facts = {name: value for *_, own in taken for name, value in own.items()}
        if self._rulings or not self.ledger.is_settled(cases):
            facts["ledger"] = self.ledger.to_json(cases)
        results = [(result, seconds) for result, seconds, _ in taken]
        self.database.commit(results, self._rulings, {**facts, "seconds": self.seconds})
        self._committed, self._rulings = cases, []
        for _ in taken:
            self._unsettled.popleft()

    def _has_new_bug(self) -> bool:
        known = self.database.fact("known") if self.settings.fail_fast else self.ledger.bugs
        return bool(self.ledger.bugs.keys() - set(known or ()))

    def _is_futile(self) -> bool:
        played, checked = (self.database.tallies(kind) for kind in (batch.PLAYED, batch.CHECKED))
        return not self.ledger.bugs and not (batch.MOVED in played and checked)
