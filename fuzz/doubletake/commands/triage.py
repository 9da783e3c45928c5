"""Finds out why a player's replay desyncs: presses its noted keys again, at their pace, then
tries every variation. Writes a failure folder, or lists what it ruled out.

Exits with 0 if the replay verifies, and with 1 if it does not, explained or not.

example:
  triage ~/.local/state/comedown/replays/last.replay
"""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Iterator

from .. import checks, failure_folder, notes, target_file
from ..campaign import out_folder
from ..checks import CHECKS, REPLAY
from ..checks.base import Subject
from ..checks.cross_build import CrossBuild, in_build, other_builds
from ..checks.timing import Timing
from ..checks.window import Window
from ..compare import step_of
from ..console import say
from ..diagnosis.cause import find_cause
from ..diagnosis.explain import explain
from ..driving import replays
from ..driving.plan import Plan
from ..driving.replays import Verdict
from ..driving.scratch import open_scratch
from ..errors import UserError
from ..game import Game
from ..lab import Lab
from ..prepare import Order, load_target, prepare
from ..reports.terminal import print_bug
from ..text import last_lines, plural
from ..trial import Setting, Trial
from . import TARGET_HELP

FRAME_MS = 16
MAX_FRAMES = 120  # A longer pause is made of longer frames.
MAX_REAL_DELAY_MS = 250
MAX_DELAY_MS = 3_600_000
TRIES = 8
STEPS_PAST_MISMATCH = 8
SHRINK_SECONDS = 20.0


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("replay", type=Path, metavar="REPLAY", help="a recording with noted keys")
    add("--target", type=Path, metavar="FILE", help=TARGET_HELP)
    add("--ref", metavar="GIT_REF", help="build the commit that the player had")
    add("--check", metavar="NAME,...|all", help="the variations to try (default: as for run)")
    add("--out", type=Path, metavar="DIR", help="where failures/ goes (default: campaigns/DATE)")


def _pace(delay_ms: int, game: Game) -> list[int]:
    if not game.can("timing"):
        return [1, max(0, min(delay_ms, MAX_REAL_DELAY_MS))]
    frames = max(1, min(MAX_FRAMES, delay_ms // FRAME_MS))
    return [frames, max(0, min(delay_ms, MAX_DELAY_MS)) // frames]


def _as_played(noted: notes.Notes, last_step: int | None, game: Game) -> Trial:
    pressed = [n for n in noted.notes if last_step is None or n.step <= last_step]
    quit_keys = game.target.keys.quit
    if pressed and quit_keys and pressed[-1].key.split("+")[-1] == quit_keys[-1].split("+")[-1]:
        pressed = pressed[: -len(quit_keys)]
    trial = Trial(noted.seed, noted.cheat, tuple(note.key for note in pressed), replayed=True)
    paces = {n: _pace(note.delay_ms, game) for n, note in enumerate(pressed[1:], 1)}
    trial = trial.with_setting("a", Timing.name, Setting(events=paces))
    if not CHECKS[Window.name].missing(game):
        sizes = [list(note.screen) for note in pressed if note.screen]
        options: dict[str, object] = {"size": sizes[-1]} if sizes else {}
        options["draw"] = True
        trial = trial.with_setting("a", Window.name, Setting(options))
    return trial


def _variations(played: Trial, game: Game, name: str) -> Iterator[Trial]:
    if name == REPLAY:
        yield played
    elif name == CrossBuild.name:
        for build in other_builds(game):
            if game.target.builds[build].replay:
                yield replace(played, b={name: in_build(build)})
    else:
        subject = Subject(game, played.seed, played.keys, tuple(range(len(played.keys) + 1)), ())
        for attempt in range(TRIES):
            setting = CHECKS[name].vary(subject, Random(attempt))
            yield replace(played, b={**played.a, name: setting}, replayed=False)


def _verify(lab: Lab, path: Path, noted: notes.Notes) -> Verdict:
    plan = Plan(lab.game, noted.seed, noted.cheat, tuple(note.key for note in noted.notes))
    with lab.launcher() as launcher:
        verdict = replays.verify(launcher, plan, path.resolve())
    if verdict.status in ("unreadable", "incompatible"):
        why = verdict.details.get("error") or last_lines(verdict.log, 4)
        raise UserError(f"the game finds the replay {verdict.status}: {why}")
    return verdict


def _search(args: argparse.Namespace, lab: Lab, played: Trial) -> bool:
    selection = checks.select(lab.game, checks.parse(args.check))
    for name in dict.fromkeys((REPLAY, *selection.enabled)):
        trials = list(_variations(played, lab.game, name))
        for trial in trials:
            failure = lab.judge(trial)
            if failure and (cause := find_cause(lab, trial, failure, (), selection.enabled)):
                origin = failure_folder.origin_of(
                    lab.game, load_target(args.target), not args.target
                )
                found = explain(lab, cause, trial, cause.blame((name,)), origin, SHRINK_SECONDS)
                found.files["player.replay"] = args.replay.read_bytes()
                with out_folder.claim(args.out, resume=False) as out:
                    folder = out / "failures" / cause.id
                    failure_folder.write(folder, found, lab.game)
                print_bug(found.bug, str(folder))
                return True
        tried = (
            "the player's keys, pace and screen" if name == REPLAY else plural(len(trials), "run")
        )
        say(f"Ruled out {name}: {tried}, with no difference.")
    for name, reason in selection.skipped.items():
        say(f"Not tried: {name} ({reason})", "dim")
    return False


def main(args: argparse.Namespace) -> int:
    args.target = args.target or target_file.local()
    noted, target = notes.read(args.replay), load_target(args.target)
    order = Order(args.ref, None, checks.builds_for(target, checks.parse(args.check)))
    with open_scratch(in_memory=not args.ref) as scratch:
        lab = Lab(prepare(target, order, scratch.root / "trees", scratch, say), scratch)
        verdict = _verify(lab, args.replay, noted)
        if verdict.status == "ok":
            say(f"{args.replay} verifies with this build: there is nothing to explain.")
            return 0
        step = step_of(verdict.details.get("mismatch"))
        trouble = verdict.stop.summary if verdict.stop else "desyncs"
        say(f"{args.replay}: {trouble}" + ("." if step is None else f" at step {step}."))
        if not noted.notes:
            raise UserError("it notes no keys to press again. Record with --checkpoints full.")
        if noted.unexplained_step and (step is None or noted.unexplained_step <= step):
            say(f"No key led to step {noted.unexplained_step}, so from there this game may differ.")
        played = _as_played(noted, None if step is None else step + STEPS_PAST_MISMATCH, lab.game)
        if not _search(args, lab, played):
            say("No cause found. The player's build may differ: try --ref and --check all.", "bold")
    return 1
