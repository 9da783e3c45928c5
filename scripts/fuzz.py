#!/usr/bin/env python3
"""doubletake, run from a checkout."""

import importlib.util
import os
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
NEEDED = (
    ("tomllib",)
    if sys.argv[1:2] == ["fingerprint"]
    else ("tomllib", "zmq", "rich", "jinja2", "psutil")
)

if __name__ == "__main__":
    if not all(map(importlib.util.find_spec, NEEDED)):
        os.execv(SCRIPTS / "python", [str(SCRIPTS / "python"), *sys.argv])
    sys.path[0] = str(SCRIPTS.parent / "fuzz")
    from doubletake.cli import main

    sys.exit(main())
