"""The scripts, started by a Python that sees none of Debian's packages."""

import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.parametrize("name", "bench depth faults fuzz report_picture screenshots".split())
def test_a_script_finds_a_python_with_its_modules(name):
    command = [sys.executable, "-S", ROOT / f"scripts/{name}.py", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "usage" in done.stdout, done.stderr
