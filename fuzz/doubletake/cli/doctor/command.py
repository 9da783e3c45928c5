"""Reads the doctor's flags, and prints its table of results."""

import argparse
import textwrap
from dataclasses import replace
from pathlib import Path

from ... import checks
from ...checks.selection import needs_found_state
from ...model.game import Game
from ...reports import words
from ...support.console import console, say
from ...support.scratch import open_scratch
from ...support.text import plural
from ...targets import building, target_file
from ...runs.judge import Judge
from .. import TARGET_HELP, naming
from .suite import Grade, Suite

STYLES = {Grade.OK: "", Grade.WARN: "yellow", Grade.FAIL: "bold red"}
NAME_WIDTH = 15
# These capabilities earn no check of their own, but make every check better.
BONUSES = {
    ("checkpoint",): "a desync is caught at once, on screen or not",
    ("dump",): "the field that differs is named",
    ("trace",): "the source line of the first stray random draw is named",
    ("marks",): "the explorer is guided towards deep play",
    ("script", "lanes", "reset", "view", "checkpoint"): "one request steps many games",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--target", type=Path, metavar="FILE", help=TARGET_HELP)
    naming.accept_saves(parser)
    naming.accept_program(parser)


def _row(grade: str, name: str, text: str, style: str = "") -> None:
    lead = f"  {grade:<5}{name:<{NAME_WIDTH}} "
    width = max(40, console.width - len(lead)) if console.is_terminal else len(text)
    for paragraph in text.splitlines():
        verbatim = paragraph.startswith("|") or "masks = " in paragraph
        for line in [paragraph] if verbatim else textwrap.wrap(paragraph, width):
            say(lead + line, style)
            lead = " " * len(lead)


def _with_declared_builds(game: Game) -> Game:
    """Returns the game as if its further builds were made, which would take too long here."""
    lacking = {name: building.lacks(game.target, name) for name in game.target.builds}
    unbuilt = {name: reason for name, reason in lacking.items() if reason}
    built = tuple(name for name in lacking if name not in unbuilt)
    return replace(game, built=built, unbuilt=unbuilt, rivals=built[1:])


def _print_checks(game: Game) -> int:
    """Prints which checks the game has earned, and returns how many."""
    say("\nChecks", "bold")
    missing = {name: checks.why_unused(check, game) for name, check in checks.CHECKS.items()}
    missing |= {name: None for name in missing if needs_found_state(checks.CHECKS[name], game)}
    for name, reason in missing.items():
        if reason:
            _row("no", name, reason, "dim")
            continue
        _row("yes", name, checks.CHECKS[name].differs)
        for part, gap in checks.gaps(checks.CHECKS[name], game).items():
            _row("no", "", f"but for its {part} part: {gap}", "dim")
    if game.facts.unmodified:
        say("\nPorting the game earns the other checks: see docs/tutorial.md.")
    elif unearned := {needs: gain for needs, gain in BONUSES.items() if not game.can(*needs)}:
        say("\nWith further capabilities", "bold")
        for needs, gain in unearned.items():
            say(f"  {', '.join(name for name in needs if not game.can(name))}: {gain}")
    return sum(not reason for reason in missing.values())


def main(args: argparse.Namespace) -> int:
    path = args.target or target_file.local()
    target = naming.target(args)
    failed = 0
    with open_scratch() as scratch:
        suite = Suite(
            Judge(building.build(target, (), scratch, say), scratch).with_usual_timeouts()
        )
        say(f"Testing {target.name}", "bold")
        for result in suite.results():
            _row(result.grade.value, result.name, result.words, STYLES[result.grade])
            failed += result.grade is Grade.FAIL
    earned = _print_checks(_with_declared_builds(suite.judge.game)) if suite.reachable else 0
    if failed or not earned:
        why = f"{plural(failed, 'test')} failed" if failed else "no check is earned"
        say(f"\nNot ready: {why}.", "bold red")
        return 1
    say(f"\nReady, with {earned} of {len(checks.CHECKS)} checks.", "bold green")
    flags = ["--unconfined"] if args.unconfined else []
    if args.program:
        flags += ["--", *args.program]
    elif path:
        flags += ["--target", str(path)]
    say(f"Next: {words.command('run', *flags)}")
    return 0
