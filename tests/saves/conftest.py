import subprocess

import pytest
import support


@pytest.fixture(scope="session")
def samples():
    support.make("save-samples")
    return support.BUILD / "tests/saves/samples"


@pytest.fixture(scope="session")
def comedown():
    support.make("fuzz-build")

    def run(*args):
        command = [support.BUILD / "fuzz/comedown", *map(str, args)]
        return subprocess.run(command, input="", capture_output=True, text=True, timeout=60)

    return run
