"""Chocolate Doom against its own demos, with a cheat as the control, and against -timedemo."""

import os
import re
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks import figure, goal, heading, shares

import doubletake
from doubletake.model.case import REAL_TIME, make_case
from doubletake.model.game import Game
from doubletake.model.target import MAIN
from doubletake.store import failure_folder
from doubletake.support.cores import on_one_core
from doubletake.support.scratch import open_scratch
from doubletake.targets import inventory, target_file
from doubletake.trials import compare, first_run
from doubletake.trials.judge import Judge
from doubletake.trials.prepare import Order, prepare
from doubletake.trials.run import conclude

from . import ROOT, cpu_seconds

TARGET = ROOT / "examples/doom/doubletake.toml"
DEMOS, STEPS = 100, 260
CHEAT = "I D K F A"
RACES = 5  # Of the demos, those that are also timed without the host.
# As the host has them.
DRIVERS = {
    "SDL_VIDEODRIVER": "offscreen",
    "SDL_AUDIODRIVER": "dummy",
    "SDL_RENDER_DRIVER": "software",
    "SDL_FRAMEBUFFER_ACCELERATION": "0",
}


def _tics(log: str) -> int:
    return int(timed[1]) if (timed := re.search(r"timed (\d+) gametics", log)) else 0


def _bare_rate(game: Game, demo: Path, home: Path) -> float:
    """Frames a second, from the start of its process to the end."""
    program, *words = game.target.expand(game.target.builds[MAIN].replay, [demo])
    command = [str(inventory.which(program, hosted=True)), *words]
    environment = {"PATH": os.defpath, "HOME": str(home), **DRIVERS}
    began = time.perf_counter()
    done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
    return _tics(done.stderr) / (time.perf_counter() - began)


def _shares(judge: Judge) -> bool:
    """Of the bot's play, from the start of the game's process to its quit keys."""
    spent: Counter[str] = Counter()

    def count_and_conclude(seats: Any) -> None:
        spent.update(shares.cpu_times(shares.threads("doom")))
        conclude(seats)

    for number in range(RACES):
        case = make_case(judge.game.target, 1, number, REAL_TIME, STEPS)
        spent.subtract(shares.cpu_times(shares.threads("doom")))
        with judge.launcher() as launcher:
            with mock.patch.object(first_run, "conclude", count_and_conclude):
                first_run.play(launcher, judge.game, [case], 1)
    return shares.report(spent)


def _demos(out: Path) -> list[bool]:
    lengths, alarms, hosted, bare = [], 0, 0.0, 0.0
    with open_scratch() as scratch, on_one_core():
        game = prepare(target_file.load(TARGET), Order(), scratch.root, scratch, lambda _: None)
        judge = Judge(game, scratch)
        is_mostly_the_games = _shares(judge)
        for number in range(DEMOS):
            with judge.launcher() as launcher:
                case, began = (
                    make_case(game.target, 1, number, REAL_TIME, STEPS),
                    time.perf_counter(),
                )
                (record,) = first_run.play(launcher, game, [case], 1)
                seconds, live = time.perf_counter() - began, record.first
                assert live.recording, live.log
                playback = judge.replay(launcher, record.trial, live)
                lengths.append(_tics(playback.log))
                if failure := compare.of_replay(live, playback, record.trial, game.target):
                    alarms += 1
                    figure(f"demo {number}", "", failure.summary)
                if number < RACES:
                    hosted += lengths[-1] / seconds / RACES
                    bare += _bare_rate(game, live.recording, out) / RACES
    figure("-timedemo, frames a second", f"{bare:,.0f}", "both with the start of the process")
    figure("the bot, with each frame hashed", f"{hosted:,.0f}")
    return [
        is_mostly_the_games,
        goal("that / -timedemo", f"{hosted / bare:.2f}", "at least 0.5", hosted >= bare / 2),
        goal("the shortest demo, tics", f"{min(lengths):,}", "1,000 or more", min(lengths) >= 1000),
        goal("demos that agree", f"{DEMOS - alarms} of {DEMOS}", "all", not alarms),
    ]


def _cheat(out: Path) -> bool:
    (target := out / "cheat.toml").write_text(TARGET.read_text().replace("# combos", "combos"))
    began = cpu_seconds()
    summary = doubletake.run(
        8, target=target, out=out / "cheat", seed=1, check="replay", fail_fast=True, jobs=1
    )
    figure("the control, seconds of CPU time", f"{cpu_seconds() - began:.0f}")
    keys = ""
    for row in summary["failures"]:
        bug = failure_folder.read(out / "cheat" / row["path"])
        keys = " ".join(span.control for span in sorted(bug.inputs, key=lambda span: span.start))
    return goal("the control, shrunk to", keys or "nothing", CHEAT, keys == CHEAT)


def measure(out: Path) -> bool:
    heading("Chocolate Doom with Freedoom, against its own demos")
    return all([*_demos(out), _cheat(out)])
