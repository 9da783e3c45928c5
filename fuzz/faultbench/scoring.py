"""Holds the results against what the harness promises."""

import statistics
from dataclasses import dataclass
from typing import Iterator, Sequence

from . import plots
from .plots import ALL, CASES, CLASSIC, SECONDS, TIMED, Plot
from .results import Finding, Outcome, Results

ONE_ROW_SHARE = 0.95
RANK_SHARES = (1, "The first suspect is", 20 / 28), (3, "One of the first three is", 24 / 28)
MEDIAN_KEYS, MEDIAN_DEEP_KEYS = 10, 150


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


@dataclass(frozen=True)
class Figure:
    claim: str
    measured: str
    met: bool | None  # None if nothing is promised.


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


def _count(claim: str, truths: Sequence[object], share: float | None) -> Iterator[Figure]:
    if truths:
        count = sum(map(bool, truths))
        met = None if share is None else count >= share * len(truths)
        yield Figure(claim, f"{count} of {len(truths)}", met)


def _of_faults(tried: list[Attempt]) -> Iterator[Figure]:
    ordinary = [attempt for attempt in tried if attempt.plot.section == plots.FAULTS]
    deep = [attempt for attempt in tried if attempt.plot.section == plots.DEEP]
    found = [attempt.findings for attempt in tried if attempt.findings]
    rows = [finding for findings in found for finding in findings]
    blamed = [all(f.fits for f in attempt.budgeted) for attempt in ordinary if attempt.budgeted]
    yield from _count(
        f"Found in {CASES} cases, but for deep play", [a.budgeted for a in ordinary], 1
    )
    yield from _count("Of those, blamed on a check that fits", blamed, 1)
    yield from _count(f"Deep play found in {CASES} cases", [a.budgeted for a in deep], None)
    yield from _count(f"Any fault found in {SECONDS} seconds", [a.in_time for a in tried], 1)
    yield from _count("Any fault found by classic and replay", [a.classic for a in tried], None)
    yield from _count(
        f"Exactly one row (at least {ONE_ROW_SHARE:.0%})",
        [len(f) == 1 for f in found],
        ONE_ROW_SHARE,
    )
    deep_rows = [finding for attempt in deep for finding in attempt.findings]
    for own, whose, most in (rows, "", MEDIAN_KEYS), (deep_rows, " of deep play", MEDIAN_DEEP_KEYS):
        if own:
            keys = statistics.median(finding.keys for finding in own)
            yield Figure(f"Median keys{whose} (at most {most})", f"{keys:g}", keys <= most)
    yield from _count("Rows that reproduce from a copy", [f.reproduces for f in rows], 1)
    for last, words, share in RANK_SHARES:
        right = [attempt.rank is not None and attempt.rank <= last for attempt in ordinary]
        yield from _count(f"{words} right, but for deep play (at least {share:.0%})", right, share)


def figures(chosen: Sequence[Plot], seeds: list[int], results: Results) -> list[Figure]:
    """Each fault counts once for each seed."""
    tried = [a for plot in chosen if plot.single_fault for a in attempts(plot, seeds, results)]
    found = list(_of_faults(tried))
    for section, claim in (
        (plots.TOGETHER, "Three faults together give three rows"),
        (plots.HARMLESS, "Harmless changes that pass"),
        (plots.RULES, "Changes since a release judged rightly"),
    ):
        own = [plot for plot in chosen if plot.section == section]
        truths = [as_expected(p, results.get(p.name, p.method, seeds[0])) for p in own]
        found += _count(claim, truths, 1)
    return found
