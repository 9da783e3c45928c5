"""The dispatcher: runs the chosen benchmarks one after another, and writes their figures."""

import argparse
import importlib
import subprocess
import sys
from pathlib import Path

from doubletake.support import cache
from doubletake.support.errors import UserError
from doubletake.support.text import plural

from .bench import Bench
from .common import ROOT
from .options import parse
from .suites import SUITES

# Either file shows that a folder is ours. The second is the cache of the benchmark `planted`.
_MARKERS = (".benchmarks", "results.jsonl")


def _output_folder(options: argparse.Namespace) -> Path:
    """Benchmarks replace what is in it, so a folder that holds other files is refused."""
    name = f"{options.suite}-tiny" if options.tiny else options.suite
    out = Path(options.out or ROOT / "build/bench" / name).resolve()
    out.mkdir(parents=True, exist_ok=True)
    if any(out.iterdir()) and not any((out / marker).exists() for marker in _MARKERS):
        raise UserError(f"{out} holds other files, which might be replaced. Choose another --out.")
    (out / _MARKERS[0]).touch()
    return out


def _run(bench: Bench) -> None:
    """A benchmark that cannot finish gets an `error`, and does not stop those after it."""
    suite = SUITES[bench.options.suite]
    try:
        module = f"{__package__}.{bench.options.suite}.{suite.modules[bench.name]}"
        importlib.import_module(module).measure(bench)
    except (ModuleNotFoundError, FileNotFoundError) as error:
        bench.error = f"{error}. If a package is missing, run: scripts/setup.sh {suite.packages}"
    except (UserError, OSError, subprocess.CalledProcessError) as error:
        bench.error = str(error)
    if bench.error:
        print(f"bench: {bench.name}: {bench.error}", file=sys.stderr)
    bench.write_json()


def _run_all(options: argparse.Namespace) -> int:
    out = _output_folder(options)
    benches = [Bench(name, out, options) for name in options.only]
    with cache.locked(out):
        for bench in benches:
            _run(bench)
    goals = [figure.met for bench in benches for figure in bench.figures if figure.goal]
    if goals:
        print(f"\n{goals.count(True)} of {plural(len(goals), 'goal')} met.")
    if options.tiny:
        print("\nThis was a tiny run, so its figures mean nothing.")
    print(f"The figures, as JSON: {out}")
    return 2 if any(bench.error for bench in benches) else 0


def main(arguments: list[str] | None = None) -> int:
    try:
        return _run_all(parse(arguments))
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    except (UserError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
