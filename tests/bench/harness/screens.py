"""What whole screens cost: the speed of a user's own bot, and the memory for a plain game."""

import os
import subprocess
from pathlib import Path

from doubletake.model.game import Game
from doubletake.support.scratch import Scratch

from ..bench import Bench
from ..common import RUN, comedown
from .speed import steps_a_second

HERE = Path(__file__).parent
WIDE_TARGET = f"""play = ["{{python}}", "{HERE / "wide_game.py"}", "{{seed}}"]
compare_screens = true
"""


def _own_bot(bench: Bench, game: Game, scratch: Scratch) -> None:
    bench.heading("A user's own bot, which reads whole screens (steps a second, --jobs 1)")
    text = game.target.text.replace("{root}", str(game.target.root))
    (target := scratch.new_path(".toml")).write_text(f'bot = "{HERE / "walker.py"}:Walker"\n{text}')
    rates = {}
    for bot in ("classic", "custom"):
        flags = ["--target", str(target), "--bot", bot, "--jobs", "1"]
        rates[bot] = steps_a_second(flags, bench.size(128, 1), scratch)
        bench.figure(bot, rates[bot], ",.0f")
    bench.at_least("custom / classic", rates["custom"] / rates["classic"], 0.5, ".2f")


def _peak_megabytes(target: Path, steps: int, out: Path) -> float:
    """Of the largest of the campaign's processes."""
    flags = f"--seed 1 --cases 1 --steps {steps} --check replay --jobs 1".split()
    command = [*RUN, "--target", str(target), "--out", str(out), *flags]
    run = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return int(usage.ru_maxrss) / 1024


def _memory(bench: Bench, scratch: Scratch) -> None:
    bench.heading("One case of a plain game with a screen of 200x60 (peak MB)")
    (target := scratch.new_path(".toml")).write_text(WIDE_TARGET)
    peaks = []
    for steps in bench.size((1600, 16_000), (5, 10)):
        peaks.append(_peak_megabytes(target, steps, scratch.new_path()))
        bench.figure(f"{steps:,} steps", peaks[-1], ".0f")
    bench.at_most("the long case / the short one", peaks[1] / peaks[0], 1.2, ".2f")


def measure(bench: Bench) -> None:
    with comedown() as (game, scratch):
        _own_bot(bench, game, scratch)
        _memory(bench, scratch)
