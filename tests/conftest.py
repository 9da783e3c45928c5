import os
from collections import Counter

import pytest

# The tests' games are our own, so in a container that refuses the sandbox they run without it.
os.environ["DOUBLETAKE_SANDBOX"] = "optional"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a test that is marked `sampled(n)`, every nth case is quick and the others are long."""
    counts = Counter()
    for item in items:
        if (sampled := item.get_closest_marker("sampled")) and not item.get_closest_marker("long"):
            if counts[item.function] % sampled.args[0]:
                item.add_marker(pytest.mark.long)
            counts[item.function] += 1
