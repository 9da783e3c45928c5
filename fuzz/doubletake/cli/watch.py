"""Plays the route that got furthest in a campaign, or any other route of a corpus.

A game with a window is played in one, and any other in this terminal. Without a terminal, the last
screen is printed. To watch a failure, use `repro --watch`.

examples:
  watch campaigns/2026-01-31-220000
  watch night --list
  watch night --route 3 --from 2000 --speed 4
  watch played --route r1
"""

import argparse
from pathlib import Path

from ..campaign import inheritance
from ..drivers.launcher import Launcher
from ..runs.prepare import BuildOrder, prepare
from ..store import corpus
from ..store.corpus_routes import NamedRoute, routes_in
from ..support.console import say
from ..support.errors import UserError
from ..support.scratch import open_scratch
from ..support.text import plural
from . import naming
from .viewers import route as viewer
from .viewers.browser import FASTEST, SLOWEST


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the --out of a campaign or of `record`")
    add("--list", action="store_true", help="list the routes, the furthest first")
    add("--route", metavar="ID", help="play this one from the list (default: the first)")
    add("--from", dest="start", type=int, default=0, metavar="STEP", help="skip to this step")
    add("--speed", type=float, default=1.0, metavar="X", help="play this many times as fast")
    add("--target", type=Path, metavar="FILE", help="the target file, if it has moved")
    naming.accept_saves(parser)
    naming.accept_program(parser)


def _describe(own: NamedRoute) -> str:
    cheat = ", with the cheat" if own.route.cheat else ""
    return f"{own.name} ({plural(len(own.route.steps), 'step')}, seed {own.route.seed}{cheat})"


def main(args: argparse.Namespace) -> int:
    if not SLOWEST <= args.speed <= FASTEST:
        raise UserError(f"--speed must be from {SLOWEST} to {FASTEST}.")
    contents = inheritance.load(args.folder)
    target = naming.target_of_corpus(args, contents, args.folder)
    with open_scratch() as scratch:
        game = prepare(target, BuildOrder(), scratch.root, scratch, say)
        with corpus.reading(args.folder):
            routes = routes_in(contents, game)
        if not routes:
            raise UserError(
                f"{args.folder} holds no route that {target.name} can take. Run a longer campaign, "
                "or play one with `doubletake record`."
            )
        if args.list:
            for name, own in routes.items():
                say(f"{name:>4}  {_describe(own)}")
            return 0
        name = args.route or next(iter(routes))
        if not (chosen := routes.get(name)):
            raise UserError(f"{args.folder} has no route '{name}'. --list shows those that it has.")
        if not 0 <= args.start <= (last := len(chosen.route.steps)):
            raise UserError(f"--from must be from 0 to {last}, the route's last step.")
        say(f"Route {name}: {_describe(chosen)}", "bold")
        viewer.show(Launcher(scratch), game, chosen.route, f"route {name}", args.start, args.speed)
    return 0
