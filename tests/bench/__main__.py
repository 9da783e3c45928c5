"""Lets the package's folder be run as a program, from any directory."""

import sys
from pathlib import Path

if __name__ == "__main__":
    tests = Path(__file__).resolve().parents[1]
    # Python put this folder first on the path, where its modules could hide others.
    sys.path[:1] = [str(tests), str(tests.parent / "fuzz")]
    from bench.cli import main

    sys.exit(main())
