"""The sentences that every report shares."""

import os
import shlex
import sys
from collections import Counter
from pathlib import Path
from typing import Iterator

from .. import checks
from ..model import batch
from ..model.bug import Bug, Draw, Spread
from ..model.difference import ABSENT, Difference
from ..model.frames import Frame
from ..model.suspect import Suspect
from ..support.text import clip, plural
from .summary import Summary

MAX_LABELS = 6
MAX_REASONS = 8
PIECE_WIDTH = 36
PLAIN_PLAY = "plain play"  # What finds a bug that needs no check.


def command(*arguments: str | Path) -> str:
    """A command of ours, spelled as this program was started."""
    script = Path(sys.argv[0]).name == "fuzz.py"
    return shlex.join(
        [_nearby(Path(sys.argv[0])) if script else "doubletake", *map(str, arguments)]
    )


def _nearby(path: Path) -> str:
    relative = os.path.relpath(path)
    if relative.startswith(".."):
        return str(path.absolute())
    return relative if os.sep in relative else f"./{relative}"


def rerun(bug: Bug, folder: str | Path) -> str:
    return command("repro", folder, *(["--", *bug.origin.program] * bool(bug.origin.program)))


def verdict(summary: Summary) -> str:
    new = sum(row.fails for row in summary.rows)
    known = sum(row.known for row in summary.rows)
    cases = f"{summary.passed:,} of {plural(summary.cases, 'case')} passed"
    if summary.unchecked and not summary.undiagnosed:
        cases += f", {summary.unchecked:,} of them with no check completed"
    if new:
        found = plural(new, "new bug" if summary.settings["known"] else "distinct bug")
    elif summary.doubt:
        found = f"No verdict ({summary.doubt.partition('. ')[0].rstrip('.')})"
        cases = f"{plural(summary.cases, 'case')} ran"
    else:
        found = ("No new bugs" if known else "No bugs") + ("" if summary.complete else " so far")
    found += f", {known} known" if known else ""
    return f"{found}: {cases}" + ("." if summary.complete else "; the run is not complete.")


def remedy(summary: Summary) -> str:
    """For a run with no verdict: the sentences that follow its cause."""
    advice = (summary.doubt or "").partition(". ")[2].rstrip(".")
    return f"{advice}." if advice and summary.exit_code == 2 else ""


def _some(labels: list[str]) -> str:
    more = len(labels) - MAX_LABELS
    return ", ".join(labels[:MAX_LABELS]) + f" and {more} more" * (more > 0)


def overlap(summary: Summary) -> str:
    """Why the bugs' cases outnumber those that failed, if they do."""
    if (hits := sum(row.count for row in summary.rows)) <= summary.failed:
        return ""
    failed = plural(summary.failed, "case")
    return f"the bugs' cases add up to {hits:,} though {failed} failed, as a case can hit several"


def _counts(summary: Summary) -> Iterator[str]:
    """Explains the counts that one would expect to agree."""
    if words := overlap(summary):
        yield words
    for name, count in summary.checks.items():
        if name in checks.CHECKS and not checks.CHECKS[name].varies and count < summary.cases:
            yield (
                f"{name} ran on {count:,} of {plural(summary.cases, 'case')}; the rest stopped "
                "in their first run, or were cut short"
            )


