"""The command line and the Python functions, as scripts call them."""

import pytest

from harness_support import fuzz


@pytest.mark.parametrize("flag", ["--against", "--ref", "--target", "--out", "--known"])
def test_an_unset_shell_variable_is_not_taken_for_the_default(tmp_path, flag):
    done = fuzz("run", flag, "", "--strict", cwd=tmp_path)
    assert done.returncode == 2 and f"{flag} is empty" in done.stderr
    assert not any(tmp_path.iterdir())


def test_help_takes_a_command():
    assert fuzz("help", "repro").stdout == fuzz("repro", "--help").stdout
