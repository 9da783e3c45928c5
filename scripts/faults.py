#!/usr/bin/env python3
"""The benchmark of planted faults: `make faults`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1] / "fuzz")
    from faultbench.cli import main

    sys.exit(main())
