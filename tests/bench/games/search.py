"""How deep a campaign gets into a game with no target file, and how much of its code it runs."""

import statistics
from typing import NamedTuple

import doubletake

from ..bench import Bench

MINUTES = 10
SEEDS = 1, 2, 3


class Game(NamedTuple):
    program: str
    level: str | None  # Its label on the screen. Only this benchmark is told it, not the search.
    goal: int = 0


GAMES = Game("nethack", "Dlvl", 10), Game("angband", None)


def measure(bench: Bench) -> None:
    seeds, hours = bench.size(SEEDS, SEEDS[:1]), bench.size(MINUTES / 60, None)
    bench.heading(f"The search, for {MINUTES} minutes (the median of {len(seeds)} seeds)")
    for game in bench.size(GAMES, (Game("worm", None),)):
        summaries = [
            doubletake.run(
                bench.size(None, 1),
                steps=bench.size(None, 20),
                hours=hours,
                program=[game.program],
                seed=seed,
                out=bench.folder / f"{game.program}-{seed}",
            )
            for seed in seeds
        ]
        if game.level:
            levels = [summary["progress"].get(game.level, 0) for summary in summaries]
            bench.at_least(f"{game.program}: deepest level", statistics.median(levels), game.goal)
        covered = [summary["coverage"] for summary in summaries if summary["coverage"]]
        if covered:
            share = statistics.median(own["reached"] / own["total"] for own in covered)
            remark = f"of {covered[0]['total']:,} {covered[0]['unit']}"
            bench.figure(f"{game.program}: code that ran", share, ".0%", remark)
