"""Is imported by a game in Python as that starts, and sets up the probe for the job."""

from __future__ import annotations

import os

from . import blame_in_python, stack_in_python
from .shared import read_settings


class Load(Warning):
    """Naming this in PYTHONWARNINGS imports the module, even under `python -S`."""


# A launcher may be in Python too, so the variable is left for its children.
if _folder := os.environ.get("DOUBLETAKE_PROBE"):
    if read_settings(_folder)["job"] == "hang":
        stack_in_python.main(_folder)
    else:
        blame_in_python.main(_folder)