def coverage(summary: Summary) -> list[tuple[str, str]]:
    """How much was played, and what was not, as labelled lines."""
    lines, hosted = [], summary.about["host"]
    if summary.played is not None:
        moved = f"{summary.played.get(batch.MOVED, 0):,} of {plural(summary.cases, 'case')}"
        seen = "" if hosted else "a player was in view and "
        lines.append(("Played", f"in {moved}, {seen}the keys changed the game"))
    if scouted := summary.scouted:
        each = round(scouted.get(batch.SCREENS, 0) / max(1, summary.cases))
        reach = (
            f"{plural(scouted.get(batch.STEPS, 0), 'key')}, to {plural(each, 'distinct screen')}"
        )
        lines.append(("Scouted", f"{reach} a case"))
    if (unseen := summary.never_reached) and not hosted:
        lines.append(("Never reached", "; ".join(f"{n} {_some(v)}" for n, v in unseen.items())))
    elif not (summary.marks or hosted):
        lines.append(("Never reached", "unknown, since the game offers no 'marks'"))
    for why, cases in Counter(summary.cut_short).most_common(MAX_REASONS):
        lines.append(("Cut short", f"{plural(cases, 'case')}, {why}"))
    lines += [("Counts", words) for words in _counts(summary)]
    for reason in dict.fromkeys(summary.left_out.values()):
        paths = [path for path, own in summary.left_out.items() if own == reason]
        lines.append(("Not compared", f"{_some(paths)}: {reason}"))
    if summary.undiagnosed:
        lines.append(("Not diagnosed", f"{plural(summary.undiagnosed, 'case')} that failed"))
    for row in (row for row in summary.rows if row.known and row.assumed):
        alike = f"{plural(row.assumed, 'case')} that looked like {row.bug.id}"
        lines.append(("Not examined", f"{alike}; --strict examines each"))
    return lines + [("Note", note) for note in summary.about["notes"]]


def against(summary: Summary) -> str | None:
    if not (previous := summary.about["against"]):
        return None
    release = f"{previous['ref']} ({previous['commit'][:7]})"
    if previous["rules_changed"]:
        return f"Declared change of rules since {release}: its replays and saves were not compared."
    return f"Replays and saves were recorded with {release} and opened with this build."


def place(source: Frame | Draw | Suspect) -> str:
    return f"{source.function} at {source.file}:{source.line}" if source.file else source.function


def difference(found: Difference) -> str:
    a, b = found.a, found.b
    if ABSENT in (a, b):  # Of a piece that one run lacks, the start says enough.
        a, b = clip(a, PIECE_WIDTH), clip(b, PIECE_WIDTH)
    return f"{found.path}: {a} vs {b}"


def finder(bug: Bug) -> str:
    credited = checks.credited(bug)
    return "+".join([name for name in bug.checks if name in credited] or credited) or PLAIN_PLAY


def gist(bug: Bug) -> str:
    if not bug.differences or (first := bug.differences[0]).path.startswith("screen"):
        return bug.summary
    if ABSENT in (first.a, first.b):
        return f"{clip(first.path, 50)} exists only in run {'b' if first.a == ABSENT else 'a'}"
    if len(first.a) + len(first.b) > PIECE_WIDTH:  # Two hashes tell a reader nothing.
        return f"{clip(first.path, 50)} differs"
    return clip(difference(first), 70)


def _pointer(suspect: Suspect, name: str) -> str:
    if suspect.is_symptom:
        return f"; a symptom shows in {name}"
    if suspect.why == "omits":
        return f"; {name} is left out"
    return f", {'in' if suspect.why == 'crashes' else 'traced to'} {name}"


def title(bug: Bug) -> str:
    """What differs, and the function or member to blame. A symptom has no place in it."""
    blamed = (first for first in bug.suspects[:1] if not first.is_symptom)
    return gist(bug) + "".join(_pointer(first, first.function) for first in blamed)


def headline(bug: Bug) -> str:
    """A bug in one line."""
    where = "".join(_pointer(first, place(first)) for first in bug.suspects[:1])
    where += "; it never reached play" if bug.spread and bug.spread.reaches_play is False else ""
    turn = "" if bug.turn is None else f" at turn {bug.turn}"
    how = f"{finder(bug)}, {plural(bug.keys, 'key')}{', flaky' * bug.flaky}"
    return f"{bug.kind}{turn} ({how}): {gist(bug)}{where}"


def spread(found: Spread) -> str:
    fields, keys = ", ".join(found.fields), plural(found.steps, "key")
    if found.spreads:
        return (
            f"it reaches play: within {keys} it shows {f'in {fields}' if fields else 'on screen'}"
        )
    if found.screens:
        return (
            f"it never reached play: for {keys} more, only {fields} differed, and the screens "
            "agreed"
        )
    return f"it stayed in {fields} for {keys} more; the screens could not be compared"
