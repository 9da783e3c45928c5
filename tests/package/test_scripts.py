"""The scripts, started by a Python that sees none of Debian's packages."""

import os
import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.parametrize("name", "bench depth faults fuzz report_picture screenshots".split())
def test_a_script_finds_a_python_with_its_modules(name):
    command = [sys.executable, "-S", ROOT / f"scripts/{name}.py", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "usage" in done.stdout, done.stderr


@pytest.mark.parametrize(
    "module, group", [("zmq", "fuzz"), ("selenium", "test"), ("pexpect", "games")]
)
def test_the_remedy_names_the_right_group(module, group):
    needs = {**os.environ, "DOUBLETAKE_NEEDS": f"{module} nowhere_to_be_found"}
    done = subprocess.run([ROOT / "scripts/python"], env=needs, capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.endswith(f"Run: scripts/setup.sh {group}\n")
