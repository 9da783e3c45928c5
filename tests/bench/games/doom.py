"""Chocolate Doom against its own demos, with a cheat as the control, and against -timedemo."""

import os
import re
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any
from unittest import mock

import doubletake
from doubletake.model.case import REAL_TIME, make_case
from doubletake.model.game import Game
from doubletake.model.target import MAIN
from doubletake.store import failure_folder
from doubletake.support.cores import on_one_core
from doubletake.support.scratch import open_scratch
from doubletake.targets import inventory, target_file
from doubletake.runs import compare, first_run
from doubletake.runs.judge import Judge
from doubletake.runs.ending import conclude

from ..bench import Bench
from ..common import DOOM, cpu_seconds, prepared
from . import shares

CHEAT = "I D K F A"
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


def _shares(bench: Bench, judge: Judge, cases: int, steps: int) -> None:
    """Of the bot's play, from the start of the game's process to its quit keys."""
    spent: Counter[str] = Counter()

    def count_and_conclude(seats: Any) -> None:
        spent.update(shares.cpu_times(shares.threads("doom")))
        conclude(seats)

    for number in range(cases):
        case = make_case(judge.game.target, 1, number, REAL_TIME, steps)
        spent.subtract(shares.cpu_times(shares.threads("doom")))
        with judge.launcher() as launcher:
            with mock.patch.object(first_run, "conclude", count_and_conclude):
                first_run.play(launcher, judge.game, [case], 1)
    shares.report(bench, spent)


def _demos(bench: Bench) -> None:
    demos, steps = bench.size(100, 1), bench.size(260, 10)
    races = bench.size(5, 1)  # Of the demos, those that are also timed without the host.
    lengths, alarms, hosted, bare = [], 0, 0.0, 0.0
    with open_scratch() as scratch, on_one_core():
        game = prepared(target_file.load(DOOM), scratch)
        judge = Judge(game, scratch)
        _shares(bench, judge, races, steps)
        for number in range(demos):
            with judge.launcher() as launcher:
                case = make_case(game.target, 1, number, REAL_TIME, steps)
                began = time.perf_counter()
                (record,) = first_run.play(launcher, game, [case], 1)
                seconds, live = time.perf_counter() - began, record.first
                assert live.recording, live.log
                playback = judge.replay(launcher, record.trial, live)
                lengths.append(_tics(playback.log))
                if failure := compare.of_replay(live, playback, record.trial, game):
                    alarms += 1
                    bench.figure(f"demo {number}", "differs", remark=failure.summary)
                if number < races:
                    hosted += lengths[-1] / seconds / races
                    bare += _bare_rate(game, live.recording, bench.folder) / races
    bench.figure("-timedemo, frames a second", bare, ",.0f", "both with the start of the process")
    bench.figure("the bot, with each frame hashed", hosted, ",.0f")
    bench.at_least("the bot / -timedemo", hosted / bare, 0.5, ".2f")
    bench.at_least("the shortest demo, tics", min(lengths), 1000)
    bench.goal("demos that agree", demos - alarms, f"all {demos}", not alarms)


def _cheat(bench: Bench) -> None:
    """A demo does not record a cheat, so a bot that types one must be caught."""
    target, out = bench.folder / "cheat.toml", bench.folder / "cheat"
    target.write_text(DOOM.read_text().replace("# combos", "combos"))
    began = cpu_seconds()
    summary = doubletake.run(
        bench.size(8, 1),
        steps=bench.size(None, 10),
        target=target,
        out=out,
        seed=1,
        check="replay",
        fail_fast=True,
        shrink_seconds=bench.size(None, 0),
        jobs=1,
    )
    bench.figure("the control, seconds of CPU time", cpu_seconds() - began, ".0f")
    keys = ""
    for row in summary["failures"]:
        bug = failure_folder.read(out / row["path"])
        keys = " ".join(span.control for span in sorted(bug.inputs, key=lambda span: span.start))
    bench.goal("the control, shrunk to", keys or "nothing", CHEAT, keys == CHEAT)


def measure(bench: Bench) -> None:
    bench.heading("Chocolate Doom with Freedoom, against its own demos")
    _demos(bench)
    _cheat(bench)
