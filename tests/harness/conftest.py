import functools

import pytest

import support
from bench.planting import plant


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """Gives the target file of a copy of comedown with a fault from fuzz/faults/ in it."""
    support.make("fuzz-build")
    return functools.cache(lambda name: plant([name], tmp_path_factory.mktemp(name)))
