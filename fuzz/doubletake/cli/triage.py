"""Finds out why a player's replay desyncs: presses its noted keys again, at their pace, then
tries every variation. Writes a failure folder, or lists what it ruled out.

Exits with 0 if the replay verifies, and with 1 if it does not, explained or not.

The demo of an unmodified SDL2 game is played back under each variation instead. If one of them
changes the playback, it writes a failure folder and exits with 1.

example:
  triage ~/.local/state/comedown/replays/last.replay
"""

import argparse
from dataclasses import replace
from pathlib import Path

from .. import checks
from ..checks import CHECKS
from ..checks.played_case import PlayedCase
from ..diagnosis.diagnose import Filing, explain, find_cause, report_error
from ..diagnosis.drafting import draft
from ..drivers import replays
from ..drivers.setup import Setup
from ..model.bug import Explanation
from ..model.cause import Cause, Symptom
from ..model.capture import IDLE_TICKS
from ..model.game import Game
from ..model.identity import bug_id
from ..model.observation import number_in
from ..model.step import Hold, presses
from ..model.target import Target
from ..model.trial import Demo, Trial
from ..reports.terminal import print_bug
from ..store import failure_folder, notes, out_folder
from ..support.console import say
from ..support.errors import UserError
from ..support.scratch import open_scratch
from ..support.text import last_lines, plural
from ..targets import inventory, target_file
from ..runs.judge import Judge
from ..runs.prepare import BuildOrder, prepare
from . import TARGET_HELP

# These were chosen by judgement.
STEPS_PAST_MISMATCH = 8
SHRINK_SECONDS = 20.0
LONGEST_DEMO = 100_000  # Frames: about half an hour.

ONE_SECOND = Hold((), 60)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("replay", type=Path, metavar="REPLAY", help="a recording with noted keys, or a demo")
    add("--target", type=Path, metavar="FILE", help=TARGET_HELP)
    add("--ref", metavar="GIT_REF", help="build the commit that the player had")
    add("--check", metavar="NAME,...|all", help="the variations to try (default: as for run)")
    add("--out", type=Path, metavar="DIR", help="where failures/ goes (default: campaigns/DATE)")


def _as_played(noted: notes.Notes, last_step: int | None, game: Game) -> Trial:
    pressed = [n for n in noted.notes if last_step is None or n.step <= last_step]
    quit_keys = game.target.keys.quit
    if pressed and quit_keys and pressed[-1].key.split("+")[-1] == quit_keys[-1].split("+")[-1]:
        pressed = pressed[: -len(quit_keys)]
    variation = checks.recreating(game, checks.Circumstances(notes=pressed))
    steps = presses(tuple(note.key for note in pressed))
    return Trial(noted.seed, noted.cheat, steps, variation, replayed=True)


def _trial_from_notes(judge: Judge, path: Path) -> Trial | None:
    """Returns a trial that presses the replay's noted keys again, or None if it verifies."""
    noted = notes.read(path)
    setup = Setup(judge.game, noted.seed, noted.cheat)
    with judge.launcher() as launcher:
        playback = replays.verify(launcher, setup, path.resolve(), len(noted.notes))
    if playback.status in ("unreadable", "incompatible"):
        why = playback.details.get("error") or last_lines(playback.log, 4)
        raise UserError(f"the game finds the replay {playback.status}: {why}")
    if playback.status == "ok":
        say(f"{path} verifies with this build: there is nothing to explain.")
        return None
    step = number_in(playback.details.get("mismatch"), "step")
    trouble = playback.stop.summary if playback.stop else "desyncs"
    say(f"{path}: {trouble}" + ("." if step is None else f" at step {step}."))
    if not noted.notes:
        raise UserError("it notes no keys to press again. Record with --checkpoints full.")
    if noted.unexplained_step and (step is None or noted.unexplained_step <= step):
        say(f"No key led to step {noted.unexplained_step}, so from there this game may differ.")
    return _as_played(noted, None if step is None else step + STEPS_PAST_MISMATCH, judge.game)


