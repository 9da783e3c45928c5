"""Builds the working tree and reruns kept failures.

Exits with 1 while any bug lives, 0 once all are fixed, and 2 if that cannot be told. A folder of
failure folders is rerun whole, as a regression suite.

examples:
  repro campaigns/2026-01-31-220000/failures/a1b2c3
  repro --gdb --side a failures/a1b2c3
  repro failures/a1b2c3 -- nethack
  repro --ref v1.0 tests/failures
"""

import argparse
import shlex
from pathlib import Path

from ..checks import CHECKS
from ..diagnosis.recheck import Recheck, Status, as_found_by, order_for, recheck
from ..model.bug import Bug
from ..model.target import MAIN, Target
from ..store import failure_folder
from ..support.console import say
from ..support.errors import Unavailable, UserError
from ..support.scratch import open_scratch
from ..runs import canary
from ..runs.judge import Judge
from ..runs.prepare import prepare
from . import FOLDERS_HELP, debug, naming
from .viewers import failure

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
    naming.accept_saves(parser)
    naming.accept_program(parser)


def announce_commands(target: Target, builds: tuple[str, ...]) -> None:
    """Prints the target's commands, so that the user sees what is about to run."""
    say("Commands:" if target.program else f"Commands, from {target.path}:")
    for name, build in target.builds.items():
        if name in (MAIN, *builds):
            for command in filter(None, (build.build, build.play, build.replay)):
                say(f"  {shlex.join(target.expand(command))}", "dim")


def _examine(args: argparse.Namespace, judge: Judge, bug: Bug) -> Recheck:
    try:
        if args.gdb:
            debug.run(judge, bug, args.side)
        elif args.watch:
            failure.show(judge, bug, args.side)
    except Unavailable as error:
        return Recheck(Status.INCONCLUSIVE, str(error))
    return recheck(judge, bug)


def _rerun(args: argparse.Namespace, target: Target, bugs: list[Bug]) -> list[Status]:
    order = order_for(bugs, args.ref)
    announce_commands(target, (*order.builds, order.verifier))
    statuses = []
    with open_scratch(in_memory=not (order.ref or order.against)) as scratch:
        game = prepare(target, order, scratch.root / "trees", scratch, say)
        blamed = tuple({name for bug in bugs for name in bug.checks} & CHECKS.keys())
        judge = Judge(canary.prove(Judge(game, scratch, blamed)), scratch)
        for bug in bugs:
            found = _examine(args, as_found_by(judge, bug), bug)
            say(f"{bug.id} {found.status.value}: {found.words}", _STYLES[found.status])
            statuses.append(found.status)
    return statuses


def main(args: argparse.Namespace) -> int:
    folders = failure_folder.find_some(args.folders)
    if (args.gdb or args.watch) and len(folders) > 1:
        raise UserError(f"--watch and --gdb take one failure, and these are {len(folders)}.")
    if args.side and not (args.gdb or args.watch):
        raise UserError("--side picks the run for --watch or --gdb. Add one of them.")
    # Bugs that need the same builds are rerun together, so each build is made once.
    alike: dict[object, tuple[Target, list[Bug]]] = {}
    for folder in folders:
        bug = failure_folder.read(folder)
        target = naming.target_of(args, bug, folder)
        key = target.path, target.name, target.own_saves, bug.origin.verifier, bug.origin.against
        alike.setdefault(key, (target, []))[1].append(bug)
    statuses = [status for target, bugs in alike.values() for status in _rerun(args, target, bugs)]
    if Status.ALIVE in statuses:
        return 1
    return 2 if Status.INCONCLUSIVE in statuses else 0
