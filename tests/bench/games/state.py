"""What it costs to read 10,000 values after each tick, in each language, beside the tick itself.

Each game moves 2,500 bodies, which have four numbers each, and draws nothing.
"""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

from doubletake.drivers.connect import open_session
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.session import Session
from doubletake.drivers.setup import Setup
from doubletake.model import script
from doubletake.model.step import LOOK, Script
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file

from ..bench import Bench
from ..common import prepared
from . import shares

IN_C = """
#include <stdio.h>
struct { double x, y, dx, dy; } bodies[2500];
int main(void) {
    for (int i = 0; i < 2500; i++)
        bodies[i].dx = i, bodies[i].dy = 0.5;
    while (getchar() != EOF)
        for (int i = 0; i < 2500; i++)
            bodies[i].x += bodies[i].dx, bodies[i].y += bodies[i].dy;
}
"""
IN_PYTHON = """
class Body:
    def __init__(self, dx):
        self.x, self.y, self.dx, self.dy = 0.0, 0.0, dx, 0.5
bodies = [Body(dx) for dx in range(2500)]
while True:
    input()
    for body in bodies:
        body.x += body.dx
        body.y += body.dy
"""
IN_LUA = """
bodies = {}
for dx = 1, 2500 do bodies[dx] = {x = 0, y = 0, dx = dx, dy = 0.5} end
local function move()
    for _, body in ipairs(bodies) do body.x, body.y = body.x + body.dx, body.y + body.dy end
end
if love then love.window.setMode(320, 240); love.update = move end
while not love and io.read() do move() end
"""
# By language: the host's display, the command, and a step.
GAMES = {
    "C": ("terminal", ["{root}/game"], "Enter"),
    "Python": ("terminal", [sys.executable, "{root}/game.py"], "Enter"),
    "Lua 5.4": ("terminal", ["lua5.4", "{root}/main.lua"], "Enter"),
    "LÖVE": ("sdl", ["love", "{root}"], "*1"),
}


def _write_games(folder: Path) -> None:
    for name, source in {"game.c": IN_C, "game.py": IN_PYTHON, "main.lua": IN_LUA}.items():
        (folder / name).write_text(source)
    subprocess.run(["cc", "-O2", "-g", "-o", "game", "game.c"], cwd=folder, check=True)


def _cpu_milliseconds(session: Session, steps: Script) -> float:
    """Of the game and the host together."""
    threads = shares.threads("")  # Every name has the empty text in it, so all count as the game.
    ours = {thread: owner for thread, owner in threads.items() if not _is_harness(thread)}
    before = shares.cpu_times(ours)
    session.apply(steps)
    return (shares.cpu_times(ours) - before).total() / 1e6


def _is_harness(thread: Path) -> bool:
    return thread.is_relative_to(Path("/proc/self").resolve())


def measure(bench: Bench) -> None:
    bench.heading("CPU milliseconds to read 10,000 values into a checkpoint")
    _write_games(bench.folder)
    count, path = bench.size(300, 3), bench.folder / "game.toml"
    for language, (display, command, spelled) in GAMES.items():
        lines = f'name = "game"\nhost = "{display}"\nplay = {json.dumps(command)}\n'
        path.write_text(lines + '[state]\nfields = ["bodies"]\n')
        (step,) = script.parse(spelled)
        with open_scratch() as scratch:
            setup = Setup(prepared(target_file.load(path), scratch), 1)
            with contextlib.closing(open_session(Launcher(scratch), setup)) as session:
                session.apply([step, LOOK] * 3)  # The first look takes longer.
                tick = _cpu_milliseconds(session, [step] * count) / count
                both = _cpu_milliseconds(session, [step, LOOK] * count) / count
        bench.figure(language, both - tick, ".2f", f"a hosted tick takes {tick:.2f}")
