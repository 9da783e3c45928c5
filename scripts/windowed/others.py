"""Debian's games with no target file. Each leaves a sheet of frames, to see what was played."""

import os
from pathlib import Path

from benchmarks import figure, goal, heading
from PIL import Image

from doubletake.campaign import about
from doubletake.campaign.driver import run_campaign
from doubletake.campaign.settings import Options, Settings
from doubletake.diagnosis import footage
from doubletake.drivers import sniffing
from doubletake.drivers.session import Session
from doubletake.model.case import REAL_TIME, make_case
from doubletake.model.ticks import count_ticks
from doubletake.reports.summary import Summary
from doubletake.reports.words import headline
from doubletake.support.scratch import open_scratch
from doubletake.trials import first_run
from doubletake.trials.judge import Judge
from doubletake.trials.prepare import Order, prepare

from . import cpu_seconds

GAMES = ("solarwolf", "mrrescue", "sopwith", "vonsh", "toppler", "starfighter")
CASES, STEPS = 2, 100
FRAMES, THUMBNAIL = 6, (240, 180)


def _sheet(name: str, summary: Summary, path: Path) -> None:
    """Of the campaign's first case, from the end of its opening."""
    with open_scratch() as scratch:
        target = sniffing.target_for([name], Path())
        game = prepare(target, Order(), scratch.root, scratch, lambda _: None)
        game = about.as_begun(game, summary.about)
        case = make_case(target, 1, 0, REAL_TIME, STEPS).after(game.opening)
        with Judge(game, scratch).launcher() as launcher:
            (record,) = first_run.play(launcher, game, [case], 1)
            first, last = map(count_ticks, (case.prefix, record.trial.steps))
            ticks = [first + (last - first) * n // (FRAMES - 1) for n in range(FRAMES)]
            frames, _ = footage.of_run(game, launcher, record.trial, "a", ticks, Session.image)
    sheet = Image.new("RGB", (FRAMES * THUMBNAIL[0], THUMBNAIL[1]))
    for n, frame in enumerate(frames.values()):
        sheet.paste(frame.resize(THUMBNAIL), (n * THUMBNAIL[0], 0))
    sheet.save(path)


def measure(out: Path) -> bool:
    heading(f"Games on SDL2 with no target file ({CASES} cases of {STEPS} steps each)")
    os.environ["PATH"] = f"/usr/bin:{os.environ['PATH']}"  # Debian's pygame needs Debian's Python.
    met = []
    for name in GAMES:
        began, settings = cpu_seconds(), Settings(CASES, seed=1, turns=STEPS, program=name)
        summary = run_campaign(settings, Options(out / name, jobs=1, quiet=True))
        played, status = (summary.played or {}).get("moved", 0), summary.exit_code
        met.append(goal(f"{name}: cases played", str(played), "all", played == CASES))
        met.append(goal("  exit status", str(status), "0", not status))
        figure("  seconds of CPU time", f"{cpu_seconds() - began:.0f}", summary.doubt or "")
        for row in summary.rows:
            figure(f"  {row.bug.id}, cases", str(row.count), headline(row.bug))
        _sheet(name, summary, sheet := out / f"{name}.png")
        figure("  frames", "", str(sheet))
    return all(met)
