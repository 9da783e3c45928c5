"""Distinct screens for each second of CPU time: the scout against random keys.

Each player is timed as it plays, and its requests are noted. They are then made again with a look
at the whole screen after every step, so that the count owes nothing to the hash that the scout
steers by.
"""

import contextlib
import re
from pathlib import Path
from random import Random
from typing import Any, Callable, Iterator

import psutil

from doubletake.bots.repertoire import KEYS
from doubletake.drivers.connect import open_session
from doubletake.drivers.connection import Connection, Stopped
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.setup import Setup
from doubletake.model.case import SCOUT, USUAL_STEPS, Case
from doubletake.model.game import Game
from doubletake.model.screen import Screen
from doubletake.model.script import parse
from doubletake.model.step import LOOK
from doubletake.support.cores import on_one_core
from doubletake.support.scratch import Scratch, open_scratch
from doubletake.runs.scouting import STEPS_FOR_EACH, scout_for

from ..bench import Bench
from ..common import cpu_seconds
from .terminal import installed, watched

SCRIPT = 100
# Random control keys end most games within a few hundred steps, so they are also tried without.
TAME_KEYS = [key for key in KEYS if not key.startswith("Ctrl+")]
_DIGITS = re.compile(r"\d+")
_ANSWER = re.compile(r"(?<=[a-z]\?) .*")  # Each letter of a name would count as a screen.

Player = Callable[[Launcher, Game, int, int], object]  # The numbers are a seed and a case's keys.


def _sandboxed_seconds() -> float:
    """The CPU time of all under the hosts. No parent collects it once their sandboxes are gone."""
    seconds = 0.0
    for host in psutil.Process().children():
        for process in host.children(recursive=True):
            with contextlib.suppress(OSError, psutil.Error):
                own = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9
                seconds += own + sum(process.cpu_times()[2:4])
    return seconds


class _Noting(Launcher):
    """Keeps each process's requests, and adds up the CPU time of those that have ended."""

    def __init__(self, scratch: Scratch) -> None:
        super().__init__(scratch)
        self.processes: list[tuple[Setup, list[dict[str, Any]]]] = []
        self._before, self._sandboxed = cpu_seconds(), 0.0

    @property
    def seconds(self) -> float:
        return cpu_seconds() - self._before + self._sandboxed

    def connect(self, setup: Setup) -> Connection:
        connection, requests = super().connect(setup), list[dict[str, Any]]()
        self.processes.append((setup, requests))
        ask, close = connection.ask, connection.close

        def noting_ask(request: dict[str, Any], grace: float = 0.0) -> Any:
            requests.append(request)
            return ask(request, grace)

        def counting_close() -> str:
            self._sandboxed += 0 if connection.gone else _sandboxed_seconds()
            return close()

        vars(connection).update(ask=noting_ask, close=counting_close)
        return connection


def _scout(launcher: Launcher, game: Game, seed: int, length: int) -> None:
    scout_for(launcher, game, Case(1, seed, SCOUT, seed, False, length))


def _random(keys: list[str]) -> Player:
    def play(launcher: Launcher, game: Game, seed: int, length: int) -> None:
        rng = Random(seed)
        with contextlib.closing(open_session(launcher, Setup(game, seed))) as session:
            with contextlib.suppress(Stopped):
                for _ in range(STEPS_FOR_EACH * length // SCRIPT):
                    session.apply(watched(rng.choices(keys, k=SCRIPT)))

    return play


def _screens(launcher: Launcher, noted: _Noting) -> Iterator[Screen]:
    """Each that differs at all from those before."""
    digests = set()
    for setup, requests in noted.processes:
        with contextlib.closing(open_session(launcher, setup)) as session:
            with contextlib.suppress(Stopped):
                for request in requests:
                    if request["op"] in ("snapshot", "restore"):
                        session.connection.ask(request)
                    for step in parse("".join(request.get("keys", ())).replace("?", "")):
                        text = session.apply([step, LOOK]).checkpoints[0]["digest"]["text"]
                        if text not in digests and (screen := session.look()):
                            digests.add(text)
                            yield screen


def _rates(bench: Bench, player: Player, game: Game, scratch: Scratch) -> tuple[float, float]:
    """With typed answers masked, and without. Both games keep their messages in the top row."""
    noting, seed = _Noting(scratch), 0
    while (seconds := noting.seconds) < bench.size(2.0, 0.05):
        seed += 1
        player(noting, game, seed, bench.size(USUAL_STEPS, SCRIPT))
    screens = _screens(Launcher(scratch), noting)
    texts = {_DIGITS.sub("0", "\n".join(screen.rows()[1:])) for screen in screens}
    return len({_ANSWER.sub("", text) for text in texts}) / seconds, len(texts) / seconds


def measure(bench: Bench) -> None:
    bench.heading("Distinct screens a CPU second, with digits and messages masked")
    players = {"random keys": _random([*KEYS]), "without Ctrl": _random(TAME_KEYS), "scout": _scout}
    with open_scratch() as scratch, on_one_core():
        for name in bench.size(("nethack", "angband"), ("nethack",)):
            game, rates = installed(name, scratch), {}
            for label, player in players.items():
                rates[label], with_answers = _rates(bench, player, game, scratch)
                remark = f"{with_answers:,.0f} with typed answers"
                bench.figure(f"{name}: {label}", rates[label], ",.0f", remark)
            ratio = rates.pop("scout") / max(rates.values())
            bench.at_least(f"{name}: scout / the better random keys", ratio, 2, ".1f")
