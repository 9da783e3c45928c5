"""Lets a script be run directly, by a python3 that may not see Debian's packages."""

import importlib.util
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HARNESS = ("tomllib", "zmq", "rich", "jinja2", "psutil", "typedload", "PIL")


def require(*modules: str) -> None:
    """Starts the script again in a Python that has `modules`, and puts fuzz/ on its path."""
    if not all(map(importlib.util.find_spec, modules)):
        finder = str(ROOT / "scripts/python")
        os.execve(
            finder, [finder, *sys.argv], {**os.environ, "DOUBLETAKE_NEEDS": " ".join(modules)}
        )
    sys.path.insert(0, str(ROOT / "fuzz"))
