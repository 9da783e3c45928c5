"""Hands out batches and the ledger's jobs, and commits what comes back, in order."""

import datetime
import time
from collections import deque
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Callable, Sequence

from ..diagnosis.diagnose import Filing, explain, find_cause, guess_cause
from ..diagnosis.drafting import draft, draft_if_it_recurs
from ..model import batch
from ..model.batch import BatchResult, Resolution, Sighting
from ..model.bug import Explanation, Origin
from ..store.database import Database
from ..support.signals import uninterrupted
from ..support.text import plural
from ..runs.batch import run_batch
from ..runs.judge import Judge
from .cases import Cases
from .drafts import Drafts
from .ledger import Goal, Job, Ledger
from .progress import Update
from .settings import Settings
from .workers import Task, Workers

# These are chosen by judgement.
TICK_SECONDS = 0.5  # Between updates of the progress bar.
MAX_BACKLOG = 256  # Symptoms. With more waiting, no further batch is begun.
# No search runs in the end of --hours: in the last so many seconds, or this share if that is less.
CHECKING_SECONDS, CHECKING_SHARE = 60, 0.08
TRIAL_PERIOD = 64  # Cases. If none of these was tested, no more would be.


def gather(workers: Workers, tasks: Sequence[Task], update: Update, doing: str) -> list[Any]:
    """Runs all the tasks, and returns their results."""
    results: dict[int, Any] = {}
    for index, task in enumerate(tasks):
        workers.submit(task, partial(results.__setitem__, index), urgent=True)
    while len(results) < len(tasks):
        workers.collect(TICK_SECONDS)
        update(len(results) / len(tasks), f"{doing}: {len(results)} of {len(tasks)}")
    return [results[index] for index in range(len(tasks))]


