"""Words what every report says of a campaign, and its one-line summary of each bug."""

import os
import shlex
import sys
from collections import Counter
from pathlib import Path
from typing import Iterator, Mapping

from .. import checks
from ..model import batch
from ..model.bug import Bug, Draw, Spread
from ..model.difference import ABSENT, Difference
from ..model.frames import Frame
from ..model.suspect import Suspect
from ..support.text import clip, plural
from . import screens
from .summary import Summary

MAX_LABELS = 6
MAX_REASONS = 8
VALUE_WIDTH = 36  # Of a value in a one-line summary.
PLAIN_PLAY = "plain play"  # This stands in for the check's name if a bug needs no check.


def command(*arguments: str | Path) -> str:
    """Spells a command of ours, with the name by which this program was started."""
    started = Path(sys.argv[0])
    program = _nearby(started) if started.name == "fuzz.py" else "doubletake"
    return shlex.join([program, *map(str, arguments)])


def _nearby(path: Path) -> str:
    relative = os.path.relpath(path)
    if relative.startswith(".."):
        return str(path.absolute())
    return relative if os.sep in relative else f"./{relative}"


def rerun(bug: Bug, folder: str | Path) -> str:
    program = ["--", *bug.origin.program] if bug.origin.program else []
    return command("repro", folder, *program)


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
    """Returns what to do about a run with no verdict: the sentences that follow its cause."""
    advice = (summary.doubt or "").partition(". ")[2].rstrip(".")
    return f"{advice}." if advice and summary.exit_code == 2 else ""


def some(labels: list[str]) -> str:
    text, more = ", ".join(labels[:MAX_LABELS]), len(labels) - MAX_LABELS
    return f"{text} and {more} more" if more > 0 else text


def by_reason(reasons: Mapping[str, str]) -> dict[str, list[str]]:
    """Groups the names that have the same reason."""
    names: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        names.setdefault(reason, []).append(name)
    return names


def overlap(summary: Summary) -> str:
    """Explains why the bugs' cases outnumber those that failed, if they do."""
    hits = sum(row.count for row in summary.rows)
    if hits <= summary.failed:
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


def tested(summary: Summary) -> list[tuple[str, str]]:
    """Says how much was played and what was not, in labelled lines."""
    lines, unmodified = [], summary.about["unmodified"]
    if summary.played is not None:
        moved = f"{summary.played.get(batch.MOVED, 0):,} of {plural(summary.cases, 'case')}"
        seen = "" if unmodified else "a player was in view and "
        lines.append(("Played", f"in {moved}, {seen}the keys changed the game"))
    if summary.scouted:
        steps = plural(summary.scouted.get(batch.STEPS, 0), "step")
        each = round(summary.scouted.get(batch.SCREENS, 0) / max(1, summary.cases))
        lines.append(("Scouted", f"{steps}, to {plural(each, 'distinct screen')} a case"))
    if summary.never_reached and not unmodified:
        unseen = (f"{mark} {some(labels)}" for mark, labels in summary.never_reached.items())
        lines.append(("Never reached", "; ".join(unseen)))
    elif not (summary.marks or unmodified):
        lines.append(("Never reached", "unknown, since the game offers no 'marks'"))
    for why, cases in Counter(summary.cut_short).most_common(MAX_REASONS):
        lines.append(("Cut short", f"{plural(cases, 'case')}, {why}"))
    lines += [("Counts", words) for words in _counts(summary)]
    for reason, paths in by_reason(summary.left_out).items():
        lines.append(("Not compared", f"{some(paths)}: {reason}"))
    if summary.undiagnosed:
        lines.append(("Not diagnosed", f"{plural(summary.undiagnosed, 'case')} that failed"))
    for row in (row for row in summary.rows if row.known and row.assumed):
        alike = f"{plural(row.assumed, 'case')} that looked like {row.bug.id}"
        lines.append(("Not examined", f"{alike}; --strict examines each"))
    return lines + [("Note", note) for note in summary.about["notes"]]


def against(summary: Summary) -> str | None:
    previous = summary.about["against"]
    if not previous:
        return None
    release = f"{previous['ref']} ({previous['commit'][:7]})"
    if previous["rules_changed"]:
        return f"Declared change of rules since {release}: its replays and saves were not compared."
    return f"Replays and saves were recorded with {release} and opened with this build."


def place(source: Frame | Draw | Suspect) -> str:
    return f"{source.function} at {source.file}:{source.line}" if source.file else source.function


def difference(found: Difference) -> str:
    a, b = found.a, found.b
    if ABSENT in (a, b):  # If one run lacks the item, the start of its value says enough.
        a, b = clip(a, VALUE_WIDTH), clip(b, VALUE_WIDTH)
    return f"{found.path}: {a} vs {b}"


def finder(bug: Bug) -> str:
    credited = checks.credited(bug)
    return "+".join([name for name in bug.checks if name in credited] or credited) or PLAIN_PLAY


def gist(bug: Bug) -> str:
    """Says in a few words what differs, or what went wrong."""
    if not bug.differences or screens.is_of_screen(bug.differences[0]):
        return bug.summary
    first = bug.differences[0]
    if ABSENT in (first.a, first.b):
        return f"{clip(first.path, 50)} exists only in run {'b' if first.a == ABSENT else 'a'}"
    if len(first.a) + len(first.b) > VALUE_WIDTH:  # Two hashes tell a reader nothing.
        return f"{clip(first.path, 50)} differs"
    return clip(difference(first), 70)


def _pointer(suspect: Suspect, name: str) -> str:
    if suspect.is_symptom:
        return f"; a symptom shows in {name}"
    if suspect.why == "omits":
        return f"; {name} is left out"
    return f", {'in' if suspect.why == 'crashes' else 'traced to'} {name}"


def title(bug: Bug) -> str:
    """Says what differs, and names the function or member to blame, if one is known."""
    if not bug.suspects or bug.suspects[0].is_symptom:
        return gist(bug)
    return gist(bug) + _pointer(bug.suspects[0], bug.suspects[0].function)


def headline(bug: Bug) -> str:
    """Sums up a bug in one line."""
    turn = "" if bug.turn is None else f" at turn {bug.turn}"
    how = f"{finder(bug)}, {plural(bug.keys, 'key')}" + (", flaky" if bug.flaky else "")
    text = f"{bug.kind}{turn} ({how}): {gist(bug)}"
    if bug.suspects:
        text += _pointer(bug.suspects[0], place(bug.suspects[0]))
    if bug.leaves_play_alone:
        text += "; gameplay was not affected"
    return text


def spread(found: Spread) -> str:
    fields, steps = ", ".join(found.fields), plural(found.steps, "step")
    if found.spreads:
        where = f"in {fields}" if fields else "on screen"
        return f"it affects gameplay: within {steps} it shows {where}"
    if found.screens:
        return (
            f"gameplay was not affected: for {steps} more, only {fields} differed, and the screens "
            "agreed"
        )
    return f"it stayed in {fields} for {steps} more; the screens could not be compared"
