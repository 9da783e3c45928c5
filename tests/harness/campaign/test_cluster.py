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


class MindsTheHashSeed(Pocket):
    def after_turn(self, turn):
        assert os.environ.get("PYTHONHASHSEED") != "6640"


def test_two_workers_of_which_one_dies_find_what_a_local_run_finds(tmp_path, planted):
    flags = f"--target {planted('tolerance-unsaved')} --cases 192 --turns 40 --shrink-seconds 0"
    flags += " --check replay,save-load"
    campaign(tmp_path / "local", None, flags, expect=1)
    cache, out = tmp_path / "cache", tmp_path / "cluster"
    with contextlib.ExitStack() as stack:
        scheduler = dask("dask_scheduler", "--port", 0, cache=cache, log=subprocess.PIPE)
        address = read_until(stack.enter_context(scheduler).stderr, r"Scheduler at: +(\S+)")[1]
        worker = ("dask_worker", address, "--nthreads", 1, "--no-nanny", "--local-directory", cache)
        workers = [stack.enter_context(dask(*worker, cache=cache)) for _ in range(2)]
        run = start("run", "--seed", 1, "--out", out, "--scheduler", address, *flags.split())
        cases_played(run)
        assert run.poll() is None
        workers[0].kill()
        output, _ = run.communicate()
        picky, short = install(tmp_path / "picky", MindsTheHashSeed), "--cases 2 --turns 5"
        campaign(tmp_path / "hashes", picky, f"{short} --check replay --scheduler {address}", 0)
    assert run.returncode == 1, output.decode()
    assert cases_of(out) == cases_of(tmp_path / "local")
    assert findings_of(out) == findings_of(tmp_path / "local")
    (there,), (here,) = (summary_of(folder)["failures"] for folder in (out, tmp_path / "local"))
    assert (there["fields"], there["keys"]) == (here["fields"], here["keys"])
    assert len(list(cache.glob("doubletake/source-*/build/fuzz/comedown"))) == 1


def test_a_scheduler_that_cannot_be_reached_is_a_clear_error(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        done = fuzz("run", "--scheduler", address, cwd=tmp_path)
    assert done.returncode == 2 and f"cannot reach a Dask scheduler at {address}" in done.stderr
    assert "Building" not in done.stdout
