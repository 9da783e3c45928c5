"""Builds the working tree, and has it play back the recordings that an earlier campaign kept.

Exits with 0 if all play back as they did then, and with 1 if one desyncs, crashes or hangs. Exits
with 2 if the game declares them to be from other rules.

examples:
  verify campaigns/2026-01-31-220000
  verify --target mygame.toml --ref v1.1 tests/recordings
"""

import argparse
from pathlib import Path

from ..checks import make_plan
from ..drivers import replays
from ..model.outcome import Failure, Playback, Transcript
from ..model.recording import Recording, unpack
from ..model.target import MAIN
from ..model.trial import Trial
from ..store import recordings
from ..support.console import say
from ..support.errors import UserError
from ..support.scratch import open_scratch
from ..support.text import plural
from ..targets import own_saves, target_file
from ..runs import canary, compare
from ..runs.judge import Judge
from ..runs.prepare import BuildOrder, prepare
from . import TARGET_HELP, naming


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a folder with recordings/ and recordings.json")
    add("--target", type=Path, metavar="FILE", help=TARGET_HELP)
    add("--ref", metavar="GIT_REF", help="build this commit instead of the working tree")
    naming.accept_saves(parser)


def _play_back(judge: Judge, kept: Recording) -> tuple[Playback, Failure | None]:
    trial = Trial(kept.seed, kept.cheat, (), replayed=True)
    with judge.launcher() as launcher:
        (file := launcher.new_folder() / kept.name).write_bytes(kept.data)
        playback = replays.verify(launcher, make_plan(judge.game, trial, "b"), file, kept.length)
    live = Transcript(captures=unpack(kept.captures), killed=kept.killed)
    return playback, compare.of_replay(live, playback, trial, judge.game)


def main(args: argparse.Namespace) -> int:
    name, kept = recordings.read(args.folder)
    target = own_saves.read(target_file.load(args.target or target_file.local()), args.saves)
    if target.name != name:
        raise UserError(
            f"these recordings are of '{name}', not '{target.name}'. Name its --target."
        )
    if not target.builds[MAIN].replay:
        raise UserError(
            f"{target.path} has no 'replay' command. Add the one that plays these back."
        )
    failed = refused = 0
    with open_scratch(in_memory=not args.ref) as scratch:
        game = prepare(target, BuildOrder(args.ref), scratch.root / "trees", scratch, say)
        judge = canary.with_traits(Judge(game, scratch))
        for file, recording in kept.items():
            playback, failure = _play_back(judge, recording)
            if playback.status == "incompatible":
                refused += 1
            elif failure:
                failed += 1
                turn = "" if failure.turn is None else f" at turn {failure.turn}"
                say(f"{file}: {failure.kind}{turn}: {failure.summary}")
    passed = f"{len(kept) - failed - refused:,} of {plural(len(kept), 'recording')} passed."
    say(passed, "bold red" if failed or refused else "bold green")
    if refused:
        say(f"The game says that its rules have changed since {refused:,} of them were recorded.")
    if failed or refused:
        say("If play was meant to change, keep the recordings of a new campaign instead.")
    return 1 if failed else 2 if refused else 0
