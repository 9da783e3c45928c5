"""Plants each fault in a scratch copy of comedown, fuzzes it, and prints what was found.

Results are kept as they come. A later run repeats only the campaigns that are missing, or whose
game, harness or patch has changed since. Exits with 1 if a promised figure is missed.

In the table of faults, the first two columns and Classic (--bot classic --check replay) count
campaign seeds. Fits and Repro count reported rows. Cases, Seconds and Keys are medians. Suspect is
the place, for each seed, of the first suspect that the patch's header lists as Wrong.

examples:
  faults.py
  faults.py help-draws-rng harmless --seeds 1
  faults.py --report
"""

import argparse
import sys
from pathlib import Path

from doubletake.campaign.workers import usable_cores
from doubletake.support import cache
from doubletake.support.errors import UserError, suggest
from doubletake.support.text import plural

from . import scoring, tables
from .catalogue import ROOT
from .plots import SECTIONS, Plot, plots
from .results import Results
from .running import Benchmark, methods, source_hash


def _seeds(text: str) -> list[int]:
    if not all(word.strip().isdecimal() for word in text.split(",")):
        raise argparse.ArgumentTypeError("give whole numbers with commas between, such as 1,2,3")
    return list(dict.fromkeys(map(int, text.split(","))))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "faults.py",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add, out = parser.add_argument, ROOT / "build/faults"
    add("rows", nargs="*", metavar="ROW", help=f"a patch, or one of: {', '.join(SECTIONS)}")
    add("--seeds", type=_seeds, default=[1, 2, 3], metavar="N,...", help="(default: 1,2,3)")
    add("--jobs", type=int, default=usable_cores(), metavar="N", help="patches at a time")
    add("--out", type=Path, default=out, metavar="DIR", help="(default: build/faults)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--again", action="store_true", help="repeat campaigns even if they are up to date")
    add("--report", action="store_true", help="run nothing; print the results that are kept")
    return parser


def _choose(names: list[str]) -> list[Plot]:
    every = plots()
    known = dict.fromkeys([*SECTIONS, *(plot.name for plot in every)])
    for name in names:
        if name not in known:
            raise UserError(f"no patch or section is called '{name}'. {suggest(name, known)}")
    return [plot for plot in every if not names or {plot.name, plot.section} & set(names)]


def _doubts(chosen: list[Plot], seeds: list[int], results: Results) -> tuple[list[str], int]:
    """The campaigns without a verdict, and how many others measured another source."""
    lacking, stale = [], 0
    for plot in chosen:
        source = source_hash(plot, ROOT)
        for seed in plot.seeds(seeds):
            for method in methods(plot, seed, results):
                outcome = results.get(plot.name, method, seed)
                if not outcome or outcome.error:
                    why = outcome.error if outcome else "not run"
                    lacking.append(f"{plot.name}, seed {seed}, {method}: {why}")
                else:
                    stale += outcome.source != source
    return lacking, stale


def _conduct(args: argparse.Namespace) -> int:
    chosen, out = _choose(args.rows), args.out.resolve()
    if args.jobs < 1:
        raise UserError("--jobs must be at least 1.")
    out.mkdir(parents=True, exist_ok=True)
    if not (kept := out / "results.jsonl").exists() and any(out.iterdir()):
        raise UserError(f"{out} holds other files, which might be replaced. Choose another --out.")
    kept.touch()
    results = Results(kept)
    if not args.report:
        with cache.locked(out):
            Benchmark(results, out, args.seeds, args.again).run(chosen, args.jobs)
    totals = scoring.figures(chosen, args.seeds, results)
    text = tables.render(chosen, args.seeds, results, totals)
    (out / "faults.md").write_text(text)
    print(f"\n{text}\nThese tables, and each campaign's report: {out}")
    lacking, stale = _doubts(chosen, args.seeds, results)
    if stale:
        print(f"The game, harness or patch has changed since {plural(stale, 'campaign')}.")
    if lacking:
        lines = "".join(f"\n  {line}" for line in lacking[:10])
        raise UserError(f"no verdict from {plural(len(lacking), 'campaign')}:{lines}")
    return int(any(figure.met is False for figure in totals))


def main(arguments: list[str] | None = None) -> int:
    try:
        return _conduct(_parser().parse_args(arguments))
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        return 130
    except (UserError, OSError) as error:
        print(f"faults.py: {error}", file=sys.stderr)
        return 2
