"""A game of 100,000 turns: whether turns grow dearer, and how large the process gets."""

import contextlib
import re
import statistics
import time
from pathlib import Path
from random import Random

from doubletake.bots.classic import Classic
from doubletake.drivers.connect import open_session
from doubletake.drivers.connection import SocketConnection
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.session import Session
from doubletake.drivers.setup import Setup
from doubletake.model.game import Game
from doubletake.model.observation import Observation
from doubletake.model.step import LOOK, Step
from doubletake.support.scratch import Scratch

from ..bench import Bench
from ..common import comedown

STRETCHES = 10


def _open(game: Game, scratch: Scratch) -> contextlib.closing[Session]:
    session = open_session(Launcher(scratch, timeout_scale=10), setup := Setup(game, 1, cheat=True))
    session.begin(setup)
    return contextlib.closing(session)


def _stretches(game: Game, scratch: Scratch, length: int) -> list[list[Step]]:
    """The classic bot's steps, in scripts of `length` turns each."""
    bot, scripts, turn = Classic(game, Random(1)), [], 0
    with _open(game, scratch) as session:
        seen = Observation(session.view(1))
        for end in range(length, STRETCHES * length + 1, length):
            steps = []
            while turn < end and seen.view:
                steps.append(bot.choose(seen))
                seen = session.apply([steps[-1], LOOK], radius=1)
                turn = seen.checkpoints[0]["turn"]
            assert seen.view, "the bot won the game, so this seed cannot serve"
            scripts.append(steps)
    return scripts


def _measure(bench: Bench, game: Game, scratch: Scratch) -> None:
    length, rounds = bench.size(10_000, 20), bench.size(5, 1)
    bench.heading(f"A recorded game of {STRETCHES * length:,} turns (median of {rounds} rounds)")
    scripts, ratios = _stretches(game, scratch, length), []
    for _ in range(rounds):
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
    peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    bench.figure("chunks made", end["chunks"], ",")
    bench.at_most(f"last {length:,} / first {length:,}", statistics.median(ratios), 1.2, ".2f")
    bench.at_most("peak memory (MB)", peak, 64, ".1f")
    bench.at_most("replay bytes a step", step_bytes, 200, ".0f")


def measure(bench: Bench) -> None:
    with comedown() as (game, scratch):
        _measure(bench, game, scratch)
