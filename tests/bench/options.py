"""The command's options: those that every suite takes, and each suite's own."""

import argparse
import math
from pathlib import Path

from .suites import SUITES, choose

_DESCRIPTION = """\
Runs benchmarks. Each prints its figures beside their goals, and writes them to NAME.json in the
output folder. The exit status is 0 even if a goal is missed, and 2 if a benchmark could not run.
Use `--suite SUITE --help` to see a suite's own options."""
_EXAMPLES = """\
examples:
  make bench ONLY=speed
  make bench ONLY=games/doom ARGS=--tiny
  make faults ARGS="help-draws-rng harmless --seeds 1"
  make soak ONLY=nethack ARGS="--minutes 5 --jobs 1"
"""


def _seeds(text: str) -> list[int]:
    if not all(word.strip().isdecimal() for word in text.split(",")):
        raise argparse.ArgumentTypeError("give whole numbers with commas between, such as 1,2,3")
    return list(dict.fromkeys(map(int, text.split(","))))


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def _duration(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("give a number above 0")


def _common_parser() -> argparse.ArgumentParser:
    listed = [
        f"  {name} (make {suite.target}): {', '.join(suite.modules)}"
        for name, suite in SUITES.items()
    ]
    parser = argparse.ArgumentParser(
        "tests/bench",
        description=_DESCRIPTION,
        epilog="\n".join(["suites and their benchmarks:", *listed, "", _EXAMPLES]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        add_help=False,
    )
    add = parser.add_argument
    add("--suite", choices=SUITES, default="harness", help="(default: harness)")
    add(
        "--only",
        action="append",
        default=[],
        metavar="NAME",
        help="a benchmark, as NAME or SUITE/NAME, or a whole suite; may be repeated",
    )
    add("--tiny", action="store_true", help="run in a tiny size, whose figures mean nothing")
    add("--out", type=Path, metavar="DIR", help="the output folder (default: build/bench/SUITE)")
    return parser


def _add_fault_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("options of the suite faults")
    add = group.add_argument
    add(
        "rows",
        nargs="*",
        metavar="ROW",
        help="measure just this fault; or, in planted, this section (faults, deep, together,"
        " harmless, rules); or, in depth, this bot",
    )
    add("--seeds", type=_seeds, metavar="N,...", help="(default: 1,2,3; depth takes the first)")
    add("--jobs", type=_count, metavar="N", help="patches at a time, or depth's workers")
    add("--seconds", type=_duration, help="depth: for each bot (default: 60)")
    add("--without", action="store_true", help="ported, hosted, duel: also omit the right check")
    add = group.add_mutually_exclusive_group().add_argument
    add("--again", action="store_true", help="planted: repeat campaigns that are up to date")
    add("--report", action="store_true", help="planted: only print the results that are kept")


def _add_soak_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "options of the suite soak", "Any other flag goes to each game's `doubletake run`."
    )
    group.add_argument("--minutes", type=_duration, help="for each game (default: 30)")


def parse(arguments: list[str] | None) -> argparse.Namespace:
    """In the result, `suite` and `only` name exactly the benchmarks to run."""
    parser = _common_parser()
    # The suite decides which other options exist, so it is read first.
    common, _ = parser.parse_known_args(arguments)
    suite, names = choose(common.only, common.suite)
    parser.add_argument("-h", "--help", action="help", help="show this help")
    if suite == "faults":
        _add_fault_options(parser)
    if suite == "soak":
        _add_soak_options(parser)
        options, run_flags = parser.parse_known_args(arguments)
        options.run_flags = run_flags
    else:
        options = parser.parse_intermixed_args(arguments)
    options.suite, options.only = suite, names
    return options
