"""Reads a campaign's result from its folder. Every report is made from this `Summary`."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..checks import CHECKS, credited, lacking
from ..model import batch
from ..model.bug import Bug
from ..model.code_map import CodeMap
from ..model.outcome import VISUAL
from ..model.reach import Reach
from ..model.recording import Covered, Recording
from ..store import failure_folder, reach_facts
from ..store.database import open_database
from ..store.out_folder import FAILURES
from ..store.upgrade import SUMMARY_VERSION
from ..support.errors import UserError
from ..support.text import plural
from . import suspects

PROGRESS_POINTS = 120
_NO_LEDGER: dict[str, Any] = {"bugs": {}, "buckets": [], "open": []}  # Until the first failure.
SUSPECT_FIELDS = "file", "line", "function", "why", "evidence"
WORST_FIRST = "crash", "sanitizer", "hang", "invariant", "desync", VISUAL


@dataclass(frozen=True)
class Row:
    """One distinct bug of a campaign."""

    bug: Bug
    count: int
    first_case: int
    first_seconds: float
    known: bool
    assumed: int = 0  # How many of its cases were not examined, but only looked like it.
    met_by: frozenset[str] = frozenset()  # The checks that any of its cases needed.

    @property
    def checks(self) -> set[str]:
        """Returns the checks that have a part in the bug."""
        return {*credited(self.bug), *self.met_by}

    @property
    def rank(self) -> tuple[object, ...]:
        """Sorts the worst bug first."""
        bug = self.bug
        kind, heals = WORST_FIRST.index(bug.kind), bug.lasts is False
        return self.known, kind, bug.leaves_play_alone, heals, -self.count, bug.id

    @property
    def fails(self) -> bool:
        return not self.known

    @property
    def standing(self) -> str:
        return "known" if self.known else "new"

    @property
    def path(self) -> str:
        return f"{FAILURES}/{self.bug.id}"


@dataclass(frozen=True)
class Summary:
    out: Path
    cases: int
    failed: int
    steps: int  # Those of first runs.
    seconds: float
    complete: bool
    finished: bool  # It ended by itself. With --fail-fast, it may still not be complete.
    rows: list[Row]
    checks: dict[str, int]  # How many cases each check ran on.
    skipped: dict[str, str]
    settings: dict[str, Any]
    about: dict[str, Any]  # The game, its commit, builds and hashes, and the previous release.
    kept: dict[str, str]  # Bugs of --known that no case hit: fixed, still fails or inconclusive.
    marks: dict[str, dict[str, int]]  # How many cases reached each value of each mark.
    honest_marks: dict[str, dict[str, int]]  # The same, for cases without a cheat.
    trail: dict[tuple[int, int], int]  # Sightings of the player, by square of batch.TRAIL_CELL.
    progress: list[tuple[float, int]]  # When each stretch ended, and the steps played in it.
    played: dict[str, int] | None  # Cases, by sign of play. None if they were not counted.
    cut_short: dict[str, int]  # Cases, by `batch.shortfall`.
    unchecked: int  # Cases that passed with no check completed.
    undiagnosed: int  # Cases that failed, and have not been examined yet.
    scouted: dict[str, int]  # The scout's steps, and each case's distinct screens, added up.
    left_out: dict[str, str]  # The paths of the state that were not compared, with the reasons.
    false_alarms: Counter[str]  # Cases whose failure was put down to threads or a busy machine.
    reach: Reach
    code_map: CodeMap | None
    points: set[int]  # Those of the map that were reached.
    recordings: list[Recording]
    recorded: Covered  # What the games of those recordings reached.
    interrupted: bool = False

    @property
    def passed(self) -> int:
        return self.cases - self.failed - self.undiagnosed

    @property
    def never_reached(self) -> dict[str, list[str]]:
        """Returns the values of each mark that no case had."""
        unseen = {}
        for name, counts in self.marks.items():
            if labels := [label for label, cases in counts.items() if not cases]:
                unseen[name] = labels
        return unseen

    def found_by(self, check: str) -> list[Row]:
        return [row for row in self.rows if check in row.checks]

    def why_cut_short(self, check: str) -> str:
        """Returns the commonest reason that stopped a check. For first runs, `check` is empty."""
        prefix = batch.shortfall(check, "")
        own = [name for name in self.cut_short if name.startswith(prefix)]
        return max(own, key=self.cut_short.__getitem__, default="").removeprefix(prefix)

    def _why_not_played(self) -> str | None:
        """Gives the reason and the remedy if no case got as far as real play."""
        if not self.cases or self.played is None:
            return None
        if batch.IN_PLAY not in self.played and self.about["unmodified"]:
            return batch.IN_MENUS if self.about["own_window"] else batch.AT_A_QUESTION
        lacking_signs = (why for sign, why in batch.WITHOUT_PLAY.items() if sign not in self.played)
        return next(lacking_signs, None)

    @property
    def doubt(self) -> str | None:
        """Says why a lack of new bugs would prove nothing, or gives None if it would be a pass."""
        if self.undiagnosed:
            return f"{plural(self.undiagnosed, 'failed case')} had not been diagnosed"
        if 2 * self.false_alarms.total() > self.cases:
            why = self.false_alarms.most_common(1)[0][0]
            share = f"{self.false_alarms.total():,} of {plural(self.cases, 'case')}"
            return f"{share} could not be judged: {why}"
        if not self.checks and self.why_cut_short(""):
            return f"nothing was checked: {self.why_cut_short('')}"
        if not_played := self._why_not_played():
            return not_played
        asked = [name.strip() for name in (self.settings["check"] or "").split(",")]
        for name in (name for name in self.about["checks"] if name not in self.checks):
            vital = name in asked or (name in CHECKS and not CHECKS[name].varies)
            why = self.why_cut_short(name)
            if why and (vital or not self.checks):
                return f"the {name} check was never completed: {why}"
        if not self.checks:
            return "nothing was checked"
        if self.settings["strict"] and lacking(self.skipped):
            return f"--strict, and {', '.join(lacking(self.skipped))} was skipped"
        return None

    @property
    def exit_code(self) -> int:
        if self.interrupted:
            return 130
        if any(row.fails for row in self.rows):
            return 1
        return 2 if self.doubt else 0

    def to_json(self) -> dict[str, Any]:
        about, reach = self.about, self.reach
        coverage = {"unit": reach.unit, "reached": reach.reached, "total": reach.total}
        return {
            "format": "doubletake summary",
            "version": SUMMARY_VERSION,
            "cases": self.cases,
            "passed": self.passed,
            "failed": self.failed,
            "steps": self.steps,
            "turns": self.steps,  # Another name for the same, which scripts rely on.
            "seconds": round(self.seconds, 2),
            "seed": str(self.settings["seed"]),
            "commit": about["commit"] and about["commit"][:7],
            "complete": self.complete,
            "checks": self.checks,
            "skipped": self.skipped,
            "failures": [self._row_to_json(row) for row in self.rows],
            "fixed": [name for name, status in self.kept.items() if status == "fixed"],
            "kept": self.kept,
            **{name: about[name] for name in ("game", "dirty", "flags", "builds", "against")},
            "verified_in": about["verifier"] or "main",
            "bot": self.settings["bot"],
            "doubt": self.doubt,
            "played": self.played,
            "scouted": self.scouted,
            "coverage": coverage if reach.unit else None,
            "why_no_coverage": reach.unmeasured or None,
            "progress": {name: whole_if_possible(best) for name, best in reach.progress.items()},
            "cut_short": self.cut_short,
            "unchecked": self.unchecked,
            "undiagnosed": self.undiagnosed,
            "state": {"left_out": self.left_out},
            "never_reached": self.never_reached,
            "marks": self.marks,
            "marks_without_cheats": self.honest_marks,
        }

    @staticmethod
    def _row_to_json(row: Row) -> dict[str, Any]:
        bug = row.bug
        best = next(iter(bug.suspects), None)
        return {
            "id": bug.id,
            "kind": bug.kind,
            "check": bug.check,
            "turn": bug.moment.steps if bug.turn is None else bug.turn,
            "keys": bug.keys,
            "count": row.count,
            "assumed": row.assumed,
            "flaky": bug.flaky,
            "fields": [difference.path for difference in bug.differences[:12]],
            "reaches_play": bug.spread and bug.spread.reaches_play,
            "path": row.path,
            "status": row.standing,
            "summary": bug.summary,
            "rate": round(bug.hits / bug.tries, 2),
            "source": best and f"{best.file}:{best.line} {best.function}",
            "suspects": [
                {name: getattr(suspect, name) for name in SUSPECT_FIELDS}
                for suspect in bug.suspects
            ],
            "advice": suspects.advice(bug) or None,
            "unrecorded": bug.unrecorded,
            "case": row.first_case,
            "seconds": round(row.first_seconds, 2),
        }


def whole_if_possible(value: float) -> float:
    return int(value) if float(value).is_integer() else value


def _marks(declared: dict[str, list[str]], reached: dict[str, int]) -> dict[str, dict[str, int]]:
    return {
        name: {label: reached.get(f"{name}={label}", 0) for label in labels}
        for name, labels in declared.items()
    }


def _square(name: str) -> tuple[int, int]:
    x, y = name.split(",")
    return int(x), int(y)


def _row(out: Path, name: str, ledger: dict[str, Any], known: bool) -> Row:
    folder, entry = out / FAILURES / name, ledger["bugs"][name]
    if not folder.exists():
        raise UserError(f"{folder} is gone, and the campaign's reports need it. Copy it back.")
    bug = failure_folder.read(folder)
    return Row(
        bug,
        count=entry["count"],
        first_case=entry["first_case"],
        first_seconds=entry["first_seconds"],
        known=known,
        assumed=entry["assumed"],
        met_by=_met_by(ledger, bug),
    )


def _met_by(ledger: dict[str, Any], bug: Bug) -> frozenset[str]:
    # A flaky bug only seems to need whichever checks happened to be on.
    buckets = [] if bug.flaky else ledger["buckets"]
    return frozenset(name for own in buckets if own["bug"] == bug.id for name in own["checks"])


def read(out: Path) -> Summary:
    with open_database(out, write=False) as database, database.frozen():
        about = database.fact("about")
        if not about:
            raise UserError(f"the campaign in {out} has not begun: it is still building.")
        _, cases, steps, failed = database.totals()
        known, counts = database.fact("known") or {}, database.tallies(batch.CHECKED)
        ledger, settings = database.fact("ledger", _NO_LEDGER), database.fact("settings")
        broken = dict(name.split(" ", 1) for name in database.tallies(batch.BROKEN))
        rows = [_row(out, name, ledger, name in known) for name in ledger["bugs"]]
        summary = Summary(
            out=out,
            cases=cases,
            failed=failed,
            steps=steps,
            seconds=database.fact("seconds", 0.0),
            complete=database.fact("complete", False),
            finished=database.fact("finished", False),
            rows=sorted(rows, key=lambda row: row.rank),
            checks={name: counts[name] for name in about["checks"] if name in counts},
            skipped={**about["skipped"], **broken},
            settings=settings,
            about=about,
            kept={name: status for name, status in known.items() if status},
            marks=_marks(about["marks"], database.tallies(batch.MARK)),
            honest_marks=_marks(about["marks"], database.tallies(batch.HONEST_MARK)),
            trail={_square(name): count for name, count in database.tallies(batch.TRAIL).items()},
            progress=database.progress(PROGRESS_POINTS),
            played=database.tallies(batch.PLAYED) if about["counts_play"] else None,
            scouted=database.tallies(batch.SCOUTED),
            left_out=dict(name.split("\t", 1) for name in database.tallies(batch.LEFT_OUT)),
            false_alarms=database.false_alarms(),
            cut_short=database.tallies(batch.SHORT),
            unchecked=database.unchecked(),
            undiagnosed=database.passed(symptom["case"] for symptom in ledger["open"]),
            reach=reach_facts.reach(database),
            code_map=reach_facts.code_map(database),
            points=reach_facts.points(database),
            recordings=reach_facts.recordings(database),
            recorded=Covered(reach_facts.footprints(database)),
        )
    unused = (name for name in about["checks"] if name not in counts)
    reasons = {name: summary.why_cut_short(name) or "no case reached it" for name in unused}
    return replace(summary, skipped=summary.skipped | reasons)
