"""Writes a commented target file, to be filled in. Never overwrites a file.

examples:
  init
  init -- nethack
  init --name mygame tools/mygame.toml
"""

import argparse
import contextlib
import re
from dataclasses import replace
from pathlib import Path

from ..diagnosis import proposal
from ..drivers import sniffing
from ..model.target import Target
from ..reports import words
from ..runs import finding, opening
from ..runs.judge import Judge
from ..runs.prepare import BuildOrder, prepare
from ..support.console import say
from ..support.errors import UserError
from ..support.scratch import open_scratch
from ..targets import target_file
from ..targets.target_file import DEFAULT_FILE
from . import naming

_TEMPLATE = Path(__file__).with_name("init.toml")
_LEARNT = "# This was learnt from a short game. Correct it where it is wrong."
_UNFIT_IN_NAME = re.compile(r"[^\w.+-]+")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        nargs="?",
        default=DEFAULT_FILE,
        metavar="FILE",
        help=f"the file to write, or its folder (default: {DEFAULT_FILE})",
    )
    parser.add_argument("--name", help="the game's program (default: named after the folder)")
    naming.accept_program(parser)


def _with_proposals(text: str, target: Target) -> str:
    """Plays the game briefly. One that cannot be played yet gets the file as it is."""
    with contextlib.suppress(UserError), open_scratch() as scratch:
        game = prepare(target, BuildOrder(), scratch.root, scratch, lambda _: None)
        say("Playing it briefly, to find its keys and its state")
        if opening.is_needed(game):
            with Judge(game, scratch).launcher() as launcher:
                game = replace(game, opening=opening.find(launcher, game))
        game = replace(game, found=finding.find(Judge(game, scratch)))
        for table, lines in proposal.propose(Judge(game, scratch)).items():
            heading = f"\n[{table}]\n"
            if lines:
                text += "" if heading in text else heading
                text = text.replace(heading, heading + "\n".join([_LEARNT, *lines, ""]))
    return text


def main(args: argparse.Namespace) -> int:
    path = args.file / DEFAULT_FILE if args.file.is_dir() else args.file
    if args.name and _UNFIT_IN_NAME.search(args.name):
        raise UserError("--name may hold only letters, digits, '.', '+', '-' and '_'.")
    name = args.name or _UNFIT_IN_NAME.sub("-", path.resolve().parent.name).strip("-") or "mygame"
    text = _TEMPLATE.read_text("utf-8").replace("mygame", name)
    if args.program:
        root, unconfined = path.resolve().parent, bool(args.unconfined)
        text = sniffing.file_for(args.program, Path.cwd(), root, unconfined, args.name)
        if not path.exists():
            text = _with_proposals(text, target_file.parse(text, path.resolve()))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise UserError(f"{path} exists, and was left as it is. Name another file.") from None
    to_do = "Next" if args.program else "Make its 'play' command start your game, then run"
    say(f"Wrote {path}. {to_do}:")
    say(f"  {words.command('doctor', '--target', path)}", "cyan")
    return 0
