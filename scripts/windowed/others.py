"""Debian's games with no target file. Each leaves a sheet of frames, to see what was played."""

import os
from pathlib import Path

from benchmarks import figure, goal, heading
from PIL import Image

import doubletake
from doubletake.diagnosis import footage
from doubletake.diagnosis.pictures import image_of
from doubletake.drivers import sniffing
from doubletake.model.case import REAL_TIME, make_case
from doubletake.model.ticks import count_ticks
from doubletake.reports.words import headline
from doubletake.store import failure_folder
from doubletake.support.scratch import open_scratch
from doubletake.trials import first_run
from doubletake.trials.judge import Judge
from doubletake.trials.prepare import Order, prepare

GAMES = ("funnyboat", "mrrescue", "sopwith", "lbreakouthd")  # pygame, LÖVE, C and C++
CASES, STEPS = 2, 300
FRAMES, THUMBNAIL = 6, (240, 180)


def _sheet(name: str, path: Path) -> int:
    """Of the campaign's first case. Returns its ticks."""
    with open_scratch() as scratch:
        target = sniffing.target_for([name], Path())
        game = prepare(target, Order(), scratch.root, scratch, lambda _: None)
        with Judge(game, scratch).launcher() as launcher:
            (record,) = first_run.play(
                launcher, game, [make_case(target, 1, 0, REAL_TIME, STEPS)], 1
            )
            last = count_ticks(record.trial.steps)
            ticks = [last * n // FRAMES for n in range(1, FRAMES + 1)]
            frames, _ = footage.of_run(game, launcher, record.trial, "a", ticks, image_of)
    sheet = Image.new("RGB", (FRAMES * THUMBNAIL[0], THUMBNAIL[1]))
    for n, frame in enumerate(frames.values()):
        sheet.paste(frame.resize(THUMBNAIL), (n * THUMBNAIL[0], 0))
    sheet.save(path)
    return last


def measure(out: Path) -> bool:
    heading(f"Games on SDL2 with no target file ({CASES} cases of {STEPS} steps each)")
    os.environ["PATH"] = f"/usr/bin:{os.environ['PATH']}"  # Debian's pygame needs Debian's Python.
    met = []
    for name in GAMES:
        summary = doubletake.run(CASES, program=[name], turns=STEPS, seed=1, out=out / name, jobs=1)
        played = summary["played"].get("moved", 0)
        met.append(goal(f"{name}: cases played", str(played), "all", played == CASES))
        sheet = out / f"{name}.png"
        figure("  ticks of the first", f"{_sheet(name, sheet):,}", f"see {sheet}")
        for row in summary["failures"]:
            bug = failure_folder.read(out / name / row["path"])
            figure(f"  {bug.id}, cases", str(row["count"]), headline(bug))
    return all(met)
