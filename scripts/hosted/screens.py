"""Distinct screens for each second of CPU time: the scout against random keys.

Each player is timed as it plays, and its requests are noted. They are then made again with a look
at the whole screen after every step, so that the count owes nothing to the hash that the scout
steers by.
"""

import contextlib
import os
import re
from pathlib import Path
from random import Random
from typing import Any, Callable, Iterator

import psutil
from benchmarks import figure, goal, heading

from doubletake.bots.repertoire import KEYS
from doubletake.drivers.connection import Connection, Stopped
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.session import open_session
from doubletake.drivers.setup import Setup
from doubletake.model.case import SCOUT, USUAL_KEYS, Case
from doubletake.model.game import Game
from doubletake.model.screen import Screen
from doubletake.model.script import parse
from doubletake.model.step import LOOK
from doubletake.support.cores import on_one_core
from doubletake.support.scratch import Scratch, open_scratch
from doubletake.trials.scouting import STEPS_FOR_EACH, scout_for

from . import installed, watched

CPU_SECONDS = 2.0
SCRIPT = 100
# Random control keys end most games within a few hundred steps, so they are also tried without.
TAME_KEYS = [key for key in KEYS if not key.startswith("Ctrl+")]
_DIGITS = re.compile(r"\d+")
_ANSWER = re.compile(r"(?<=[a-z]\?) .*")  # Each letter of a name would count as a screen.

Player = Callable[[Launcher, Game, int], object]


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
        self._before, self._sandboxed = self._own_seconds(), 0.0

    @staticmethod
    def _own_seconds() -> float:
        return sum(os.times()[:4])

    @property
    def seconds(self) -> float:
        return self._own_seconds() - self._before + self._sandboxed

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


def _scout(launcher: Launcher, game: Game, seed: int) -> None:
    scout_for(launcher, game, Case(1, seed, SCOUT, seed, False, USUAL_KEYS))


def _random(keys: list[str]) -> Player:
    def play(launcher: Launcher, game: Game, seed: int) -> None:
        rng = Random(seed)
        with contextlib.closing(open_session(launcher, Setup(game, seed))) as session:
            with contextlib.suppress(Stopped):
                for _ in range(STEPS_FOR_EACH * USUAL_KEYS // SCRIPT):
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


def _rates(player: Player, game: Game, scratch: Scratch) -> tuple[float, float]:
    """With typed answers masked, and without. Both games keep their messages in the top row."""
    noting, seed = _Noting(scratch), 0
    while (seconds := noting.seconds) < CPU_SECONDS:
        player(noting, game, seed := seed + 1)
    screens = _screens(Launcher(scratch), noting)
    texts = {_DIGITS.sub("0", "\n".join(screen.rows()[1:])) for screen in screens}
    return len({_ANSWER.sub("", text) for text in texts}) / seconds, len(texts) / seconds


def measure(out: Path) -> bool:
    heading("Distinct screens a CPU second, with digits and messages masked")
    players = {"random keys": _random([*KEYS]), "without Ctrl": _random(TAME_KEYS), "scout": _scout}
    met = []
    with open_scratch() as scratch, on_one_core():
        for name in ("nethack", "angband"):
            game = installed(name, scratch)
            rates = {label: _rates(player, game, scratch) for label, player in players.items()}
            for label, (rate, with_answers) in rates.items():
                figure(
                    f"{name}: {label}", f"{rate:,.0f}", f"{with_answers:,.0f} with typed answers"
                )
            ratio = rates.pop("scout")[0] / max(rate for rate, _ in rates.values())
            met.append(
                goal("  scout / the better of those", f"{ratio:.1f}", "at least 2", ratio >= 2)
            )
    return all(met)
