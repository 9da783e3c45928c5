#!/usr/bin/env python3
"""Plants one fault in a scratch copy of comedown, finds it and explains it: `make demo`."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import interpreter

interpreter.require(*interpreter.HARNESS)
sys.path.insert(0, str(interpreter.ROOT / "tests"))  # The benchmarks know how to plant a fault.

from bench import catalogue  # noqa: E402
from bench.planting import plant  # noqa: E402
from doubletake.drivers.sandbox import POLICY_VARIABLE  # noqa: E402
from doubletake.support.console import say  # noqa: E402
from doubletake.support.errors import UserError  # noqa: E402

FAULT = "view-makes-chunks"
FOLDER = Path("build/demo")  # It stays, so that the commands in the report work.


def harness(*arguments: str | Path) -> int:
    words = ["scripts/fuzz.py", *map(str, arguments)]
    say(f"\n$ {shlex.join(words)}", "bold")
    # The copy is still our own game, so it may run where the sandbox is refused.
    environment = {**os.environ, POLICY_VARIABLE: "optional"}
    return subprocess.run([sys.executable, *words], env=environment).returncode


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    os.chdir(interpreter.ROOT)
    shutil.rmtree(FOLDER, ignore_errors=True)
    patch, game, out = catalogue.named(FAULT), FOLDER / "game", FOLDER / "campaign"
    say(f"Planting a fault in {game}, a copy of comedown: {patch.mistake.lower()}.")
    target = plant([patch], game).relative_to(game.resolve())
    status = harness("run", "--target", game / target, "--seed", "1", "--fail-fast", "--out", out)
    if status != 1:
        say("The harness missed the fault." if status == 0 else "The campaign broke off.", "red")
        return status or 1
    failure = json.loads((out / "summary.json").read_text())["failures"][0]
    status = harness("show", out / failure["path"])
    say(f"\nThe patch:  {patch.path.relative_to(interpreter.ROOT)}")
    say(f"The report: {out / 'index.html'}", "bold")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except (UserError, OSError) as error:
        print(f"demo.py: {error}", file=sys.stderr)
        sys.exit(2)
