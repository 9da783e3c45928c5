"""Prints a failure's diagnosis, with both runs' screens side by side. Runs nothing."""

import argparse
from pathlib import Path

from ..reports.terminal import print_bug
from ..store import failure_folder
from ..support.console import say
from . import FOLDERS_HELP


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", metavar="FAILURE_DIR", help=FOLDERS_HELP)


def main(args: argparse.Namespace) -> int:
    for index, folder in enumerate(failure_folder.find_some(args.folders)):
        if index:
            say("")
        print_bug(failure_folder.read(folder), str(folder))
    return 0
