"""The scripts, started by a Python that sees none of Debian's packages."""

import os
import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.parametrize("name", ["demo", "fuzz"])
def test_a_script_finds_a_python_with_its_modules(name):
    command = [sys.executable, "-S", ROOT / f"scripts/{name}.py", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "usage" in done.stdout, done.stderr


def test_a_missing_module_is_named_with_its_remedy():
    needs = {**os.environ, "DOUBLETAKE_NEEDS": "zmq nowhere_to_be_found"}
    done = subprocess.run([ROOT / "scripts/python"], env=needs, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.endswith("nowhere_to_be_found. Run: scripts/setup.sh fuzz\n")


@pytest.mark.parametrize("name", ["report_picture", "screenshots"])
def test_a_picture_maker_finds_its_modules(name):
    command = [ROOT / "scripts/python", ROOT / f"docs/images/{name}.py", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "usage" in done.stdout, done.stderr
