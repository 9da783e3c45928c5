"""Where a step's time goes, and what a batch costs the driver."""

import contextlib
import pickle
import time
from collections import Counter
from typing import Any, Iterator
from unittest import mock

from doubletake import checks
from doubletake.drivers import replays
from doubletake.drivers.connection import Connection, SocketConnection
from doubletake.model.case import BATCH_SIZE, Case, make_case
from doubletake.model.game import Game
from doubletake.store.database import open_database
from doubletake.support.scratch import Scratch
from doubletake.runs import first_run
from doubletake.runs.batch import run_batch
from doubletake.runs.judge import Judge

from ..bench import Bench
from ..common import comedown


@contextlib.contextmanager
def _timed(owner: Any, name: str, spent: Counter[str]) -> Iterator[None]:
    """Adds the nanoseconds spent in `owner.name` to `spent`."""
    real = getattr(owner, name)

    def timed(*arguments: Any) -> Any:
        began = time.perf_counter_ns()
        try:
            return real(*arguments)
        finally:
            spent[name] += time.perf_counter_ns() - began

    with mock.patch.object(owner, name, timed):
        yield


def _cases(bench: Bench, game: Game, batch: int) -> list[Case]:
    numbers = range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE)
    steps = bench.size(None, 5)
    return [make_case(game.target, 1, number, "classic", steps) for number in numbers]


def _profile(bench: Bench, game: Game, scratch: Scratch, batches: int) -> None:
    spent: Counter[str] = Counter()
    with contextlib.ExitStack() as stack:
        for owner, name in (first_run, "play"), (SocketConnection, "exchange"), (Connection, "ask"):
            stack.enter_context(_timed(owner, name, spent))
        stack.enter_context(_timed(replays, "verify_all", spent))
        began = time.perf_counter_ns()
        judge = Judge(game, scratch, ("replay",))
        results = [run_batch(judge, _cases(bench, game, n)) for n in range(batches)]
        total = time.perf_counter_ns() - began
    steps = sum(case.steps for result in results for case in result.cases)
    bench.heading("Where a step of --bot classic --check replay goes (microseconds)")
    parts = {
        "game: play, digest, record, wire": spent["exchange"],
        "game: verify in a fresh process": spent["verify_all"],
        "harness: JSON": spent["ask"] - spent["exchange"],
        "harness: bot and scripts": spent["play"] - spent["ask"],
        "harness: cases and tallies": total - spent["play"] - spent["verify_all"],
    }
    for name, nanoseconds in parts.items():
        bench.figure(name, nanoseconds / steps / 1000, ".1f", f"{nanoseconds / total:.0%}")


def _driver_cost(bench: Bench, game: Game, scratch: Scratch, batches: int) -> None:
    judge = Judge(game, scratch, checks.select(game, None).enabled)
    driver = worker = 0.0
    with scratch.room() as room, open_database(room.path, write=True) as database:
        for batch in range(batches):
            began = time.perf_counter()
            cases = _cases(bench, game, batch)
            pickle.dumps(cases)
            sent = time.perf_counter()
            result = pickle.dumps(run_batch(judge, cases))
            returned = time.perf_counter()
            database.commit([(pickle.loads(result), 0.0)], (), {})
            driver += sent - began + time.perf_counter() - returned
            worker += returned - sent
    bench.heading("A batch with the default checks (milliseconds)")
    bench.figure("worker", worker / batches * 1000, ".1f")
    bench.figure("driver", driver / batches * 1000, ".1f", "cases, pickles and the database")
    bench.figure("workers that one driver can feed", worker / driver, ".0f")


def measure(bench: Bench) -> None:
    batches = bench.size(16, 1)
    with comedown() as (game, scratch):
        _profile(bench, game, scratch, batches)
        _driver_cost(bench, game, scratch, batches)
