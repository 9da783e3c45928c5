"""Builds a game, has a bot play it, compares two runs of each case and explains each bug.

Exits with 0 if no new bug was found, 1 if one was, and 2 if there is no verdict.

examples:
  run -- nethack
  run --cases 1000 --seed 7
  run --target doubletake.toml --check timing,save-load
  run --ref v1.0-rc1 --against v0.9 --check all --strict --hours 8 --out night
  run --resume --out night
"""

import argparse
import dataclasses
import os
import shlex
from pathlib import Path

from ..campaign.driver import run_campaign
from ..campaign.settings import Options, Settings
from ..checks import CHECKS
from ..model.case import BOTS
from ..reports.terminal import print_summary
from . import TARGET_HELP, naming


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what to test").add_argument
    add("--target", metavar="FILE", help=TARGET_HELP)
    add("--ref", metavar="GIT_REF", help="build this commit, and verify in its ship build")
    add("--against", metavar="GIT_REF", help="also open this release's replays and saves")
    on_request = ", ".join(name for name, check in CHECKS.items() if not check.by_default)
    add(
        "--check",
        metavar="NAME,...|all",
        help=f"{', '.join(CHECKS)} (default: all but {on_request})",
    )
    add(
        "--strict",
        action="store_true",
        default=None,
        help="refuse to skip a wanted check, and examine every failure that looks known",
    )
    add("--known", metavar="DIR", help="kept failure folders; only other bugs fail the run")
    naming.accept_program(parser)
    add = parser.add_argument_group("which cases").add_argument
    add("--cases", type=int, metavar="N", help="how many (default: 250, or no limit with --hours)")
    add("--hours", type=float, metavar="H", help="stop after this long")
    add("--fail-fast", action="store_true", default=None, help="stop at the first new bug")
    add("--seed", type=int, metavar="N", help="the campaign's seed (default: a fresh one)")
    add("--turns", type=int, metavar="N", help="most keys in a case (default: mostly 400)")
    add("--bot", metavar="NAME", help=f"{', '.join(BOTS)} (default: one that suits the game)")
    add("--corpus", metavar="DIR", help="start the explorer from an earlier campaign's finds")
    add(
        "--generation",
        type=int,
        metavar="N",
        help="the explorer learns every N cases, a multiple of 32 (default: 128)",
    )
    add = parser.add_argument_group("how to run").add_argument
    add("--out", type=Path, metavar="DIR", help="where results go (default: campaigns/DATE)")
    add("--resume", action="store_true", help="go on with the campaign in --out")
    add("--jobs", type=int, metavar="N", help="worker processes (default: the usable cores)")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask scheduler's workers")
    add(
        "--shrink-seconds",
        type=float,
        metavar="S",
        help="time to shorten a bug (default: 8, or 40 for an unmodified SDL2 game)",
    )
    add("--blame-seconds", type=float, metavar="S", help="time to find its suspects (default: 60)")
    add("--max-disk-mb", type=int, metavar="N", default=2048, help="cap on --out (default: 2048)")


def main(args: argparse.Namespace) -> int:
    args.typed_in = args.program and os.getcwd()
    args.program = args.program and shlex.join(args.program)
    settings = Settings(**{f.name: getattr(args, f.name) for f in dataclasses.fields(Settings)})
    options = Options(args.out, args.resume, args.jobs, args.scheduler, args.max_disk_mb)
    summary = run_campaign(settings.with_local_target(args.out), options)
    print_summary(summary)
    return summary.exit_code
