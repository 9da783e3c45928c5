"""Builds the working tree and reruns kept failures.

Exits with 1 while any bug lives, 0 once all are fixed, and 2 if that cannot be told. A folder of
failure folders is rerun whole, as a regression suite.

examples:
  repro campaigns/2026-01-31-220000/failures/a1b2c3
  repro --gdb --side a failures/a1b2c3
  repro --ref v1.0 tests/failures
"""

import argparse
import shlex
from pathlib import Path

from .. import failure_folder, probe
from ..bug import Bug
from ..console import say
from ..diagnosis import debug, watch
from ..driving.scratch import open_scratch
from ..errors import Unavailable, UserError
from ..game import Game
from ..lab import Lab
from ..prepare import prepare
from ..recheck import Finding, Status, order_for, recheck, target_of
from ..target import MAIN, Target
from . import FOLDERS_HELP

_STYLES = {Status.FIXED: "bold green", Status.ALIVE: "bold red", Status.INCONCLUSIVE: "bold yellow"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", type=Path, nargs="+", metavar="FAILURE_DIR", help=FOLDERS_HELP)
    add("--ref", metavar="GIT_REF", help="build this commit instead of the working tree")
    add("--target", type=Path, metavar="FILE", help="the target file, if it has moved")
    add("--side", choices=("a", "b"), help="the run to watch or debug")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--watch", action="store_true", help="show the run, paused just before it goes wrong")
    add("--gdb", action="store_true", help="stop in gdb just before it goes wrong")


def announce_commands(target: Target, builds: tuple[str, ...]) -> None:
    say(f"Commands, from {target.path}:")
    for name, build in target.builds.items():
        if name in (MAIN, *builds):
            for command in filter(None, (build.build, build.play, build.replay)):
                say(f"  {shlex.join(target.expand(command))}", "dim")


def _examine(args: argparse.Namespace, lab: Lab, bug: Bug) -> Finding:
    try:
        if args.gdb:
            debug.run(lab, bug, args.side)
        elif args.watch:
            watch.run(lab, bug, args.side)
    except Unavailable as error:
        return Finding(Status.INCONCLUSIVE, str(error))
    return recheck(lab, bug)


def _rerun(args: argparse.Namespace, target: Target, bugs: list[Bug]) -> list[Status]:
    order = order_for(bugs, args.ref)
    announce_commands(target, (*order.builds, order.verifier))
    statuses = []
    with open_scratch(in_memory=not (order.ref or order.against)) as scratch:
        game: Game = prepare(target, order, scratch.root / "trees", scratch, say)
        probe.canary(game, scratch)
        for bug in bugs:
            finding = _examine(args, Lab(game, scratch), bug)
            say(f"{bug.id} {finding.status.value}: {finding.words}", _STYLES[finding.status])
            statuses.append(finding.status)
    return statuses


def main(args: argparse.Namespace) -> int:
    folders = failure_folder.find_some(args.folders)
    if (args.gdb or args.watch) and len(folders) > 1:
        raise UserError(f"--watch and --gdb take one failure, and these are {len(folders)}.")
    if args.side and not (args.gdb or args.watch):
        raise UserError("--side picks the run for --watch or --gdb. Add one of them.")
    alike: dict[object, tuple[Target, list[Bug]]] = {}
    for folder in folders:
        bug = failure_folder.read(folder)
        target = target_of(bug, folder, args.target)
        key = target.path, bug.origin.verifier, bug.origin.against
        alike.setdefault(key, (target, []))[1].append(bug)
    statuses = [status for target, bugs in alike.values() for status in _rerun(args, target, bugs)]
    return 1 if Status.ALIVE in statuses else 2 if Status.INCONCLUSIVE in statuses else 0
