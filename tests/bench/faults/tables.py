"""The benchmark's tables, as Markdown that reads well in a terminal too.

In the table of faults, the first two columns and Classic (--bot classic --check replay) count
campaign seeds. Fits and Repro count reported rows. Cases, Seconds and Keys are medians. Suspect is
the place, for each seed, of the first suspect that the patch's header lists as Wrong.
"""

import statistics
from typing import Iterable, Sequence

from doubletake.support.text import plural

from .plots import CASES, SECONDS, Plot
from .results import Results
from .scoring import Attempt, as_expected, attempts

_FAULT_HEADINGS = (
    *("Fault", f"In {CASES}", f"In {SECONDS} s", "Check", "Fits", "Cases", "Seconds"),
    *("Rows", "Keys", "Repro", "Suspect", "Classic"),
)


def _markdown(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows)]
    lines = [headings, ["-" * width for width in widths], *rows]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)


def _ratio(truths: Iterable[object]) -> str:
    values = list(map(bool, truths))
    return f"{sum(values)}/{len(values)}"


def _fault_row(plot: Plot, tried: list[Attempt]) -> list[str]:
    found = [attempt.findings for attempt in tried if attempt.findings]
    rows = [finding for findings in found for finding in findings]
    details = ["-"] * 8
    if found:
        details = [
            ", ".join(sorted({"+".join(finding.checks) for finding in rows})),
            _ratio(finding.fits for finding in rows),
            f"{statistics.median_high(findings[0].cases for findings in found)}",
            f"{statistics.median_high(findings[0].seconds for findings in found):.1f}",
            " ".join(str(len(findings)) for findings in found),
            f"{statistics.median_high(finding.keys for finding in rows)}",
            _ratio(finding.reproduces for finding in rows),
            " ".join(str(findings[0].rank or "-") for findings in found),
        ]
    return [
        plot.name,
        _ratio(attempt.budgeted for attempt in tried),
        _ratio(attempt.in_time for attempt in tried),
        *details,
        _ratio(attempt.classic for attempt in tried),
    ]


def _other_row(plot: Plot, seed: int, results: Results) -> list[str]:
    outcome = results.get(plot.name, plot.method, seed)
    if not outcome or outcome.error:
        words = "no verdict"
    elif outcome.findings:
        blamed = ", ".join("+".join(finding.checks) for finding in outcome.findings)
        words = f"{plural(len(outcome.findings), 'row')}: {blamed}"
    else:
        words = "a declared change of rules" if outcome.rules_changed else "clean"
    name = " + ".join(patch.name for patch in plot.patches)
    return [name, words, "yes" if as_expected(plot, outcome) else "NO"]


def render(chosen: Sequence[Plot], seeds: list[int], results: Results) -> str:
    faults = [_fault_row(p, attempts(p, seeds, results)) for p in chosen if p.single_fault]
    others = [_other_row(plot, seeds[0], results) for plot in chosen if not plot.single_fault]
    tables = (
        (_FAULT_HEADINGS, faults),
        (("Patch", "Reported", "Right"), others),
    )
    return "\n".join(_markdown(headings, rows) for headings, rows in tables if rows)
