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
from typing import get_args

from ..campaign import settings
from ..campaign.driver import run_campaign
from ..reports.terminal import print_summary
from . import TARGET_HELP, naming


def configure(parser: argparse.ArgumentParser) -> None:
    """Adds a flag for each field of the campaign's settings and options that describes one."""
    titles = settings.WHAT, settings.WHICH, settings.HOW
    groups = {title: parser.add_argument_group(title) for title in titles}
    groups[settings.WHAT].add_argument("--target", metavar="FILE", help=TARGET_HELP)
    for field in dataclasses.fields(settings.Options) + dataclasses.fields(settings.Settings):
        if not field.metadata:
            continue
        add = groups[field.metadata["group"]].add_argument
        flag, metavar = settings.flag_for(field.name), field.metadata["metavar"]
        if metavar:
            kind, *_ = get_args(field.type) or [field.type]  # It is int for `int | None`.
            add(
                flag, type=kind, metavar=metavar, default=field.default, help=field.metadata["help"]
            )
        else:
            add(flag, action="store_true", help=field.metadata["help"])
    parser.add_argument("--turns", dest="steps", type=int, help=argparse.SUPPRESS)  # An alias.
    naming.accept_program(parser)


def main(args: argparse.Namespace) -> int:
    summary = run_campaign(*settings.from_flags(vars(args)))
    print_summary(summary)
    return summary.exit_code
