"""Keys a second in NetHack, under the host and by the usual way, and whose the CPU time is."""

import contextlib
import time
from collections import Counter
from pathlib import Path
from random import Random
from typing import Callable

from benchmarks import figure, goal, heading, shares

from doubletake.drivers.connection import Stopped
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.session import Session, open_session
from doubletake.drivers.setup import Setup
from doubletake.model.game import Game
from doubletake.model.step import press, presses
from doubletake.support.cores import on_one_core
from doubletake.support.scratch import open_scratch

from . import bare, installed, watched

OPENING = ("B", "O", "T", "Enter", "Y", "Y", "Space", "Space", "Esc")
WALK = (*"HJKLYUBN" * 2, "S", "Esc", "Space")
GAMES, KEYS = 20, 500  # Few characters die that soon.
BARE_GAMES = 2
SCRIPT = 50


def _walk(seed: int) -> list[str]:
    return Random(seed).choices(WALK, k=KEYS)


def _usual() -> float:
    seconds = 0.0
    for seed in range(BARE_GAMES):
        with bare.started("nethack") as game:
            for key in OPENING:
                game.press(key, 0.2)
            began = time.perf_counter()
            for key in _walk(seed):
                game.press(key)
            seconds += time.perf_counter() - began
    return BARE_GAMES * KEYS / seconds


def _screens(session: Session, keys: list[str]) -> None:
    for key in keys:
        session.take(press(key))


def _scripts(session: Session, keys: list[str]) -> None:
    for start in range(0, len(keys), SCRIPT):
        session.apply(watched(keys[start : start + SCRIPT]))


def _hosted(
    launcher: Launcher, game: Game, play: Callable[[Session, list[str]], None]
) -> tuple[float, float, Counter[str]]:
    """Keys a second, keys a CPU second, and whose that time is."""
    seconds, spent, games = 0.0, Counter[str](), 0
    for seed in range(GAMES):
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


def measure(out: Path) -> bool:
    heading("Keys a second in NetHack, walking at random")
    usual = _usual()
    with open_scratch() as scratch, on_one_core():
        game, launcher = installed("nethack", scratch), Launcher(scratch)
        whole = _hosted(launcher, game, _screens)[0]
        scripted, rate, spent = _hosted(launcher, game, _scripts)
    figure(
        "pexpect and pyte",
        f"{usual:,.0f}",
        f"waiting for {bare.QUIET_SECONDS * 1000:g} ms of quiet",
    )
    figure("the host, a whole screen a key", f"{whole:,.0f}", f"{whole / usual:.0f} times that")
    figure("the host, a checkpoint a key", f"{scripted:,.0f}", "as campaigns play")
    met = [
        goal(
            "that / pexpect and pyte",
            f"{scripted / usual:.0f}",
            "at least 10",
            scripted >= 10 * usual,
        ),
        goal("keys a CPU second", f"{rate:,.0f}", "at least 5,000", rate >= 5000),
    ]
    return all([*met, shares.report(spent)])
