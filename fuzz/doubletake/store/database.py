"""campaign.db holds a campaign's results. Each batch is one transaction, so none counts twice.

  facts      JSON values by name, such as the settings, the ledger and the explorer's archive
  batches    totals for each batch of cases
  cases      one row for each case, with the checks that it completed and the bugs that it hit
  tallies    counters by kind and name; model/batch.py lists the kinds

The columns called `turns` count steps. They keep that name because users may query them.
"""

import contextlib
import json
import sqlite3
from collections import Counter
from pathlib import Path
from typing import Any, Iterable, Iterator, Mapping, Sequence

from ..model import batch
from ..model.batch import BatchResult, Resolution
from ..model.case import BATCH_SIZE
from ..support.errors import UserError
from ..support.redaction import redact
from . import upgrade
from .upgrade import CAMPAIGN_VERSION

NAME = "campaign.db"
_APPLICATION_ID = 0x44544B45  # "DTKE"
_FALSE_ALARM = "excused"  # A kind of tally. Each name is a case's number, a space and the reason.
_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE batches (
    number INTEGER PRIMARY KEY, cases INTEGER, turns INTEGER, failed INTEGER, seconds REAL);
CREATE TABLE cases (
    number INTEGER PRIMARY KEY, bot TEXT, seed TEXT, cheat INTEGER, turns INTEGER,
    keys_hash TEXT, checks TEXT, bugs TEXT);
