"""The sentences that every report shares."""

import os
import shlex
import sys
from collections import Counter
from pathlib import Path

from .. import checks
from ..model import batch, script
from ..model.bug import Bug, Draw, Spread
from ..model.difference import ABSENT, Difference
from ..model.frames import Frame
from ..model.outcome import DIFFERENCES
from ..model.target import MAX_SEED
from ..support.text import clip, plural
from .summary import Summary

MAX_LABELS = 6
MAX_REASONS = 8
NO_SYMBOLS = (
    "for source lines, build the game with -g and do not strip it; for a Debian package, install "
    "the -dbgsym one that `find-dbgsym-packages PROGRAM` names"
)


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
    lesser = len(summary.rows) - new - known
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
    found += f", {plural(lesser, 'visual difference')}" if lesser else ""
    return f"{found}: {cases}" + ("." if summary.complete else "; the run is not complete.")


def remedy(summary: Summary) -> str:
    """For a run with no verdict: the sentences that follow its cause."""
    advice = (summary.doubt or "").partition(". ")[2].rstrip(".")
    return f"{advice}." if advice and summary.exit_code == 2 else ""


def _some(labels: list[str]) -> str:
    more = len(labels) - MAX_LABELS
    return ", ".join(labels[:MAX_LABELS]) + f" and {more} more" * (more > 0)


def coverage(summary: Summary) -> list[tuple[str, str]]:
    """How much was played, and what was not, as labelled lines."""
    lines, hosted = [], summary.about.get("host")
    if summary.played is not None:
        moved = f"{summary.played.get(batch.MOVED, 0):,} of {plural(summary.cases, 'case')}"
        seen = "" if hosted else "a player was in view and "
        lines.append(("Played", f"in {moved}, {seen}the keys changed the game"))
    if scouted := summary.scouted:
        screens = plural(round(scouted[batch.SCREENS] / max(1, summary.cases)), "distinct screen")
        lines.append(("Scouted", f"{plural(scouted[batch.STEPS], 'key')}, to {screens} a case"))
    if (unseen := summary.never_reached) and not hosted:
        lines.append(("Never reached", "; ".join(f"{n} {_some(v)}" for n, v in unseen.items())))
    elif not summary.marks:
        lines.append(("Never reached", "unknown, since the game offers no 'marks'"))
    for why, cases in Counter(summary.cut_short).most_common(MAX_REASONS):
        lines.append(("Cut short", f"{plural(cases, 'case')}, {why}"))
    if any(row.lesser for row in summary.rows):
        lines.append(
            ("Visual", "pixels that differ while the state agrees fail only with --strict")
        )
    if summary.undiagnosed:
        lines.append(("Not diagnosed", f"{plural(summary.undiagnosed, 'case')} that failed"))
    for row in (row for row in summary.rows if row.known and row.assumed):
        alike = f"{plural(row.assumed, 'case')} that looked like {row.bug.id}"
        lines.append(("Not examined", f"{alike}; --strict examines each"))
    return lines + [("Note", note) for note in summary.about.get("notes", ())]


def against(summary: Summary) -> str | None:
    if not (previous := summary.about["against"]):
        return None
    release = f"{previous['ref']} ({previous['commit'][:7]})"
    if previous["rules_changed"]:
        return f"Declared change of rules since {release}: its replays and saves were not compared."
    return f"Replays and saves were recorded with {release} and opened with this build."


def place(source: Frame | Draw) -> str:
    return f"{source.function} at {source.file}:{source.line}" if source.file else source.function


def difference(found: Difference) -> str:
    return f"{found.path}: {found.a} vs {found.b}"


def headline(bug: Bug) -> str:
    """A bug in one line."""
    what = bug.summary
    if bug.differences and not bug.differences[0].path.startswith("screen"):
        first = bug.differences[0]
        what = clip(difference(first), 70)
        if ABSENT in (first.a, first.b):
            what = f"{clip(first.path, 50)} exists only in run {'b' if first.a == ABSENT else 'a'}"
    where = f", in {place(bug.site)}" if bug.site else ""
    turn = "" if bug.turn is None else f" at turn {bug.turn}"
    flaky = ", flaky" if bug.flaky else ""
    where += "; it never reached play" if bug.spread and bug.spread.reaches_play is False else ""
    return f"{bug.kind}{turn} ({bug.check}, {plural(bug.keys, 'key')}{flaky}): {what}{where}"


def side(bug: Bug, name: str) -> str:
    """What one side of the trial does."""
    how = "replays run a's recording" if name == "b" and bug.trial.replayed else "plays the keys"
    how = "plays the demo back" if bug.trial.demo else how
    variation = checks.describe(bug.trial.side(name))
    return how + (f", with {' | '.join(variation)}" if variation else "")


def spread(found: Spread) -> str:
    fields, keys = ", ".join(found.fields), plural(found.steps, "key")
    if found.spreads:
        return (
            f"it reaches play: within {keys} it shows {f'in {fields}' if fields else 'on screen'}"
        )
    if found.screens:
        return (
            f"it never reached play: for {keys} more, only {fields} differed, and the screens "
            "agreed. If no rule reads that, leave it out of the checkpoint"
        )
    return f"it stayed in {fields} for {keys} more; the screens could not be compared"


def facts(bug: Bug) -> list[tuple[str, str]]:
    """The diagnosis but for its tables, as labelled lines."""
    trial, count = bug.trial, bug.moment.steps
    when = f"key {count}" if count else "the start"
    when = f"after {when}" if bug.moment.late else f"at {when}"
    if bug.tick is not None:
        when = f"at tick {bug.tick}" if trial.demo else f"{when}, tick {bug.tick}"
    if bug.turn is not None:
        when += f" (turn {bug.turn})"
    if bug.lasts is not None:
        when += "; the difference lasts" if bug.lasts else "; the difference heals later"
    keys = script.spell(trial.steps) or ("only those below" if bug.keys else "none")
    lines = [
        ("What", bug.summary),
        ("When", when),
        ("Seed", f"{trial.seed}" + (", with cheats" if trial.cheat else "")),
        ("Demo", trial.demo.name) if trial.demo else ("Keys", keys),
        ("Run a", side(bug, "a")),
    ]
    if bug.side == "b":
        lines.append(("Run b", side(bug, "b")))
    if bug.spread:
        lines.append(("Spread", spread(bug.spread)))
    if bug.site:
        lines.append(("Source", place(bug.site)))
    if bug.kind not in DIFFERENCES and not trial.steps and trial.seed in (0, MAX_SEED):
        remedy = "give the range of seeds in the target file, as in seeds = [1, 2147483647]"
        lines.append(("Hint", f"if this seed has a special meaning, {remedy}"))
    if bug.stack and not any(frame.file for frame in bug.stack):
        lines.append(("Hint", NO_SYMBOLS))
    if bug.flaky:
        lines.append(("Flaky", f"recurred in {bug.hits} of {plural(bug.tries, 'rerun')}"))
    if commit := bug.origin.provenance.get("commit"):
        dirty = ", with uncommitted changes" if bug.origin.provenance.get("dirty") else ""
        lines.append(("Commit", f"{str(commit)[:7]}{dirty}"))
    return lines


def diagnosis(bug: Bug) -> str:
    """The diagnosis as plain text."""
    lines = [f"{label}: {text}" for label, text in facts(bug)]
    lines += [difference(found) for found in bug.differences[:12]]
    lines += [f"  in {place(frame)}" for frame in bug.stack]
    return "\n".join([*lines, bug.details]).rstrip()
