"""Runs the harness on a planted copy, as a user would, and marks its report against the patches."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from doubletake.drivers.sandbox import POLICY_VARIABLE
from doubletake.store import failure_folder
from doubletake.support.text import last_lines

from ..common import ROOT
from ..planting import TARGET, plant
from .plots import ARGUMENTS, CLASSIC, Plot
from .results import Finding, Outcome


class Planted:
    """A plot in its folder. `source` gives both the game and the harness."""

    def __init__(self, plot: Plot, folder: Path, source: Path = ROOT) -> None:
        self._plot, self._folder, self._source = plot, folder, source
        plant(plot.patches, folder, source)

    def _harness(self, command: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        program = [sys.executable, str(self._source / "scripts/fuzz.py"), command]
        words = [*program, "--target", str(self._folder / TARGET), *map(str, arguments)]
        # The copy is still our own game, so it may run where the sandbox is refused.
        environment = {**os.environ, POLICY_VARIABLE: "optional"}
        done = subprocess.run(
            words, stdin=subprocess.DEVNULL, env=environment, capture_output=True, text=True
        )
        if done.returncode == 130:
            raise KeyboardInterrupt
        return done

    def _reproduces(self, failure: Path) -> bool:
        with tempfile.TemporaryDirectory() as elsewhere:
            copy = shutil.copytree(failure, Path(elsewhere) / "copied")
            return self._harness("repro", copy).returncode == 1

    def _mark(self, row: Any, out: Path, rerun: bool) -> Finding:
        bug, patches = failure_folder.read(out / row["path"]), self._plot.patches
        ranks = (patch.rank_among(s.function for s in bug.suspects) for patch in patches)
        return Finding(
            id=bug.id,
            kind=bug.kind,
            checks=bug.checks,
            keys=bug.keys,
            cases=row["case"] + 1,
            seconds=row["seconds"],
            fits=[patch.name for patch in patches if set(bug.checks) <= set(patch.checks)],
            rank=min(filter(None, ranks), default=None),
            reproduces=self._reproduces(out / row["path"]) if rerun else None,
        )

    def measure(self, method: str, seed: int, out: Path, *more: str) -> Outcome:
        """One campaign. `more` overrides the method's arguments."""
        shutil.rmtree(out, ignore_errors=True)
        arguments = [*ARGUMENTS[method], "--seed", str(seed), "--jobs", "1", *more]
        done = self._harness("run", *arguments, "--out", out)
        if done.returncode not in (0, 1) or not (out / "summary.json").exists():
            error = last_lines(done.stderr or done.stdout, 12) or f"exit status {done.returncode}"
            return Outcome(self._plot.name, method, seed, error=error)
        summary = json.loads((out / "summary.json").read_text())
        rows = sorted(summary["failures"], key=lambda row: (row["case"], row["id"]))
        findings = [self._mark(row, out, rerun=method != CLASSIC) for row in rows]
        declared = bool(summary["against"] and summary["against"]["rules_changed"])
        return Outcome(self._plot.name, method, seed, findings=findings, rules_changed=declared)
