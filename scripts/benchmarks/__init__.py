"""The sections of `make bench`. Each prints its figures, and returns whether its goals are met."""

import sys
from pathlib import Path

RUN = [sys.executable, str(Path(__file__).resolve().parents[1] / "fuzz.py"), "run"]


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def figure(name: str, value: str, remark: str = "") -> None:
    print(f"  {name:<34}{value:>14}  {remark}".rstrip(), flush=True)


def goal(name: str, value: str, wanted: str, met: bool) -> bool:
    figure(name, value, f"goal: {wanted}" + ("" if met else "  MISSED"))
    return met
