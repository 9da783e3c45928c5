"""Writes a campaign's summary.json, junit.xml and index.html again, even while it runs.

Exits as the campaign would: 0 with no new bug, 1 with one, 2 with no verdict.
"""

import argparse
from pathlib import Path

from .. import reports
from ..reports.terminal import print_summary


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT_DIR", help="the campaign's --out folder")


def main(args: argparse.Namespace) -> int:
    summary = reports.write_all(args.out)
    print_summary(summary)
    return summary.exit_code
