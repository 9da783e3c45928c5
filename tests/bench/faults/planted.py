"""Plants each fault in a scratch copy of comedown, fuzzes it, and prints what was found.

Results are kept as they come. A later run repeats only the campaigns that are missing, or whose
game, harness or patch has changed since. So an interrupted run goes on where it stopped.
"""

from doubletake.campaign.workers import usable_cores
from doubletake.support.errors import UserError, suggest
from doubletake.support.text import plural

from ..bench import Bench
from ..common import ROOT
from . import scoring, tables
from .plots import SECTIONS, Plot, plots
from .results import Results
from .running import Runner, methods, source_hash

TINY_FAULT = "pulse-draws-rng"  # Most cases meet it.


def _choose(names: list[str]) -> list[Plot]:
    every = plots()
    known = dict.fromkeys([*SECTIONS, *(plot.name for plot in every)])
    for name in names:
        if name not in known:
            raise UserError(f"no patch or section is called '{name}'. {suggest(name, known)}")
    return [plot for plot in every if not names or {plot.name, plot.section} & set(names)]


def _doubts(
    chosen: list[Plot], seeds: list[int], results: Results, tiny: bool
) -> tuple[list[str], int]:
    """The campaigns without a verdict, and how many others measured another source."""
    lacking, stale = [], 0
    for plot in chosen:
        source = source_hash(plot, ROOT, tiny)
        for seed in plot.seeds(seeds):
            for method in methods(plot, seed, results):
                outcome = results.get(plot.name, method, seed)
                if not outcome or outcome.error:
                    why = outcome.error if outcome else "not run"
                    lacking.append(f"{plot.name}, seed {seed}, {method}: {why}")
                else:
                    stale += outcome.source != source
    return lacking, stale


def measure(bench: Bench) -> None:
    options = bench.options
    usual_rows = [TINY_FAULT] if bench.tiny else []
    chosen = _choose(options.rows or usual_rows)
    seeds = options.seeds or bench.size([1, 2, 3], [1])
    results = Results(bench.out / "results.jsonl")
    if not options.report:
        runner = Runner(results, bench.out, seeds, options.again, bench.tiny)
        runner.run(chosen, options.jobs or usable_cores())
    text = tables.render(chosen, seeds, results)
    (bench.out / "faults.md").write_text(text)
    print(f"\n{text}\nThese tables, and each campaign's report: {bench.out}")
    scoring.report(bench, chosen, seeds, results)
    lacking, stale = _doubts(chosen, seeds, results, bench.tiny)
    if stale:
        print(f"The game, harness or patch has changed since {plural(stale, 'campaign')}.")
    if lacking:
        lines = "".join(f"\n  {line}" for line in lacking[:10])
        raise UserError(f"no verdict from {plural(len(lacking), 'campaign')}:{lines}")
