"""Lets you play a game in the sandbox, and adds your route to a corpus.

`run --corpus` then checks that route, and searches on from any point of it. Use this to get the
search past a puzzle, a password or a boss. Several recordings add up.

A terminal game is played in this terminal, and a game with a window in a window. To stop, press
Ctrl+C here, close the window, or quit the game: each keeps what you have played. Keys may also be
piped in.

examples:
  record -- nethack
  record --target doubletake.toml --out played
  record --saves ~/.local/share/mygame -- ./mygame
  printf 'jjll' | doubletake record --out played -- rogue
"""

import argparse
import contextlib
import os
import secrets
from dataclasses import replace
from pathlib import Path

from ..drivers.connect import open_session
from ..drivers.connection import Stopped
from ..drivers.launcher import Launcher
from ..drivers.setup import Setup
from ..model.playthrough import Playthrough
from ..model.target import Target
from ..reports import words
from ..runs.prepare import BuildOrder, prepare
from ..store import corpus, game_source
from ..support.console import console, say
from ..support.errors import UserError
from ..support.scratch import open_scratch
from ..support.signals import uninterrupted
from ..support.text import plural
from ..targets import own_saves
from . import TARGET_HELP, naming
from .viewers.keyboard import open_keyboard
from .viewers.painter import open_painter, print_picture
from .viewers.playing import Recorder
from .viewers.window import Closed, open_window


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--target", type=Path, metavar="FILE", help=TARGET_HELP)
    add("--out", type=Path, metavar="DIR", help="the corpus (default: campaigns/recorded-GAME)")
    add("--seed", type=int, metavar="N", help="the game's seed (default: the last recording's)")
    add("--cheat", action="store_true", help="add the target file's cheat_args")
    naming.accept_saves(parser)
    naming.accept_program(parser)


def _route_to_play(
    args: argparse.Namespace, target: Target, earlier: list[Playthrough]
) -> Playthrough:
    """Returns one with no steps. The last seed is the default, as its routes share a search."""
    if args.cheat and not target.cheat_args:
        raise UserError("--cheat needs 'cheat_args' in the target file.")
    if args.seed is None:
        seed = target.fit_seed(earlier[-1].seed if earlier else secrets.randbelow(1 << 32))
    elif (seed := args.seed) != target.fit_seed(seed):
        raise UserError("--seed must be from {} to {}.".format(*target.seeds))
    return Playthrough(seed, args.cheat, ())


def _with_saves_of(contents: corpus.Contents, target: Target, out: Path) -> Target:
    if not target.own_saves:
        return own_saves.recall(target, contents.saves, out)
    if contents.source and contents.saves != own_saves.hash_of(target):
        raise UserError(f"the routes in {out} did not begin from these saves. Name another --out.")
    return target


def _require_writable(out: Path) -> None:
    """It is checked before the game, so that no play is lost."""
    nearest = next(path for path in (out, *out.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise UserError(f"{nearest} is not a folder that you can write to. Name another --out.")


def _keep(out: Path, target: Target, route: Playthrough) -> int:
    """Returns the recording's number. The corpus is read again, since it may have grown."""
    out.mkdir(parents=True, exist_ok=True)
    contents = corpus.read_or_begin(out, target.name)
    recorded = [*dict.fromkeys([*contents.recorded, route])]
    corpus.write(out, replace(contents, source=game_source.note(target), recorded=recorded))
    return recorded.index(route) + 1


def _play(launcher: Launcher, setup: Setup, recorder: Recorder) -> str:
    """Returns what there is to say about how it ended."""
    try:
        with contextlib.closing(open_session(launcher, setup)) as session:
            session.begin(setup)
            recorder.play(session)
    except Stopped as stopped:
        if stopped.stop:
            return f"The game failed: {stopped.stop.summary}. `run` examines such a failure."
    except (KeyboardInterrupt, Closed):
        pass
    return "That is as long as a recording can be." if recorder.is_full else ""


def _say_next(args: argparse.Namespace, out: Path, number: int) -> None:
    game = ["--unconfined"] if args.unconfined else []
    game += ["--target", args.target] if args.target else []
    game += ["--", *args.program] if args.program else []
    say("To check it, and to search on from it:")
    say(f"  {words.command('run', '--corpus', out, *game)}", "cyan")
    say("To see it again:")
    say(f"  {words.command('watch', out, '--route', f'r{number}')}", "cyan")


def main(args: argparse.Namespace) -> int:
    target = naming.target(args)
    out = args.out or Path("campaigns", f"recorded-{target.name.replace('/', '-')}")
    _require_writable(out)
    try:
        contents = corpus.read_or_begin(out, target.name)
    except UserError as error:
        raise UserError(f"{error}\nIt was left as it is. To record, name another --out.") from None
    target = _with_saves_of(contents, target, out)
    route = _route_to_play(args, target, contents.recorded)
    if why := corpus.overflow([*contents.recorded, route]):
        raise UserError(f"{out} is full: {why}. Name another --out.")

    with open_scratch() as scratch, contextlib.ExitStack() as stack:
        game = prepare(target, BuildOrder(), scratch.root, scratch, say)
        if window := open_window() if game.can("pixels") else None:
            stack.callback(window.close)
            say("Play in the window. To stop, close it or press Ctrl+C here.")
        keyboard = stack.enter_context(open_keyboard())
        if game.can("pixels") and keyboard.is_terminal and not window:
            raise UserError(f"{target.name} is played in a window. Run this on a desktop.")
        is_painted = console.is_terminal and not window
        recorder = Recorder(
            keyboard, stack.enter_context(open_painter()) if is_painted else None, window
        )
        try:
            ending = _play(Launcher(scratch), Setup(game, route.seed, route.cheat), recorder)
        finally:  # Before anything is printed, since the terminal may be gone.
            with uninterrupted():
                route = replace(route, steps=recorder.steps)
                number = _keep(out, target, route) if recorder.has_input else 0

    print_picture(recorder.picture)
    if ending:
        say(ending, "yellow")
    if not number:
        raise UserError("no key was pressed, so nothing was recorded. Play, or pipe some keys in.")
    steps = plural(len(route.steps), "step")
    say(f"Recorded {steps} with seed {route.seed}, as r{number} in {out / corpus.NAME}.", "bold")
    _say_next(args, out, number)
    return 0
