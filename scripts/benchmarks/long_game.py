"""A game of 100,000 turns: whether turns grow dearer, and how large the process gets."""

import contextlib
import re
import statistics
import time
from pathlib import Path
from random import Random

from doubletake.bots.classic import Classic
from doubletake.drivers.connection import SocketConnection
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.session import Session, open_session
from doubletake.drivers.setup import Setup
from doubletake.model.game import Game
from doubletake.model.step import LOOK, Step
from doubletake.support.scratch import Scratch

from . import figure, goal, heading

TURNS = 100_000
STRETCH = 10_000
ROUNDS = 5


def _open(game: Game, scratch: Scratch) -> contextlib.closing[Session]:
    session = open_session(Launcher(scratch, patience=10), setup := Setup(game, 1, cheat=True))
    session.begin(setup)
    return contextlib.closing(session)


def _stretches(game: Game, scratch: Scratch) -> list[list[Step]]:
    """The classic bot's steps, in scripts of STRETCH turns each."""
    bot, scripts, turn = Classic(game, Random(1)), [], 0
    with _open(game, scratch) as session:
        seen = session.apply((), radius=1)
        for end in range(STRETCH, TURNS + 1, STRETCH):
            steps = []
            while turn < end and seen.view:
                steps.append(bot.choose(seen))
                seen = session.apply([steps[-1], LOOK], radius=1)
                turn = seen.checkpoints[0]["turn"]
            assert seen.view, "the bot won the game, so this seed cannot serve"
            scripts.append(steps)
    return scripts


def measure(game: Game, scratch: Scratch) -> bool:
    heading(f"A recorded game of {TURNS:,} turns (median of {ROUNDS} rounds)")
    scripts, ratios = _stretches(game, scratch), []
    for _ in range(ROUNDS):
        with scratch.room() as room, _open(game, room) as session:
            seconds = []
            for script in scripts:
                began = time.perf_counter()
                session.apply(script)
                seconds.append(time.perf_counter() - began)
            ratios.append(seconds[-1] / seconds[0])
            end, connection = session.checkpoint(), session.connection
            assert isinstance(connection, SocketConnection)
            status = Path(f"/proc/{connection.process.pid}/status").read_text()
            step_bytes = connection.recording.stat().st_size / end["step"]
    ratio, peak = statistics.median(ratios), int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    figure("chunks made", f"{end['chunks']:,}")
    return all(
        [
            goal("last 10,000 / first 10,000", f"{ratio:.2f}", "at most 1.2", ratio <= 1.2),
            goal("peak memory (MB)", f"{peak:.1f}", "under 64", peak < 64),
            goal("replay bytes a step", f"{step_bytes:.0f}", "at most 200", step_bytes <= 200),
        ]
    )
