"""Each game is played with no target file, and each crash or hang is tried without the shim."""

import contextlib

import psutil

import doubletake
from doubletake.model.bug import Bug
from doubletake.model.script import spell_step
from doubletake.reports.words import headline
from doubletake.store import failure_folder

from ..bench import Bench
from . import bare

GAMES = ("nethack", "angband", "hack", "mille", "trek", "tetris-bsd", "worm", "atc")
TRIES = 5  # Without the shim, each is another game.
KEY_SECONDS = 0.05
WATCH_SECONDS = 1.0


def _spins(pid: int) -> bool:
    game = psutil.Process(pid).children(recursive=True)[-1]
    return bool(game.cpu_percent(WATCH_SECONDS) > 20)


def _recurs(name: str, bug: Bug) -> bool:
    with bare.started(name) as game, contextlib.suppress(OSError, IndexError, psutil.Error):
        for step in bug.trial.steps:
            game.press(spell_step(step), KEY_SECONDS)
        if bug.kind == "hang":
            return _spins(game.child.pid)
        game.settle(WATCH_SECONDS)
    # bubblewrap reports a signal as a shell does.
    return bug.kind != "hang" and 128 < (game.child.exitstatus or 0) != 130


def _verdict(name: str, bug: Bug) -> str:
    if bug.kind == "desync" or bug.trial.checks:
        return "confirm it by hand, with MALLOC_PERTURB_"
    confirmed = any(_recurs(name, bug) for _ in range(TRIES))
    return "recurs without the shim" if confirmed else "needs its seed; confirm it by hand"


def measure(bench: Bench) -> None:
    cases, steps = bench.size(48, 1), bench.size(None, 20)
    bench.heading(f"Campaigns with no target file ({cases} cases each)")
    for name in bench.size(GAMES, ("worm",)):
        out = bench.folder / name
        summary = doubletake.run(cases, steps=steps, program=[name], seed=1, out=out)
        played, scouted = summary["played"].get("moved", 0), summary["scouted"]
        bench.goal(f"{name}: cases played", played, "nearly all", played > 0.9 * cases)
        remark = f"in {scouted['keys'] // cases:,} steps; {summary['seconds']:.0f} s in all"
        bench.figure(f"{name}: distinct screens a case", scouted["screens"] // cases, ",", remark)
        for row in summary["failures"]:
            bug = failure_folder.read(out / row["path"])
            remark = f"{headline(bug)}: {_verdict(name, bug)}"
            bench.figure(f"{name}: cases with {bug.id}", row["count"], remark=remark)
