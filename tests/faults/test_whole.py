"""A few faults, from planting to a rerun of the copied failure folder."""

import subprocess
import sys

import pytest

import support
from bench.faults.measuring import Planted
from bench.faults.plots import ALL, plots

PLOTS = {plot.name: plot for plot in plots()}
WITHOUT_MORE_BUILDS = "replay,timing,window,ui-keys,observer,heap,environment,save-load,leftovers"


# Each single fault here shows under several checks, or with several symptoms.
@pytest.mark.parametrize(
    "name, cases",
    [
        pytest.param("together", 64, marks=pytest.mark.long),
        pytest.param("stunned-unrecorded", 32, marks=pytest.mark.long),
        ("view-makes-chunks", 8),
        pytest.param("uninitialised-ap", 8, marks=pytest.mark.long),
    ],
)
def test_each_fault_is_one_explained_row(name, cases, tmp_path):
    support.make("fuzz-build")
    plot, budget = PLOTS[name], ("--check", WITHOUT_MORE_BUILDS, "--cases", str(cases))
    budget += "--shrink-seconds", "2"
    outcome = Planted(plot, tmp_path / "game").measure(ALL, 1, tmp_path / "out", *budget)
    assert not outcome.error
    fitted = sorted(finding.fits for finding in outcome.findings)
    assert fitted == sorted([patch.name] for patch in plot.patches)
    assert all(finding.rank == 1 and finding.reproduces for finding in outcome.findings)


@pytest.mark.long
def test_a_build_that_can_only_replay_has_its_fault_explained(tmp_path):
    budget = "--cases", "8", "--shrink-seconds", "2", "--blame-seconds", "0"
    outcome = Planted(PLOTS["long-hash"], tmp_path / "game").measure(
        ALL, 1, tmp_path / "o", *budget
    )
    assert not outcome.error and [finding.fits for finding in outcome.findings] == [["long-hash"]]


@pytest.mark.long
def test_the_demo_explains_its_fault():
    support.make("fuzz-build")
    command = [sys.executable, support.ROOT / "scripts/demo.py"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Differs  " in done.stdout and "chunks[" in done.stdout
    assert (support.ROOT / done.stdout.rpartition("The report: ")[2].strip()).is_file()
