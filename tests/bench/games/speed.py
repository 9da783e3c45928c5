"""Steps a second in NetHack, under the host and by the usual way, and whose the CPU time is."""

import contextlib
import time
from collections import Counter
from random import Random
from typing import Callable

from doubletake.drivers.connect import open_session
from doubletake.drivers.connection import Stopped
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.session import Session
from doubletake.drivers.setup import Setup
from doubletake.model.game import Game
from doubletake.model.step import press, presses
from doubletake.support.cores import on_one_core
from doubletake.support.scratch import open_scratch

from ..bench import Bench
from . import bare, shares
from .terminal import installed, watched

OPENING = ("B", "O", "T", "Enter", "Y", "Y", "Space", "Space", "Esc")
WALK = (*"HJKLYUBN" * 2, "S", "Esc", "Space")
KEYS = 500  # For each game. Few characters die that soon.
SCRIPT = 50


def _walk(seed: int) -> list[str]:
    return Random(seed).choices(WALK, k=KEYS)


def _usual(games: int) -> float:
    seconds = 0.0
    for seed in range(games):
        with bare.started("nethack") as game:
            for key in OPENING:
                game.press(key, 0.2)
            began = time.perf_counter()
            for key in _walk(seed):
                game.press(key)
            seconds += time.perf_counter() - began
    return games * KEYS / seconds


def _screens(session: Session, keys: list[str]) -> None:
    for key in keys:
        session.take(press(key))


def _scripts(session: Session, keys: list[str]) -> None:
    for start in range(0, len(keys), SCRIPT):
        session.apply(watched(keys[start : start + SCRIPT]))


def _hosted(
    launcher: Launcher, game: Game, seeds: range, play: Callable[[Session, list[str]], None]
) -> tuple[float, float, Counter[str]]:
    """Steps a second, steps a CPU second, and whose that time is."""
    seconds, spent, games = 0.0, Counter[str](), 0
    for seed in seeds:
        with contextlib.closing(open_session(launcher, Setup(game, seed))) as session:
            session.apply(presses(OPENING))
            threads = shares.threads("nethack")
            before, began = shares.cpu_times(threads), time.perf_counter()
            with contextlib.suppress(Stopped):  # A character that dies is left out.
                play(session, _walk(seed))
                taken, after = time.perf_counter() - began, shares.cpu_times(threads)
                session.checkpoint()
                seconds, spent, games = seconds + taken, spent + (after - before), games + 1
    return games * KEYS / seconds, games * KEYS / spent.total() * 1e9, spent


def measure(bench: Bench) -> None:
    bench.heading("Steps a second in NetHack, walking at random")
    usual, seeds = _usual(bench.size(2, 1)), range(bench.size(20, 2))
    with open_scratch() as scratch, on_one_core():
        game, launcher = installed("nethack", scratch), Launcher(scratch)
        whole = _hosted(launcher, game, seeds, _screens)[0]
        scripted, rate, spent = _hosted(launcher, game, seeds, _scripts)
    quiet = f"waiting for {bare.QUIET_SECONDS * 1000:g} ms of quiet"
    bench.figure("pexpect and pyte", usual, ",.0f", quiet)
    bench.figure("the host, a whole screen a key", whole, ",.0f", f"{whole / usual:.0f} times that")
    bench.figure("the host, a checkpoint a step", scripted, ",.0f", "as campaigns play")
    bench.at_least("a checkpoint a step / pexpect and pyte", scripted / usual, 10, ".0f")
    bench.at_least("steps a CPU second", rate, 5000, ",.0f")
    shares.report(bench, spent)