CREATE TABLE tallies (kind TEXT, name TEXT, count INTEGER, PRIMARY KEY (kind, name)) WITHOUT ROWID;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {CAMPAIGN_VERSION};
COMMIT;
"""


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._version: int = connection.execute("PRAGMA user_version").fetchone()[0]

    def bring_up_to_date(self) -> None:
        """Upgrades the file itself, before a write. A campaign that is only read stays as it is."""
        if self._version < CAMPAIGN_VERSION:
            names = [name for (name,) in self._db.execute("SELECT name FROM facts")]
            with self._db:
                self._put_facts({name: self.fact(name) for name in names})
                self._db.execute(f"PRAGMA user_version = {CAMPAIGN_VERSION}")
            self._version = CAMPAIGN_VERSION

    def fact(self, name: str, default: Any = None) -> Any:
        row = self._db.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return upgrade.fact(name, json.loads(row[0]), self._version) if row else default

    def numbered_facts(self, prefix: str) -> dict[int, Any]:
        """Returns the facts whose names are `prefix` and a number, by that number."""
        rows = self._db.execute("SELECT name, json FROM facts WHERE name GLOB ?", (f"{prefix}*",))
        return {int(name.removeprefix(prefix)): json.loads(text) for name, text in rows}

    def _put_facts(self, facts: Mapping[str, Any]) -> None:
        rows = [(name, json.dumps(redact(value))) for name, value in facts.items()]
        self._db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)

    def remember(self, **facts: Any) -> None:
        with self._db:
            self._put_facts(facts)

    def _tally(self, tallies: Mapping[tuple[str, str], int]) -> None:
        self._db.executemany(
            "INSERT INTO tallies VALUES (?, ?, ?) "
            "ON CONFLICT DO UPDATE SET count = count + excluded.count",
            [(*key, count) for key, count in zip(redact([*tallies]), tallies.values())],
        )

    def _add_batch(self, result: BatchResult, seconds: float) -> None:
        cases = [
            (c.number, c.bot, str(c.seed), c.cheat, c.steps, c.keys_hash, " ".join(c.checks), "")
            for c in result.cases
        ]
        self._db.executemany("INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?)", cases)
        self._db.execute(
            "INSERT INTO batches VALUES (?, ?, ?, 0, ?) ON CONFLICT DO UPDATE SET cases = cases + "
            "excluded.cases, turns = turns + excluded.turns, seconds = excluded.seconds",
            (cases[0][0] // BATCH_SIZE, len(cases), sum(c.steps for c in result.cases), seconds),
        )
        checked = Counter((batch.CHECKED, name) for case in result.cases for name in case.checks)
        self._tally(result.tallies + checked)

    def _add_resolution(self, resolution: Resolution) -> None:
        """Records what became of one failure. A false alarm takes back its case's checks."""
        number, false_alarm = resolution.symptom.case, resolution.false_alarm
        row = self._db.execute("SELECT checks, bugs FROM cases WHERE number = ?", (number,))
        checks, bugs = (text.split() for text in row.fetchone())
        if resolution.bug and not bugs:
            query = "UPDATE batches SET failed = failed + 1 WHERE number = ?"
            self._db.execute(query, (number // BATCH_SIZE,))
        if false_alarm:
            void = [name for name in resolution.symptom.checks if name in checks]
            checks = [name for name in checks if name not in void]
            self._tally({(batch.CHECKED, name): -1 for name in void})
            names = resolution.symptom.checks or [""]
            self._tally({(batch.SHORT, batch.shortfall(n, false_alarm.reason)): 1 for n in names})
            if false_alarm.part:
                self._tally({(batch.BROKEN, f"{false_alarm.part} {false_alarm.reason}"): 1})
            else:
                self._tally({(_FALSE_ALARM, f"{number} {false_alarm.reason}"): 1})
        bugs = [*dict.fromkeys(bugs + resolution.bug.split())]
        query = "UPDATE cases SET checks = ?, bugs = ? WHERE number = ?"
        self._db.execute(query, (" ".join(checks), " ".join(bugs), number))

    def commit(
        self,
        results: Sequence[tuple[BatchResult, float]],
        resolutions: Sequence[Resolution],
        facts: Mapping[str, Any],
    ) -> None:
        """Stores all of these in one transaction.

        Each result comes with the seconds for which the campaign had run when it arrived.
        """
        with self._db:
            for result, seconds in results:
                self._add_batch(result, seconds)
            for resolution in resolutions:
                self._add_resolution(resolution)
            self._put_facts(facts)

    def totals(self) -> tuple[int, int, int, int]:
        """Returns the numbers of batches, cases, steps and failed cases."""
        query = "SELECT count(*), total(cases), total(turns), total(failed) FROM batches"
        batches, cases, steps, failed = map(int, self._db.execute(query).fetchone())
        return batches, cases, steps, failed

    def unchecked(self) -> int:
        """Counts the cases that neither completed a check nor hit a bug."""
        query = "SELECT count(*) FROM cases WHERE checks = '' AND bugs = ''"
        return int(self._db.execute(query).fetchone()[0])

    def passed(self, numbers: Iterable[int]) -> int:
        """Counts those of these cases that have hit no bug so far."""
        query = "SELECT count(*) FROM cases WHERE number = ? AND bugs = ''"
        return sum(self._db.execute(query, (number,)).fetchone()[0] for number in set(numbers))

    def tallies(self, kind: str) -> dict[str, int]:
        query = "SELECT name, count FROM tallies WHERE kind = ? AND count > 0"
        return dict(self._db.execute(query, (kind,)))

    def false_alarms(self) -> Counter[str]:
        """Counts, for each reason, the cases whose failure was not the game's fault."""
        reasons = dict(name.split(" ", 1) for name in self.tallies(_FALSE_ALARM))
        return Counter(reasons.values())

    def progress(self, most: int) -> list[tuple[float, int]]:
        """Splits the run into at most `most` stretches. Returns each one's end time and steps."""
        width = self.totals()[0] // most + 1
        query = "SELECT max(seconds), sum(turns) FROM batches GROUP BY number / ? ORDER BY 1"
        return self._db.execute(query, (width,)).fetchall()

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """Gives the block one consistent view, even while a campaign goes on writing."""
        self._db.execute("BEGIN")
        try:
            yield
        finally:
            self._db.rollback()


@contextlib.contextmanager
def open_database(out: Path, write: bool) -> Iterator[Database]:
    path = out / NAME
    if not write and not path.is_file():
        raise UserError(f"{out} holds no {NAME}. Name the --out folder of a campaign.")
    with contextlib.closing(sqlite3.connect(path, timeout=30)) as connection:
        try:
            application, version, tables = (
                connection.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("application_id", "user_version", "schema_version")
            )
        except sqlite3.DatabaseError as error:
            raise UserError(f"{path}: {error}. Name the --out folder of a campaign.") from None
        if write and not tables:
            # With a write-ahead log, `report` can read while the campaign writes.
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(_SCHEMA)
        elif application != _APPLICATION_ID:
            raise UserError(f"{path} is not a doubletake campaign, or one that has not begun.")
        elif version > CAMPAIGN_VERSION:
            raise UserError(f"{path} is from a newer doubletake. Update this one.")
        # A power cut may lose the last batches, which are then played again, but never a part.
        connection.execute("PRAGMA synchronous = NORMAL")
        database = Database(connection)
        if write:
            database.bring_up_to_date()
        yield database
