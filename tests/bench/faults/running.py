"""Runs the campaigns that the results still lack, building each plot once."""

import hashlib
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator, Sequence

from doubletake.support.console import say
from doubletake.support.scratch import open_scratch
from doubletake.support.text import plural
from doubletake.targets import building, target_file

from ..common import ROOT
from ..planting import TARGET, plant
from .measuring import Planted
from .plots import ALL, CLASSIC, DEEP, SECONDS, TIMED, TINY, Plot
from .results import Outcome, Results

_MEASURED = ("game/**/*.[ch]", "remote/**/*.[ch]", "fuzz/doubletake/**/*.py", "fuzz/targets/*.toml")


def source_hash(plot: Plot, source: Path, tiny: bool = False) -> str:
    """Changes with anything that a result depends on, so that no stale result is used again."""
    files = sorted(path for pattern in _MEASURED for path in source.glob(pattern))
    contents = (path.read_bytes() for path in (*files, *(patch.path for patch in plot.patches)))
    digest = hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]
    return f"tiny-{digest}" if tiny else digest


def methods(plot: Plot, seed: int, results: Results) -> Iterator[str]:
    """The campaigns of one seed. Which come later depends on the result of the first."""
    yield plot.method
    if plot.single_fault:
        first = results.get(plot.name, ALL, seed)
        in_time = first and any(finding.seconds <= SECONDS for finding in first.findings)
        if plot.section == DEEP or not in_time:
            yield TIMED
        yield CLASSIC


def _news(outcome: Outcome) -> str:
    found = ", ".join(f"{'+'.join(f.checks)} in {plural(f.keys, 'key')}" for f in outcome.findings)
    verdict = outcome.error or found or "nothing found"
    return f"{outcome.plot}, seed {outcome.seed}, {outcome.method}: {verdict}"


@dataclass(frozen=True)
class Runner:
    results: Results
    out: Path
    seeds: list[int]
    again: bool  # Run even the campaigns whose results are up to date.
    tiny: bool

    def _due(self, plot: Plot, source: str) -> Iterator[tuple[str, int]]:
        for seed in plot.seeds(self.seeds):
            for method in methods(plot, seed, self.results):
                kept = self.results.get(plot.name, method, seed)
                if self.again or not kept or kept.error or kept.source != source:
                    yield method, seed

    def _run_plot(self, plot: Plot, clean: Path) -> None:
        source = source_hash(plot, clean, self.tiny)
        with tempfile.TemporaryDirectory(dir=clean.parent) as folder:
            planted = Planted(plot, Path(folder), clean)
            for method, seed in self._due(plot, source):
                out = self.out / plot.name / f"{method}-{seed}"
                outcome = planted.measure(method, seed, out, *(TINY if self.tiny else []))
                self.results.add(replace(outcome, source=source))
                say(_news(outcome), "red" if outcome.error else "dim")

    def run(self, plots: Sequence[Plot], jobs: int) -> None:
        due = [plot for plot in plots if any(self._due(plot, source_hash(plot, ROOT, self.tiny)))]
        if not due:
            return
        with open_scratch(in_memory=False) as scratch:
            target = target_file.load(ROOT / TARGET)
            building.build(target, [] if self.tiny else target.builds, scratch, say)
            # Every plot starts from this copy, so editing the checkout meanwhile changes nothing.
            clean = scratch.new_path()
            plant([], clean)
            pool = ThreadPoolExecutor(jobs)
            try:
                for done in [pool.submit(self._run_plot, plot, clean) for plot in due]:
                    done.result()
            finally:
                pool.shutdown(cancel_futures=True)
