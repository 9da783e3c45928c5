"""Finds the game that a command names: by a target file, or as `-- PROGRAM ARG...`."""

import argparse
from dataclasses import replace
from pathlib import Path

from ..drivers import sniffing
from ..model.bug import Bug
from ..model.target import Target
from ..store import failure_folder
from ..support.errors import UserError
from ..targets import target_file


def accept_program(parser: argparse.ArgumentParser) -> None:
    """Lets a command end with `-- PROGRAM ARG...`. `main.py` puts those words in `program`."""
    parser.set_defaults(program=[])
    parser.add_argument_group("an unmodified game", "End the command with: -- PROGRAM ARG...")
    parser.add_argument(
        "--unconfined",
        action="store_true",
        help="where namespaces are not allowed: run the game although it can change your files",
    )


def _typed(args: argparse.Namespace) -> Target:
    if args.target:
        raise UserError("name either --target or a program after --, and not both.")
    return sniffing.target_for(args.program, Path.cwd(), bool(args.unconfined))


def _as_asked(args: argparse.Namespace, target: Target) -> Target:
    return replace(target, unconfined=True) if args.unconfined else target


def target(args: argparse.Namespace) -> Target:
    if args.program:
        return _typed(args)
    return _as_asked(args, target_file.load(args.target or target_file.local()))


def target_of(args: argparse.Namespace, bug: Bug, folder: Path) -> Target:
    if args.program:  # Another build of the game may go by another name.
        return replace(_typed(args), name=bug.origin.target_name)
    return _as_asked(args, failure_folder.target_of(bug, folder, args.target))
