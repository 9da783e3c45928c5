"""A game of 100,000 turns: whether turns grow dearer, and how large the process gets."""

import contextlib
import re
import statistics
import time
from pathlib import Path
from random import Random

from doubletake.bots.classic import Classic
from doubletake.driving.launcher import Launcher
from doubletake.driving.link import Link
from doubletake.driving.plan import Plan
from doubletake.driving.scratch import Scratch
from doubletake.game import Game
from doubletake.target import MAIN

from . import figure, goal, heading

TURNS = 100_000
STRETCH = 10_000
ROUNDS = 5


def _open(game: Game, scratch: Scratch) -> contextlib.closing[Link]:
    plan = Plan(game, 1, cheat=True)
    link = Link(Launcher(scratch, patience=10), plan, MAIN)
    link.open(plan, 0, None)
    return contextlib.closing(link)


def _stretches(game: Game, scratch: Scratch) -> list[str]:
    """The classic bot's keys, in scripts of STRETCH turns each."""
    bot, scripts, turn = Classic(game, Random(1)), [], 0
    with _open(game, scratch) as link:
        view = link.view(0, 1)
        for end in range(STRETCH, TURNS + 1, STRETCH):
            keys = []
            while turn < end and view:
                keys.append(bot.choose(view))
                reply = link.play(0, [f"{keys[-1]} ?"], 1)
                view, turn = reply["views"][0], reply["checkpoints"][0][1]["turn"]
            assert view, "the bot won the game, so this seed cannot serve"
            scripts.append(" ".join(keys))
    return scripts


def measure(game: Game, scratch: Scratch) -> bool:
    heading(f"A recorded game of {TURNS:,} turns (median of {ROUNDS} rounds)")
    scripts, ratios = _stretches(game, scratch), []
    for _ in range(ROUNDS):
        with scratch.room() as room, _open(game, room) as link:
            seconds = []
            for script in scripts:
                began = time.perf_counter()
                link.play(0, [script])
                seconds.append(time.perf_counter() - began)
            ratios.append(seconds[-1] / seconds[0])
            end = link.op("checkpoint")
            status = Path(f"/proc/{link.process.pid}/status").read_text()
            step_bytes = link.replay.stat().st_size / end["step"]
    ratio, peak = statistics.median(ratios), int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    figure("chunks made", f"{end['chunks']:,}")
    return all(
        [
            goal("last 10,000 / first 10,000", f"{ratio:.2f}", "at most 1.2", ratio <= 1.2),
            goal("peak memory (MB)", f"{peak:.1f}", "under 64", peak < 64),
            goal("replay bytes a step", f"{step_bytes:.0f}", "at most 200", step_bytes <= 200),
        ]
    )
