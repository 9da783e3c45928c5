"""Steps a second: of the verifier, and of whole campaigns."""

import json
import statistics
import subprocess
import time

from doubletake.drivers.launcher import Launcher
from doubletake.model.case import BATCH_SIZE, make_case
from doubletake.model.game import Game
from doubletake.model.target import MAIN
from doubletake.support.scratch import Scratch
from doubletake.runs import first_run

from ..bench import Bench
from ..common import RUN, comedown

CAMPAIGNS = {
    "campaign": "--bot classic --check replay --jobs 1",
    "default checks": "--bot classic --jobs 1",
    "default checks, --jobs 2": "--bot classic --jobs 2",
    "default checks and bots": "--jobs 1",
}


def _limit(game: Game, scratch: Scratch, steps: int) -> float:
    """`comedown --verify` on long recordings of the classic bot, so that no start-up counts."""
    cases = [make_case(game.target, 1, number, "classic", steps) for number in (0, 1, 2)]
    records = first_run.play(Launcher(scratch), game, cases, look_every=1 << 20)
    files = [record.first.recording for record in records if record.first.recording]
    began = time.perf_counter()
    command = game.target.expand(game.target.builds[MAIN].replay, files)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return sum(len(record.trial.steps) for record in records) / (time.perf_counter() - began)


def steps_a_second(flags: list[str], cases: int, scratch: Scratch) -> float:
    """As summary.json tells it: all of playing, checking and keeping results, but no building."""
    out = scratch.new_path()
    command = [*RUN, "--seed", "1", "--cases", str(cases), "--out", str(out), *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    summary = json.loads((out / "summary.json").read_text())
    return float(summary["steps"] / summary["seconds"])


def measure(bench: Bench) -> None:
    rounds, cases = bench.size(3, 1), bench.size(512, 1)
    bench.heading(f"Steps a second (median of {rounds} rounds; campaigns of {cases:,} cases)")
    samples: dict[str, list[float]] = {name: [] for name in ("limit", *CAMPAIGNS)}
    with comedown() as (game, scratch):
        # The subjects take turns, so that a machine whose speed drifts treats all alike.
        for _ in range(rounds):
            with scratch.room() as room:
                samples["limit"].append(_limit(game, room, bench.size(20_000, 50)))
                for name, flags in CAMPAIGNS.items():
                    samples[name].append(steps_a_second(flags.split(), cases, room))
    rates = {name: statistics.median(seen) for name, seen in samples.items()}
    for name, rate in rates.items():
        bench.figure(name, rate, ",.0f")
    bench.at_least("campaign / limit", rates["campaign"] / rates["limit"], 0.3, ".0%")
    bench.at_least("default checks / limit", rates["default checks"] / rates["limit"], 0.15, ".0%")
    speed_up = rates["default checks, --jobs 2"] / rates["default checks"]
    bench.figure("speed-up of --jobs 2", speed_up, ".2f", f"batches of {BATCH_SIZE} cases")
