"""Prints a failure's diagnosis, with both runs' screens side by side. Runs nothing."""

import argparse
from pathlib import Path

from .. import failure_folder
from ..reports.terminal import print_bug


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FAILURE_DIR")


def main(args: argparse.Namespace) -> int:
    print_bug(failure_folder.read(args.folder), str(args.folder))
    return 0
