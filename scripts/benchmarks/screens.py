"""What whole screens cost: the speed of a user's own bot, and the memory for a plain game."""

import os
import subprocess
from pathlib import Path

from doubletake.model.game import Game
from doubletake.support.scratch import Scratch

from . import RUN, figure, goal, heading, speed

HERE = Path(__file__).parent
KEYS = 1600, 16_000
WIDE_TARGET = f"""play = ["{{python}}", "{HERE / "wide_game.py"}", "{{seed}}"]
compare_screens = true
"""


def _own_bot(game: Game, scratch: Scratch) -> bool:
    heading("A user's own bot, which reads whole screens (turns a second, --jobs 1)")
    text = game.target.text.replace("{root}", str(game.target.root))
    (target := scratch.new_path(".toml")).write_text(f'bot = "{HERE / "walker.py"}:Walker"\n{text}')
    rates = {
        bot: speed.campaign(f"--target {target} --bot {bot} --jobs 1", game, scratch, cases=128)
        for bot in ("classic", "custom")
    }
    for bot, rate in rates.items():
        figure(bot, f"{rate:,.0f}")
    ratio = rates["custom"] / rates["classic"]
    return goal("custom / classic", f"{ratio:.2f}", "at least 0.5", ratio >= 0.5)


def _peak_megabytes(target: Path, keys: int, out: Path) -> float:
    """Of the largest of the campaign's processes."""
    flags = f"--seed 1 --cases 1 --turns {keys} --check replay --jobs 1".split()
    run = subprocess.Popen([*RUN, "--target", target, "--out", out, *flags], stdout=subprocess.PIPE)
    _, status, usage = os.wait4(run.pid, 0)
    assert not status, run.stdout and run.stdout.read()
    return int(usage.ru_maxrss) / 1024


def _memory(scratch: Scratch) -> bool:
    heading("One case of a plain game with a screen of 200x60 (peak MB)")
    (target := scratch.new_path(".toml")).write_text(WIDE_TARGET)
    short, long = (_peak_megabytes(target, keys, scratch.new_path()) for keys in KEYS)
    name = "from {:,} keys to {:,}".format(*KEYS)
    return goal(name, f"{short:.0f} to {long:.0f}", "within 20%", long <= 1.2 * short)


def measure(game: Game, scratch: Scratch) -> bool:
    return all([_own_bot(game, scratch), _memory(scratch)])
