"""Prints a failure's diagnosis, with both runs' screens side by side. Runs nothing."""

import argparse
from pathlib import Path

from .. import failure_folder
from ..console import say
from ..reports.terminal import print_bug
from . import FOLDERS_HELP


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", type=Path, nargs="+", metavar="FAILURE_DIR", help=FOLDERS_HELP)


def main(args: argparse.Namespace) -> int:
    for index, folder in enumerate(failure_folder.find_some(args.folders)):
        if index:
            say("")
        print_bug(failure_folder.read(folder), str(folder))
    return 0
