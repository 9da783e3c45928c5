#!/usr/bin/env python3
"""`make games`: other people's games, as Debian ships them. See docs/benchmarks.md."""

import argparse
import shutil
import sys
from pathlib import Path

import interpreter

interpreter.require(*interpreter.HARNESS, "pexpect", "pyte")

from hosted import campaigns, faults, screens, speed  # noqa: E402
from windowed import comedown, doom, duel, others  # noqa: E402

SECTIONS = {
    "speed": speed.measure,
    "screens": screens.measure,
    "campaigns": campaigns.measure,
    "faults": faults.measure,
    "doom": doom.measure,
    "sdl-games": others.measure,
    "duel": duel.measure,
    "window-faults": comedown.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SECTIONS, action="append", help="run just this section")
    met = []
    for name in parser.parse_args().only or SECTIONS:
        out = Path(interpreter.SCRIPTS.parent, "build/games", name)
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(parents=True)
        met.append(SECTIONS[name](out))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
