#!/usr/bin/env python3
"""`make bench`: speed and memory, as ratios within one run. docs/benchmarks.md has the method."""

import argparse
import sys

import interpreter

interpreter.require(*interpreter.HARNESS)

from benchmarks import bots, long_game, profile, screens, speed, waiting  # noqa: E402

from doubletake.support.scratch import open_scratch  # noqa: E402
from doubletake.targets import target_file  # noqa: E402
from doubletake.trials.prepare import Order, prepare  # noqa: E402

SECTIONS = {
    "speed": speed.measure,
    "profile": profile.measure,
    "waiting": waiting.measure,
    "victory": waiting.victories,
    "screens": screens.measure,
    "long-game": long_game.measure,
    "bots": bots.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SECTIONS, action="append", help="run just this section")
    chosen = parser.parse_args().only or SECTIONS
    with open_scratch() as scratch:
        game = prepare(target_file.load(None), Order(), scratch.root, scratch, print)
        met = [SECTIONS[name](game, scratch) for name in chosen]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
