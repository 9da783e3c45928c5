"""What several suites need: the checkout, its games, and ways to watch a campaign."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Iterator

from doubletake.model.game import Game
from doubletake.model.target import Target
from doubletake.store.database import open_database
from doubletake.support.errors import UserError
from doubletake.support.scratch import Scratch, open_scratch
from doubletake.targets import target_file
from doubletake.runs.prepare import BuildOrder, prepare

ROOT = Path(__file__).resolve().parents[2]
DOOM = ROOT / "examples/doom/doubletake.toml"
RUN = [sys.executable, str(ROOT / "scripts/fuzz.py"), "run"]
_ENDING = "ending="


def prepared(target: Target, scratch: Scratch, order: BuildOrder = BuildOrder()) -> Game:
    """Builds the game and asks what it can do, as a campaign does first."""
    return prepare(target, order, scratch.root, scratch, lambda _: None)


@contextlib.contextmanager
def comedown() -> Iterator[tuple[Game, Scratch]]:
    with open_scratch() as scratch:
        yield prepared(target_file.load(None), scratch), scratch


def cpu_seconds() -> float:
    """The CPU time of this process, and of all that it has started and that has ended."""
    return sum(os.times()[:4])


def endings_so_far(out: Path) -> tuple[list[str], float, int]:
    """The endings that a running campaign has reached without the cheat, its seconds and steps."""
    try:
        with open_database(out, write=False) as database, database.frozen():
            marks = database.tallies("honest mark")
            endings = [mark.removeprefix(_ENDING) for mark in marks if mark.startswith(_ENDING)]
            return endings, database.fact("seconds") if endings else 0.0, database.totals()[2]
    except UserError:  # Until the campaign has begun, there is no database.
        return [], 0.0, 0
