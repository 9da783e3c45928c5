"""The sentences that every report shares."""

import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from .. import checks
from ..bug import Bug, Draw
from ..diagnosis.diff import ABSENT, Difference
from ..frames import Frame
from ..text import clip, plural

if TYPE_CHECKING:
    from .summary import Summary

WHAT_DIFFERS = {
    "replay": "A fresh process replays the game",
    "timing": "Frames and milliseconds between keys",
    "window": "Screen size; drawing on or off",
    "ui-keys": "Help, menus and other keys that must change nothing",
    "observer": "How often the game is looked at",
    "heap": "What fresh memory holds; addresses",
    "environment": "Locale, time zone, date, working folder, options",
    "save-load": "Saves and loads in mid-play",
    "leftovers": "The process has played other games before",
    "cross-build": "Compiler, word size, processor or release",
}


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


def verdict(summary: "Summary") -> str:
    new = sum(not row.known for row in summary.rows)
    known = len(summary.rows) - new
    cases = f"{summary.cases - summary.failed:,} of {plural(summary.cases, 'case')} passed"
    if new:
        found = plural(new, "new bug" if summary.settings["known"] else "distinct bug")
    elif summary.doubt:
        found = f"No verdict ({summary.doubt})"
    else:
        found = ("No new bugs" if known else "No bugs") + ("" if summary.complete else " so far")
    found += f", {known} known" if known else ""
    return f"{found}: {cases}" + ("." if summary.complete else "; the run is not complete.")


def against(summary: "Summary") -> str | None:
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
    return f"{bug.kind}{turn} ({bug.check}, {plural(bug.keys, 'key')}{flaky}): {what}{where}"


def side(bug: Bug, name: str) -> str:
    """What one side of the trial does."""
    how = "replays run a's recording" if name == "b" and bug.trial.replayed else "plays the keys"
    variation = checks.describe(bug.trial.side(name))
    return how + (f", with {' | '.join(variation)}" if variation else "")


def facts(bug: Bug) -> list[tuple[str, str]]:
    """The diagnosis but for its tables, as labelled lines."""
    trial, count = bug.trial, bug.point // 2
    when = f"key {count}" if count else "the start"
    when = f"after {when}" if bug.point & 1 else f"at {when}"
    if bug.turn is not None:
        when += f" (turn {bug.turn})"
    if bug.lasts is not None:
        when += "; the difference lasts" if bug.lasts else "; the difference heals later"
    lines = [
        ("What", bug.summary),
        ("When", when),
        ("Seed", f"{trial.seed}" + (", with cheats" if trial.cheat else "")),
        ("Keys", " ".join(trial.keys) or ("only those below" if bug.keys else "none")),
        ("Run a", side(bug, "a")),
    ]
    if bug.side == "b":
        lines.append(("Run b", side(bug, "b")))
    if bug.site:
        lines.append(("Source", place(bug.site)))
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
