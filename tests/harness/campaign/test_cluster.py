"""--scheduler, on a real Dask scheduler and workers, all on loopback."""

import contextlib
import os
import socket
import subprocess
import sys

import pytest
from harness.pocket import install
from harness.pocket_game import Pocket

from harness_support import (
    campaign,
    cases_of,
    cases_played,
    findings_of,
    fuzz,
    read_until,
    start,
    summary_of,
)
from support import ROOT

pytest.importorskip("distributed")


@contextlib.contextmanager
def dask(program, *arguments, cache, log=subprocess.DEVNULL):
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "fuzz"), "XDG_CACHE_HOME": str(cache)}
    environment["PYTHONHASHSEED"] = "6640"  # As a nanny of Dask 2024 does.
    command = [sys.executable, "-m", f"distributed.cli.{program}", "--host", "127.0.0.1"]
    command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stderr=log) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def cluster(size, cache):
    """Gives the scheduler's address, and the workers."""
    with contextlib.ExitStack() as stack:
        scheduler = dask("dask_scheduler", "--port", 0, cache=cache, log=subprocess.PIPE)
        address = read_until(stack.enter_context(scheduler).stderr, r"Scheduler at: +(\S+)")[1]
        worker = ("dask_worker", address, "--nthreads", 1, "--no-nanny", "--local-directory", cache)
        yield address, [stack.enter_context(dask(*worker, cache=cache)) for _ in range(size)]


class MindsTheHashSeed(Pocket):
    def after_turn(self, turn):
        assert os.environ.get("PYTHONHASHSEED") != "6640"
        assert turn < 3


def test_a_worker_builds_plays_and_diagnoses_with_the_drivers_hash_seed(tmp_path):
    target = install(tmp_path / "game", MindsTheHashSeed, 'build = ["touch", "{root}/../built"]')
    with cluster(1, tmp_path / "cache") as (address, _):
        flags = f"--cases 1 --steps 5 --check replay --shrink-seconds 0 --scheduler {address}"
        (row,) = campaign(tmp_path / "out", target, flags, expect=1)["failures"]
    assert (row["kind"], row["keys"]) == ("crash", 3)
    assert (tmp_path / "cache/doubletake/built").exists()


@pytest.mark.long
def test_two_workers_of_which_one_dies_find_what_a_local_run_finds(tmp_path, planted):
    flags = f"--target {planted('tolerance-unsaved')} --cases 192 --steps 40 --shrink-seconds 0"
    flags += " --check replay,save-load"
    campaign(tmp_path / "local", None, flags, expect=1)
    cache, out = tmp_path / "cache", tmp_path / "cluster"
    with cluster(2, cache) as (address, workers):
        run = start("run", "--seed", 1, "--out", out, "--scheduler", address, *flags.split())
        cases_played(run)
        assert run.poll() is None
        workers[0].kill()
        output, _ = run.communicate()
    assert run.returncode == 1, output.decode()
    assert cases_of(out) == cases_of(tmp_path / "local")
    assert findings_of(out) == findings_of(tmp_path / "local")
    (there,), (here,) = (summary_of(folder)["failures"] for folder in (out, tmp_path / "local"))
    assert (there["fields"], there["keys"]) == (here["fields"], here["keys"])
    assert len(list(cache.glob("doubletake/source-*/build/fuzz/comedown"))) == 1


@pytest.mark.long
def test_an_unmodified_game_gets_the_same_cases_there(tmp_path):
    flags = "--cases 4 --steps 50"
    campaign(tmp_path / "local", None, f"{flags} -- worm", expect=0)
    with cluster(1, tmp_path / "cache") as (address, _):
        campaign(tmp_path / "cluster", None, f"{flags} --scheduler {address} -- worm", expect=0)
    assert cases_of(tmp_path / "cluster") == cases_of(tmp_path / "local")
    there, here = (summary_of(tmp_path / name) for name in ("cluster", "local"))
    assert there["coverage"] == here["coverage"] and here["coverage"]["reached"]


@pytest.mark.long
def test_a_scheduler_that_cannot_be_reached_is_a_clear_error(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        done = fuzz("run", "--scheduler", address, cwd=tmp_path)
    assert done.returncode == 2 and f"cannot reach a Dask scheduler at {address}" in done.stderr
    assert "Building" not in done.stdout
