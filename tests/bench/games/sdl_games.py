"""Debian's games with no target file. Each leaves a sheet of frames, to see what was played."""

import os
from pathlib import Path

from PIL import Image

from doubletake.campaign import about
from doubletake.campaign.driver import run_campaign
from doubletake.campaign.settings import Options, Settings
from doubletake.diagnosis.inspector import Inspector
from doubletake.drivers import sniffing
from doubletake.drivers.session import Session
from doubletake.model.case import REAL_TIME, make_case
from doubletake.model.ticks import count_ticks
from doubletake.reports.summary import Summary
from doubletake.reports.words import headline
from doubletake.support.scratch import open_scratch
from doubletake.runs import first_run
from doubletake.runs.judge import Judge

from ..bench import Bench
from ..common import cpu_seconds, prepared

GAMES = ("solarwolf", "mrrescue", "sopwith", "vonsh", "toppler", "starfighter")
FRAMES, THUMBNAIL = 6, (240, 180)


def _sheet(name: str, summary: Summary, steps: int, path: Path) -> None:
    """Of the campaign's first case, from the end of its opening."""
    with open_scratch() as scratch:
        target = sniffing.target_for([name], Path())
        game = about.as_begun(prepared(target, scratch), summary.about)
        case = make_case(target, 1, 0, REAL_TIME, steps).after(game.opening)
        with (judge := Judge(game, scratch)).launcher() as launcher:
            (record,) = first_run.play(launcher, game, [case], 1)
            first, last = map(count_ticks, (case.prefix, record.trial.steps))
            ticks = [first + (last - first) * n // (FRAMES - 1) for n in range(FRAMES)]
            frames = Inspector(judge, launcher, record.trial).observe("a", ticks, Session.image)
    sheet = Image.new("RGB", (FRAMES * THUMBNAIL[0], THUMBNAIL[1]))
    for n, frame in enumerate(frames.values()):
        sheet.paste(frame.resize(THUMBNAIL), (n * THUMBNAIL[0], 0))
    sheet.save(path)


def measure(bench: Bench) -> None:
    cases, steps = bench.size(2, 1), bench.size(100, 10)
    bench.heading(f"Games on SDL2 with no target file ({cases} cases of {steps} steps each)")
    os.environ["PATH"] = f"/usr/bin:{os.environ['PATH']}"  # Debian's pygame needs Debian's Python.
    for name in bench.size(GAMES, ("sopwith",)):
        began, settings = cpu_seconds(), Settings(cases, seed=1, steps=steps, program=name)
        summary = run_campaign(settings, Options(bench.folder / name, jobs=1, quiet=True))
        played = (summary.played or {}).get("moved", 0)
        bench.goal(f"{name}: cases played", played, "all", played == cases)
        bench.goal(f"{name}: exit status", summary.exit_code, "0", not summary.exit_code)
        bench.figure(f"{name}: CPU seconds", cpu_seconds() - began, ".0f", summary.doubt or "")
        for row in summary.rows:
            bench.figure(f"{name}: cases with {row.bug.id}", row.count, remark=headline(row.bug))
        sheet = bench.folder / f"{name}.png"
        _sheet(name, summary, steps, sheet)
        bench.figure(f"{name}: frames", str(sheet))
