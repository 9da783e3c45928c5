"""A campaign's answer, read from its folder. Every report is made from this."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import failure_folder
from ..bug import Bug
from ..campaign.database import open_database
from ..checks import NOT_ASKED
from ..errors import UserError

PROGRESS_POINTS = 120


@dataclass(frozen=True)
class Row:
    """One distinct bug of a campaign."""

    bug: Bug
    count: int
    first_case: int
    first_seconds: float
    known: bool

    @property
    def path(self) -> str:
        return f"failures/{self.bug.id}"


@dataclass(frozen=True)
class Summary:
    out: Path
    cases: int
    failed: int
    turns: int
    seconds: float
    complete: bool
    rows: list[Row]
    checks: dict[str, int]  # How many cases each check ran on.
    skipped: dict[str, str]
    settings: dict[str, Any]
    about: dict[str, Any]  # The game, its commit, builds and hashes, and the previous release.
    kept: dict[str, str]  # Bugs of --known that no case hit: fixed, still fails or inconclusive.
    marks: dict[str, dict[str, int]]  # How many cases reached each value of each mark...
    honest_marks: dict[str, dict[str, int]]  # ...and how many of them without a cheat.
    trail: dict[tuple[int, int], int]  # Sightings of the player, by square of batch.TRAIL_CELL.
    progress: list[tuple[float, int]]  # When each stretch ended, and the turns played in it.
    interrupted: bool = False

    @property
    def doubt(self) -> str | None:
        """Why the lack of new bugs would prove nothing."""
        if not any(self.checks.values()):
            return "nothing was checked"
        lacking = [name for name, why in self.skipped.items() if why != NOT_ASKED]
        if self.settings["strict"] and lacking:
            return f"--strict, and {', '.join(lacking)} was skipped"
        return None

    @property
    def exit_code(self) -> int:
        if self.interrupted:
            return 130
        if any(not row.known for row in self.rows):
            return 1
        return 2 if self.doubt else 0

    def to_json(self) -> dict[str, Any]:
        about = self.about
        return {
            "format": "doubletake summary",
            "version": 1,
            "cases": self.cases,
            "passed": self.cases - self.failed,
            "failed": self.failed,
            "turns": self.turns,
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
            "marks": self.marks,
            "marks_without_cheats": self.honest_marks,
        }

    @staticmethod
    def _row_to_json(row: Row) -> dict[str, Any]:
        bug = row.bug
        return {
            "id": bug.id,
            "kind": bug.kind,
            "check": bug.check,
            "turn": bug.point // 2 if bug.turn is None else bug.turn,
            "keys": bug.keys,
            "count": row.count,
            "flaky": bug.flaky,
            "fields": [difference.path for difference in bug.differences[:12]],
            "path": row.path,
            "status": "known" if row.known else "new",
            "summary": bug.summary,
            "rate": round(bug.hits / bug.tries, 2),
            "source": bug.site and f"{bug.site.file}:{bug.site.line} {bug.site.function}",
            "case": row.first_case,
            "seconds": round(row.first_seconds, 2),
        }


def _marks(declared: dict[str, list[str]], reached: dict[str, int]) -> dict[str, dict[str, int]]:
    return {
        name: {label: reached.get(f"{name}={label}", 0) for label in labels}
        for name, labels in declared.items()
    }


def _square(name: str) -> tuple[int, int]:
    x, y = name.split(",")
    return int(x), int(y)


def _bug(out: Path, name: str) -> Bug:
    if not (folder := out / "failures" / name).exists():
        raise UserError(f"{folder} is gone, and the campaign's reports need it. Copy it back.")
    return failure_folder.read(folder)


def read(out: Path) -> Summary:
    with open_database(out, write=False) as database, database.frozen():
        if not (about := database.fact("about")):
            raise UserError(f"the campaign in {out} has not begun: it is still building.")
        _, cases, turns, failed = database.totals()
        known, counts = database.fact("known") or {}, database.tallies("check")
        unused = {name: "no case reached it" for name in about["checks"] if name not in counts}
        rows = [
            Row(
                _bug(out, name),
                entry["count"],
                entry["first_case"],
                entry["first_seconds"],
                name in known,
            )
            for name, entry in database.fact("ledger", {"bugs": {}})["bugs"].items()
        ]
        return Summary(
            out=out,
            cases=cases,
            failed=failed,
            turns=turns,
            seconds=database.fact("seconds", 0.0),
            complete=database.fact("complete", False),
            rows=sorted(rows, key=lambda row: (row.known, -row.count, row.bug.id)),
            checks={name: counts[name] for name in about["checks"] if name in counts},
            skipped={**about["skipped"], **unused},
            settings=database.fact("settings"),
            about=about,
            kept={name: status for name, status in known.items() if status},
            marks=_marks(about["marks"], database.tallies("mark")),
            honest_marks=_marks(about["marks"], database.tallies("honest mark")),
            trail={_square(name): count for name, count in database.tallies("trail").items()},
            progress=database.progress(PROGRESS_POINTS),
        )
