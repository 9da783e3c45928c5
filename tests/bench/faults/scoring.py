"""Holds the results against what the harness promises."""

import statistics
from dataclasses import dataclass
from typing import Sequence

from ..bench import Bench
from . import plots
from .plots import ALL, CASES, CLASSIC, SECONDS, TIMED, Plot
from .results import Finding, Outcome, Results

ONE_ROW_SHARE = 0.95
# How often one of the first N suspects must be right.
RANK_SHARES = (1, "The first suspect is", 20 / 28), (3, "One of the first three is", 24 / 28)
MEDIAN_KEYS, MEDIAN_DEEP_KEYS = 10, 250


@dataclass(frozen=True)
class Attempt:
    """One fault on one campaign seed."""

    plot: Plot
    budgeted: list[Finding]
    timed: list[Finding]
    classic: list[Finding]

    @property
    def findings(self) -> list[Finding]:
        return self.budgeted or self.timed

    @property
    def rank(self) -> int | None:
        """Of the right suspect, in the first row."""
        return self.findings[0].rank if self.findings else None

    @property
    def in_time(self) -> bool:
        return any(finding.seconds <= SECONDS for finding in (*self.budgeted, *self.timed))


def attempts(plot: Plot, seeds: list[int], results: Results) -> list[Attempt]:
    def found(method: str, seed: int) -> list[Finding]:
        outcome = results.get(plot.name, method, seed)
        return outcome.findings if outcome else []

    return [Attempt(plot, *(found(m, seed) for m in (ALL, TIMED, CLASSIC))) for seed in seeds]


def as_expected(plot: Plot, outcome: Outcome | None) -> bool:
    """For the plots that are not single faults: one fitting row for each that is a fault."""
    if not outcome or outcome.error:
        return False
    faults = {patch.name for patch in plot.patches if patch.checks}
    if plot.section == plots.RULES and not faults and not outcome.rules_changed:
        return False
    fitted = {name for finding in outcome.findings for name in finding.fits}
    return len(outcome.findings) == len(faults) and fitted == faults


def _count(bench: Bench, claim: str, truths: Sequence[object], share: float | None = 1) -> None:
    """Reports how many of `truths` are true. The goal is that `share` of them are."""
    if not truths:
        return
    count, total = sum(map(bool, truths)), len(truths)
    if share is None:
        bench.figure(claim, count, remark=f"of {total}")
    else:
        wanted = f"all {total}" if share == 1 else f"at least {share:.0%} of {total}"
        bench.goal(claim, count, wanted, count >= share * total)


def _report_faults(bench: Bench, tried: list[Attempt]) -> None:
    shallow = [attempt for attempt in tried if attempt.plot.section == plots.FAULTS]
    deep = [attempt for attempt in tried if attempt.plot.section == plots.DEEP]
    found = [attempt.findings for attempt in tried if attempt.findings]
    rows = [finding for findings in found for finding in findings]
    blamed = [all(f.fits for f in attempt.budgeted) for attempt in shallow if attempt.budgeted]
    _count(bench, f"Shallow faults found in {CASES} cases", [a.budgeted for a in shallow])
    _count(bench, "Of those, blamed on a check that fits", blamed)
    _count(bench, f"Deep faults found in {CASES} cases", [a.budgeted for a in deep], None)
    _count(bench, f"Any fault found in {SECONDS} seconds", [a.in_time for a in tried])
    _count(bench, "Any fault found by classic and replay", [a.classic for a in tried], None)
    _count(bench, "Exactly one row", [len(findings) == 1 for findings in found], ONE_ROW_SHARE)
    if rows:
        bench.at_most("Median keys", statistics.median(row.keys for row in rows), MEDIAN_KEYS, "g")
    deep_keys = [finding.keys for attempt in deep for finding in attempt.findings]
    if deep_keys:
        median = statistics.median(deep_keys)
        bench.at_most("Median keys of deep faults", median, MEDIAN_DEEP_KEYS, "g")
    _count(bench, "Rows that reproduce from a copy", [row.reproduces for row in rows])
    for last, words, share in RANK_SHARES:
        right = [attempt.rank is not None and attempt.rank <= last for attempt in shallow]
        _count(bench, f"{words} right (shallow)", right, share)


def report(bench: Bench, chosen: Sequence[Plot], seeds: list[int], results: Results) -> None:
    bench.heading("Totals, in which each fault counts once for each seed")
    tried = [a for plot in chosen if plot.single_fault for a in attempts(plot, seeds, results)]
    _report_faults(bench, tried)
    for section, claim in (
        (plots.TOGETHER, "Three faults together give three rows"),
        (plots.HARMLESS, "Harmless changes that pass"),
        (plots.RULES, "Changes since a release judged rightly"),
    ):
        own = [plot for plot in chosen if plot.section == section]
        truths = [as_expected(p, results.get(p.name, p.method, seeds[0])) for p in own]
        _count(bench, claim, truths)