def _trial_from_demo(judge: Judge, path: Path) -> Trial:
    """Returns a trial that plays the whole demo back twice.

    A demo notes no keys and holds no checkpoints. But a variation that changes its playback would
    also make that differ from the game that the player saw.
    """
    target, seed = judge.game.target, judge.game.target.fit_seed(1)
    demo = Demo(target.replay_name or path.name, path.read_bytes())
    with judge.launcher() as launcher:
        (file := launcher.new_folder() / demo.name).write_bytes(demo.data)
        plain = replays.verify(launcher, Setup(judge.game, seed), file, LONGEST_DEMO)
    if not plain.captures:
        raise UserError(f"the game shows no frame of {path}.\n{last_lines(plain.log, 4)}")
    say(f"{path} plays for {plural(len(plain.captures), 'tick')}.")
    # Every run idles at its end. If the playback stops, the steps themselves must get that far.
    ticks = len(plain.captures) + 1 if plain.stop else max(1, len(plain.captures) - IDLE_TICKS)
    seconds, rest = divmod(ticks - 1, ONE_SECOND.ticks)
    steps = (*[ONE_SECOND] * seconds, Hold((), rest + 1))
    return Trial(seed, False, steps, replayed=True, demo=demo)


def _search(judge: Judge, played: Trial) -> tuple[Symptom, Cause] | None:
    case = PlayedCase(judge.game, 0, played, tuple(range(len(played.steps) + 1)))
    for name, check in CHECKS.items():
        if name not in judge.checks and check.varies:
            continue
        whole, why = 0, "it does not apply to a playback" if played.demo else ""
        for trial in checks.attempts(check, case):
            if failure := (outcome := judge.outcome(trial)).failure:
                symptom = Symptom(0, trial, failure, (name,), check.varies)
                if isinstance(cause := find_cause(judge, symptom), Cause):
                    return symptom, cause
                why = cause.reason
            else:
                why = outcome.shortfall or outcome.undone.get(name, "")
            whole += not why
        tried = plural(whole, "run") if check.varies else "the player's keys, pace and screen"
        tried = plural(whole, "playback") if played.demo else tried
        say(
            f"Ruled out {name}: {tried}, with no difference."
            if whole
            else f"Not tried: {name} ({why})"
        )
    return None


def _explain(args: argparse.Namespace, judge: Judge, target: Target, played: Trial) -> bool:
    """Whether it found a cause."""
    selection = checks.select(judge.game, checks.parse(args.check))
    origin = failure_folder.origin_of(judge.game, target, not args.target)
    judge = replace(judge, checks=selection.enabled)
    if not (failed := _search(judge, played)):
        for name, reason in selection.skipped.items():
            say(f"Not tried: {name} ({reason})", "dim")
        say("No cause found. The player's build may differ: try --ref and --check all.", "bold")
        return False
    symptom, cause = failed
    name = bug_id(inventory.name_of(judge.game.target), cause.id, cause.detail)
    with out_folder.claim(args.out, resume=False) as out:
        folder = out / out_folder.FAILURES / name

        def keep(found: Explanation) -> None:
            found.files["player.replay"] = args.replay.read_bytes()
            failure_folder.write(folder, found, judge.game)

        keep(draft(judge, symptom, cause, name, origin))
        keep(found := explain(judge, symptom, cause, Filing(name, origin, SHRINK_SECONDS)))
    report_error(found)
    print_bug(found.bug, str(folder))
    return True


def main(args: argparse.Namespace) -> int:
    args.target = args.target or target_file.local()
    target = target_file.load(args.target)
    if not args.replay.is_file():
        raise UserError(f"{args.replay}: no such file. Name one that the game recorded.")
    order = BuildOrder(args.ref, None, checks.builds_for(target, checks.parse(args.check)))
    with open_scratch(in_memory=not args.ref) as scratch:
        judge = Judge(prepare(target, order, scratch.root / "trees", scratch, say), scratch)
        read = _trial_from_demo if judge.game.facts.ticks_are_frames else _trial_from_notes
        if not (played := read(judge, args.replay)):
            return 0
        if not _explain(args, judge, target, played) and played.demo:
            say("Or its recorder missed something, which no playback shows. `run` looks for that.")
            return 0
    return 1
