"""Picks a command, runs it, and turns every error into a message and an exit status."""

import argparse
import importlib
import io
import os
import re
import shlex
import signal
import sqlite3
import sys
import time
import traceback
from typing import Sequence

from ..support.errors import UserError, suggest
from ..support.signals import STOPS
from ..support.text import printable
from ..support.version import __version__

CLEAN_UP_SECONDS = 3  # A second interrupt is ignored for this long. Chosen by judgement.
COMMANDS = {
    "run": "play many games, compare their runs and explain what differs",
    "record": "play the game yourself, so that the search can go on from your route",
    "watch": "play the furthest route of a campaign, or a recording",
    "repro": "rerun kept failures against the working tree",
    "show": "print a failure's diagnosis",
    "report": "write a campaign's reports again, even while it runs",
    "triage": "find out why a player's replay desyncs",
    "verify": "play a campaign's recordings back in a later build",
    "bisect": "name the commit that brought a failure in",
    "fingerprint": "hash saves, overlooking their meaningless labels",
    "init": "write a commented target file",
    "doctor": "test a game against the protocol, and list the checks that it has earned",
}
HELP = """\
usage: {name} [N]                 the same as: run --cases N (default 250)
       {name} run -- PROGRAM      test a terminal or SDL2 game as it is, with no target file
       {name} COMMAND [options]   see {name} COMMAND --help
       {name} --version

Finds and explains crashes, hangs and desyncs in games. Without --target, it tests the game of
./doubletake.toml, or else the bundled game, comedown.

commands:
{commands}

examples:
  {name} run -- nethack
  {name} init && {name} doctor
  {name} run --target mygame.toml --cases 100
  {name} run --ref v1.0-rc1 --against v0.9 --check all --strict --hours 8
  {name} record --out played -- nethack && {name} run --corpus played -- nethack
  {name} repro campaigns/*/failures/a1b2c3

exit status: 0 clean, 1 findings, 2 bad usage, a failed build or no verdict, 130 interrupted

The manual is in {source}/docs.
For a port, install the C library with: sudo make -C {source} install-library"""


def _flags_of(parser: argparse.ArgumentParser) -> list[str]:
    """Lists the flags that --help shows. argparse has no public way to ask for them."""
    shown = (action for action in parser._actions if action.help != argparse.SUPPRESS)
    return [flag for action in shown for flag in action.option_strings if flag.startswith("--")]


def _parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    program = None
    takes_program = parser.get_default("program") is not None  # See `naming.accept_program`.
    if "--" in words and takes_program:
        words, program = words[: words.index("--")], words[words.index("--") + 1 :]
        if not program or not program[0]:
            raise UserError("name the game after --, as in: -- nethack")
    # If an empty `--against "$TAG"` counted as not given, the run would pass with less checked.
    for before, word in zip(["", *words], words):
        if not word or re.fullmatch(r"--[\w-]+=", word):
            flag = word[:-1] or (before if before.startswith("--") else "an argument")
            raise UserError(f"{flag} is empty. Give it a value, or leave it out.")
    args, unknown = parser.parse_known_args(words)
    if misspelt := [word.partition("=")[0] for word in unknown if word.startswith("--")]:
        parser.error(f"unknown option '{misspelt[0]}'. {suggest(misspelt[0], _flags_of(parser))}")
    if unknown:
        hint = f". To test that program, write: -- {shlex.join(unknown)}" if takes_program else ""
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
    if program:
        args.program = program
    return args


def _dispatch(name: str, words: list[str]) -> int:
    if len(words) > 1 and words[0] == "help":
        words = [words[1], "--help"]
    first = words[0] if words else ""
    if first in ("-h", "--help", "help"):
        from ..targets.target_file import bundled_source  # Too slow to import for every command.

        commands = "\n".join(f"  {command:<13}{text}" for command, text in COMMANDS.items())
        print(HELP.format(name=name, commands=commands, source=bundled_source()))
        return 0
    if first == "--version":
        print(f"doubletake {__version__}")
        return 0
    if first.lstrip("-").isdigit():
        words = ["run", "--cases", *words]
    elif not first or first.startswith("-"):
        words = ["run", *words]
    elif first not in COMMANDS:
        raise UserError(f"no command is called '{first}'. {suggest(first, COMMANDS)}")
    module = importlib.import_module(f".{words[0]}", __package__)
    parser = argparse.ArgumentParser(
        f"{name} {words[0]}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # An abbreviation that works today would break with the next flag.
    )
    module.configure(parser)
    return int(module.main(_parse(parser, words[1:])))


def _interrupt(*_: object) -> None:
    deadline = time.monotonic() + CLEAN_UP_SECONDS

    def again(*_: object) -> None:
        # The reports get a moment to be written. After that, the janitor cleans up for us.
        if time.monotonic() > deadline:
            os._exit(130)

    for stop in STOPS:
        signal.signal(stop, again)
    raise KeyboardInterrupt


def main(arguments: Sequence[str] | None = None) -> int:
    name = "fuzz.py" if sys.argv[0].endswith("fuzz.py") else "doubletake"
    if isinstance(sys.stdout, io.TextIOWrapper):  # The locale may lack a game's glyphs.
        sys.stdout.reconfigure(errors="replace")
    signal.signal(signal.SIGINT, _interrupt)
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        signal.signal(signal.SIGHUP, _interrupt)
    try:
        return _dispatch(name, list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except (UserError, sqlite3.Error) as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except Exception as error:
        if os.environ.get("DOUBLETAKE_DEBUG"):
            traceback.print_exc()
        message = f"internal error: {error!r}. Please report it, rerun with DOUBLETAKE_DEBUG=1."
    print(f"{name}: {printable(message)}", file=sys.stderr)
    return 2
