"""Turns a second: of the verifier, and of whole campaigns."""

import json
import statistics
import subprocess
import time
from functools import partial
from typing import Callable

from doubletake.drivers.launcher import Launcher
from doubletake.model.case import BATCH_SIZE, make_case
from doubletake.model.game import Game
from doubletake.model.target import MAIN
from doubletake.support.scratch import Scratch
from doubletake.trials import first_run

from . import RUN, figure, goal, heading

ROUNDS = 3
CASES = 512


def limit(game: Game, scratch: Scratch) -> float:
    """`comedown --verify` on long recordings of the classic bot, so that no start-up counts."""
    cases = [make_case(game.target, 1, number, "classic", 20_000) for number in (0, 1, 2)]
    records = first_run.play(Launcher(scratch), game, cases, look_every=1 << 20)
    files = [record.first.recording for record in records if record.first.recording]
    began = time.perf_counter()
    command = game.target.expand(game.target.builds[MAIN].replay, files)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return sum(len(record.trial.steps) for record in records) / (time.perf_counter() - began)


def campaign(options: str, game: Game, scratch: Scratch, cases: int = CASES) -> float:
    """As summary.json tells it: all of playing, checking and keeping results, but no building."""
    out = scratch.new_path()
    command = [*RUN, "--seed", "1", "--cases", str(cases)]
    subprocess.run([*command, "--out", out, *options.split()], check=True, capture_output=True)
    summary = json.loads((out / "summary.json").read_text())
    return float(summary["turns"] / summary["seconds"])


def measure(game: Game, scratch: Scratch) -> bool:
    heading(f"Turns a second (median of {ROUNDS} rounds; campaigns of {CASES:,} cases)")
    subjects: dict[str, Callable[[Game, Scratch], float]] = {
        "limit": limit,
        "campaign": partial(campaign, "--bot classic --check replay --jobs 1"),
        "default checks": partial(campaign, "--bot classic --jobs 1"),
        "default checks, --jobs 2": partial(campaign, "--bot classic --jobs 2"),
        "default checks and bots": partial(campaign, "--jobs 1"),
    }
    # In turn, so that a machine whose speed drifts treats all alike.
    rounds = []
    for _ in range(ROUNDS):
        with scratch.room() as room:
            rounds.append({name: rate(game, room) for name, rate in subjects.items()})
    rates = {name: statistics.median(seen[name] for seen in rounds) for name in subjects}
    for name, rate in rates.items():
        figure(name, f"{rate:,.0f}")
    fast, checked = (rates[name] / rates["limit"] for name in ("campaign", "default checks"))
    met = [
        goal("campaign / limit", f"{fast:.0%}", "at least 30%; the ceiling is 50%", fast >= 0.3),
        goal("default checks / limit", f"{checked:.0%}", "at least 15%", checked >= 0.15),
    ]
    speed_up = rates["default checks, --jobs 2"] / rates["default checks"]
    figure("speed-up of --jobs 2", f"{speed_up:.2f}", f"batches of {BATCH_SIZE} cases")
    return all(met)
