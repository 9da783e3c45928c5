"""campaign.db: a campaign's results, a batch to a transaction, so that none counts twice."""

import contextlib
import json
import sqlite3
from collections import Counter
from pathlib import Path
from typing import Any, Iterator, Mapping

from ..batch import Result
from ..errors import UserError

NAME = "campaign.db"
VERSION = 1
_APPLICATION_ID = 0x44544B45  # "DTKE"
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
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def fact(self, name: str, default: Any = None) -> Any:
        row = self._db.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def _put_facts(self, facts: Mapping[str, Any]) -> None:
        rows = [(name, json.dumps(value)) for name, value in facts.items()]
        self._db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)

    def remember(self, **facts: Any) -> None:
        with self._db:
            self._put_facts(facts)

    def add_batch(
        self,
        number: int,
        result: Result,
        bugs: Mapping[int, list[str]],
        seconds: float,
        facts: Mapping[str, Any],
    ) -> None:
        """`bugs` holds the ids that each failing case hit; `facts` change with the batch."""
        checked = Counter(("check", name) for case in result.cases for name in case.checks)
        cases = [
            (c.number, c.bot, str(c.seed), c.cheat, c.turns, c.keys_hash, " ".join(c.checks))
            + (" ".join(bugs.get(c.number, ())),)
            for c in result.cases
        ]
        turns = sum(case.turns for case in result.cases)
        with self._db:
            self._db.execute(
                "INSERT INTO batches VALUES (?, ?, ?, ?, ?)",
                (number, len(cases), turns, len(bugs), seconds),
            )
            self._db.executemany("INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?)", cases)
            self._db.executemany(
                "INSERT INTO tallies VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET count = count + excluded.count",
                [(*key, count) for key, count in (result.tallies + checked).items()],
            )
            self._put_facts({**facts, "seconds": seconds})

    def totals(self) -> tuple[int, int, int, int]:
        """Batches, cases, turns and failed cases."""
        query = "SELECT count(*), total(cases), total(turns), total(failed) FROM batches"
        batches, cases, turns, failed = map(int, self._db.execute(query).fetchone())
        return batches, cases, turns, failed

    def tallies(self, kind: str) -> dict[str, int]:
        return dict(self._db.execute("SELECT name, count FROM tallies WHERE kind = ?", (kind,)))

    def progress(self, most: int) -> list[tuple[float, int]]:
        """At most `most` stretches of the run: when each ended, and the turns played in it."""
        width = self.totals()[0] // most + 1
        query = "SELECT max(seconds), sum(turns) FROM batches GROUP BY number / ? ORDER BY 1"
        return self._db.execute(query, (width,)).fetchall()

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """Reads in the block see one moment, though a campaign writes on."""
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
        elif version > VERSION:
            raise UserError(f"{path} is from a newer doubletake. Update this one.")
        # A power cut may lose the last batches, which are then played again, but never a part.
        connection.execute("PRAGMA synchronous = NORMAL")
        yield Database(connection)
