"""The sections of `make games` for games on SDL2. Each says whether its goals are met."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def cpu_seconds() -> float:
    """Of this process, and of all that it has started and that has ended."""
    return sum(os.times()[:4])