def task_for(job: Job, origin: Origin, settings: Settings) -> Task:
    if not job.cause:
        return partial(guess_cause if job.goal is Goal.GUESS else find_cause, symptom=job.symptom)
    origin = replace(origin, case=job.symptom.case)
    filing = Filing(job.name, origin, settings.shrink_seconds or 0, settings.blame_seconds or 0)
    return partial(explain, symptom=job.symptom, cause=job.cause, filing=filing)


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
        _, self._committed, self._steps, _ = self.database.totals()
        self._zero = time.monotonic() - float(self.database.fact("seconds", 0))
        self._early: dict[int, BatchResult] = {}  # Back, and not yet merged; by their first case.
        # Merged batches whose symptoms are not all resolved, each with its time and its facts.
        self._unresolved: deque[tuple[BatchResult, float, dict[str, Any]]] = deque()
        self._resolutions: list[Resolution] = []
        self._resolved = self._committed  # The cases that are committed with all their resolutions.
        self._resolved_cases: set[int] = set()  # Those that have had a resolution since.
        self._drafted: set[str] = set()  # The dedup keys of symptoms.
        self._halted = False
        self._announced: set[str] = set()  # Kinds of failure.

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._zero

    @property
    def done(self) -> float:
        """The fraction of the cases or of the hours, whichever is further."""
        cases, hours = self.settings.cases, self.settings.hours
        by_cases = self.cases.merged / cases if cases else 0
        by_hours = self.seconds / 3600 / hours if hours else 0
        return max(by_cases, by_hours) if self.cases.merged else 0.0

    @property
    def is_complete(self) -> bool:
        return self.done >= 1 and not self._unresolved

    def run(self, update: Update) -> None:
        try:
            while not self._halted and (self.done < 1 or self.ledger.backlog):
                with uninterrupted():
                    self._hand_out()
                self.workers.collect(TICK_SECONDS)
                with uninterrupted():
                    self._merge()
                    self._commit_resolved()
                update(min(1.0, self.done), self._progress())
            if self._halted:  # The later cases do not count.
                self.drafts.discard(range(self._committed, self.cases.merged))
        finally:
            if not self._halted:  # What was played is kept, with its symptoms still open.
                self._commit(len(self._unresolved))

    def _progress(self) -> str:
        done, seconds, backlog = min(1.0, self.done), self.seconds, self.ledger.backlog
        parts = [plural(self.cases.merged, "case"), f"{self._steps / seconds:,.0f} steps/s"]
        parts.append(plural(len(self.ledger.bugs), "bug"))
        if backlog:
            parts.append(f"diagnosing {plural(backlog, 'failure')}")
        elif done:
            parts.append(f"{datetime.timedelta(seconds=round(seconds * (1 - done) / done))} left")
        return ", ".join(parts)

    def _hand_out(self) -> None:
        for job in self.ledger.jobs():
            self._draft(job)
            task = task_for(job, self.origin, self.settings)
            self.workers.submit(task, partial(self.ledger.answer, job), urgent=True)
        room = 0 if self.settings.fail_fast else MAX_BACKLOG
        if self.done < 1 and self.ledger.backlog <= room:
            for cases in self.cases.deal(2 * self.workers.size() + 4, self._deadline()):
                self.workers.submit(partial(run_batch, cases=cases), self._receive)

    def _deadline(self) -> float | None:
        """Says when searches must end, so that their cases are checked before --hours are over."""
        if not self.settings.hours:
            return None
        seconds = 3600 * self.settings.hours
        return (
            time.time() + seconds - self.seconds - min(CHECKING_SECONDS, CHECKING_SHARE * seconds)
        )

    def _draft(self, job: Job) -> None:
        """Writes a folder before each of the long parts of a diagnosis."""
        symptom = job.symptom
        origin = replace(self.origin, case=symptom.case)
        if job.cause:
            self._keep(job, draft(self.judge, symptom, job.cause, job.name, origin))
        elif job.goal is Goal.CAUSE and self.ledger.is_novel(symptom):
            if symptom.dedup_key not in self._drafted:
                self._drafted.add(symptom.dedup_key)
                task = partial(draft_if_it_recurs, symptom=symptom, origin=origin)
                self.workers.submit(task, partial(self._confirmed, job), urgent=True)

    def _confirmed(self, job: Job, found: Explanation | None) -> None:
        if found and self.ledger.awaits_cause(job):
            with uninterrupted():
                self._keep(job, found)

    def _keep(self, job: Job, found: Explanation) -> None:
        """What was played is committed with its symptoms open, so kill -9 cannot lose them."""
        self.guard(BatchResult())
        if not self.settings.fail_fast:
            self._commit(len(self._unresolved))
        elif self._unresolved and self.ledger.is_resolved(self._committed):
            self._commit(1)  # The campaign may end with this batch.
        self.drafts.keep(job.symptom, found)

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
            self._steps += sum(case.steps for case in result.cases)
            self.ledger.add(result.symptoms, self.seconds)
            self._unresolved.append((result, self.seconds, self.cases.merge(result, self.seconds)))

    def _commit_resolved(self) -> None:
        while not self._halted:
            has_open = self._resolved < self._committed or not self.ledger.is_resolved(
                self._committed
            )
            batches = 1 if self._unresolved and not has_open else 0
            cases = self._committed + (len(self._unresolved[0][0].cases) if batches else 0)
            for resolution in self.ledger.resolve(cases):
                if resolution.explanation:
                    self._halted = True  # If this fails, the ledger is ahead of the folders.
                    self.file(resolution.explanation)
                    self._halted = False
                self._resolutions.append(resolution)
                self._resolved_cases.add(resolution.symptom.case)
            if not (self.ledger.is_resolved(cases) and (batches or has_open)):
                return
            self._commit(batches)
            self.drafts.discard(self._resolved_cases)
            self._resolved_cases.clear()
            before, self._resolved = self._resolved, cases
            self._halted = self._has_new_bug() or (
                before < TRIAL_PERIOD <= cases and self._is_futile()
            )

    def _commit(self, batches: int) -> None:
        taken = list(self._unresolved)[:batches]
        cases = self._committed + sum(len(result.cases) for result, _, _ in taken)
        facts = {name: value for *_, own in taken for name, value in own.items()}
        if self._resolutions or not self.ledger.is_resolved(cases):
            facts["ledger"] = self.ledger.to_json(cases)
        results = [(result, seconds) for result, seconds, _ in taken]
        self.database.commit(results, self._resolutions, {**facts, "seconds": self.seconds})
        self._committed, self._resolutions = cases, []
        for _ in taken:
            self._unresolved.popleft()

    def _has_new_bug(self) -> bool:
        known = self.database.fact("known") if self.settings.fail_fast else self.ledger.bugs
        return bool(self.ledger.bugs.keys() - set(known or ()))

    def _is_futile(self) -> bool:
        played, checked = (self.database.tallies(kind) for kind in (batch.PLAYED, batch.CHECKED))
        return not self.ledger.bugs and not (batch.MOVED in played and checked)
