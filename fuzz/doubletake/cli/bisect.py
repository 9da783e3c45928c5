"""Names the first commit with which a failure shows. Your own working tree is left alone.

Exits with 0 if it names one commit, and with 2 if it cannot.

example:
  bisect failures/a1b2c3 --good v0.9
"""

import argparse
from dataclasses import replace
from pathlib import Path

from ..diagnosis.recheck import Status, order_for, recheck
from ..model.bug import Bug
from ..model.target import Target
from ..store import failure_folder
from ..support import checkout, git
from ..support.console import say
from ..support.errors import UserError
from ..support.scratch import Scratch, open_scratch
from ..targets import building
from ..runs import canary
from ..runs.judge import Judge
from ..runs.prepare import prepare
from . import naming
from .repro import announce_commands

_TERMS = {Status.FIXED: "good", Status.ALIVE: "bad", Status.INCONCLUSIVE: "skip"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FAILURE_DIR", help="one failure's folder")
    add("--good", required=True, metavar="GIT_REF", help="a commit without the bug")
    add("--bad", default="HEAD", metavar="GIT_REF", help="a commit with it (default: HEAD)")
    add("--target", type=Path, metavar="FILE", help="the target file, if it has moved")
    naming.accept_saves(parser)
    naming.accept_program(parser)


def _title(top: Path, commit: str) -> str:
    return git.run(top, "log", "-1", "--format=%h %s", commit).strip()


def _test(target: Target, bug: Bug, commit: str, scratch: Scratch) -> str:
    """Builds the commit and reruns the bug. Returns git's term: "good", "bad" or "skip"."""
    order = replace(order_for([bug], None), ref=commit)
    try:
        # One tree serves every commit, so builds are incremental.
        game = prepare(target, order, scratch.root, scratch, lambda _: None)
        found = recheck(canary.with_traits(Judge(game, scratch)), bug)
        term, why = _TERMS[found.status], found.words
    except UserError as error:
        term, why = "skip", str(error).split(":")[0]
    title = _title(scratch.root / "candidate", commit)
    say(f"{term:<5}{title} ({why})" if term == "skip" else f"{term:<5}{title}")
    return term


def main(args: argparse.Namespace) -> int:
    bug = failure_folder.read(args.folder)
    target = naming.target_of(args, bug, args.folder)
    top = building.repository_of(target)
    good, bad = git.commit(top, args.good), git.commit(top, args.bad)
    announce_commands(target, order_for([bug], None).builds)
    with open_scratch(in_memory=False) as scratch:
        tree = scratch.root / "candidate"
        checkout.check_out(top, bad, tree)
        if _test(target, bug, bad, scratch) != "bad":
            raise UserError(f"the failure does not show at {args.bad}. Commit it, or name --bad.")
        if _test(target, bug, good, scratch) != "good":
            raise UserError(f"{args.good} does not pass. Name an older --good, one that builds.")
        checkout.complete_history(tree, good, bad)
        git.run(tree, "bisect", "start", "--no-checkout", bad, good)
        # git names the next commit to test in BISECT_HEAD, and leaves it there once it is done.
        tested, commit = {good, bad}, git.commit(tree, "BISECT_HEAD")
        while commit not in tested:
            tested.add(commit)
            git.run(tree, "bisect", _test(target, bug, commit, scratch), commit, ok=(0, 2))
            commit = git.commit(tree, "BISECT_HEAD")
        return _conclude(tree)


def _conclude(tree: Path) -> int:
    not_good = "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*"
    suspects = git.run(tree, "rev-list", *not_good).split()
    if len(suspects) > 1:
        titles = "".join(f"\n  {_title(tree, commit)}" for commit in suspects)
        raise UserError(f"some commits cannot be tested, so the first bad one is any of:{titles}")
    say(f"The first bad commit is {suspects[0]}", "bold")
    say(git.run(tree, "show", "--stat", "--format=%an, %as%n%s", suspects[0]).rstrip())
    return 0
