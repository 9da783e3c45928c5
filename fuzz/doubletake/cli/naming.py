"""Finds the game that a command names: by a target file, or as `-- PROGRAM ARG...`."""

import argparse
from dataclasses import replace
from pathlib import Path

from ..campaign.settings import SAVES_HELP
from ..drivers import sniffing
from ..model.bug import Bug
from ..model.target import Target
from ..store import corpus, failure_folder
from ..store.game_source import GameSource
from ..support.errors import UserError
from ..targets import own_saves, target_file


def accept_program(parser: argparse.ArgumentParser) -> None:
    """Lets a command end with `-- PROGRAM ARG...`. `main.py` puts those words in `program`."""
    parser.set_defaults(program=[])
    parser.add_argument_group("an unmodified game", "End the command with: -- PROGRAM ARG...")
    parser.add_argument(
        "--unconfined",
        action="store_true",
        help="where namespaces are not allowed: run the game although it can change your files",
    )


def accept_saves(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--saves", metavar="PATH[=PLACE]", help=SAVES_HELP)


def _typed(args: argparse.Namespace) -> Target:
    if args.target:
        raise UserError("name either --target or a program after --, and not both.")
    return sniffing.target_for(args.program, Path.cwd(), bool(args.unconfined))


def _as_asked(args: argparse.Namespace, target: Target) -> Target:
    return replace(target, unconfined=True) if args.unconfined else target


def _with_saves(args: argparse.Namespace, target: Target, earlier: object, folder: Path) -> Target:
    """`earlier` is the hash of the saves that what is in `folder` began from."""
    if args.saves:
        return own_saves.read(target, args.saves)
    return own_saves.recall(target, earlier, folder)


def _named(args: argparse.Namespace) -> Target:
    if args.program:
        return _typed(args)
    return _as_asked(args, target_file.load(args.target or target_file.local()))


def target(args: argparse.Namespace) -> Target:
    return own_saves.read(_named(args), args.saves)


def target_of(args: argparse.Namespace, bug: Bug, folder: Path) -> Target:
    if args.program:  # Another build of the game may go by another name.
        found = replace(_typed(args), name=bug.origin.target_name)
    else:
        found = _as_asked(args, failure_folder.target_of(bug, folder, args.target))
    return _with_saves(args, found, bug.origin.provenance.get("saves"), folder)


def _from_source(args: argparse.Namespace, source: GameSource, folder: Path) -> Target:
    """As with a failure, neither a command nor a target file is taken from a stranger's folder."""
    path, is_trusted = Path(source.path), source.was_typed_here
    if source.program and is_trusted and path.parent.is_dir():
        return sniffing.target_for(
            source.program, path.parent, source.unconfined or args.unconfined
        )
    if source.program:
        raise UserError(
            f"{folder} was made elsewhere, and no command is taken from such a folder. "
            f"Name the game yourself, by adding: {source.arguments()}"
        )
    if not path.is_file() or (folder.resolve() in path.resolve().parents and not is_trusted):
        return _named(args)
    found = target_file.load(path)
    return replace(found, unconfined=True) if source.unconfined and is_trusted else found


def target_of_corpus(args: argparse.Namespace, contents: corpus.Contents, path: Path) -> Target:
    folder = corpus.path_in(path).parent
    if args.program:
        found = replace(_typed(args), name=contents.game)
    elif contents.source and not args.target:
        found = _as_asked(args, _from_source(args, contents.source, folder))
    else:
        found = _named(args)
    corpus.require_game(contents, path, found.name)
    return _with_saves(args, found, contents.saves, folder)
