"""What a benchmark is given: its options, a folder to work in, and a place for its figures."""

import argparse
import functools
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
Value = float | str | None  # None if the awaited event never came.


@dataclass(frozen=True)
class Figure:
    heading: str
    name: str
    value: Value
    remark: str
    goal: str | None
    met: bool | None  # None if it has no goal.


class Bench:
    """One run of one benchmark. In the methods, `spec` says how a number is printed, as ".1f"."""

    def __init__(self, name: str, out: Path, options: argparse.Namespace) -> None:
        self.name, self.out, self.options = name, out, options
        self.figures: list[Figure] = []
        self.error: str | None = None
        self._heading = ""

    @property
    def tiny(self) -> bool:
        return bool(self.options.tiny)

    def size(self, full: T, tiny: T) -> T:
        """Chooses between the real size and the one for `--tiny`."""
        return tiny if self.tiny else full

    @functools.cached_property
    def folder(self) -> Path:
        """An empty folder to work in. It is kept until this benchmark runs again."""
        folder = self.out / self.name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder

    def heading(self, text: str) -> None:
        self._heading = text
        print(f"\n{text}", flush=True)

    def figure(self, name: str, value: Value, spec: str = "", remark: str = "") -> None:
        self.figures.append(Figure(self._heading, name, value, remark, None, None))
        _print_line(name, value, spec, remark)

    def goal(self, name: str, value: Value, wanted: str, met: bool, spec: str = "") -> None:
        self.figures.append(Figure(self._heading, name, value, "", wanted, met))
        _print_line(name, value, spec, f"goal: {wanted}" if met else f"goal: {wanted}  MISSED")

    def at_least(self, name: str, value: float, least: float, spec: str = ",") -> None:
        self.goal(name, value, f"at least {least:{spec}}", value >= least, spec)

    def at_most(self, name: str, value: float | None, most: float, spec: str = ",") -> None:
        self.goal(name, value, f"at most {most:{spec}}", value is not None and value <= most, spec)

    def write_json(self) -> None:
        data = {
            "suite": self.options.suite,
            "benchmark": self.name,
            "tiny": self.tiny,
            "error": self.error,
            "figures": [asdict(figure) for figure in self.figures],
        }
        (self.out / f"{self.name}.json").write_text(json.dumps(data, indent=2) + "\n")


def _print_line(name: str, value: Value, spec: str, remark: str) -> None:
    text = "never" if value is None else format(value, spec)
    print(f"  {name:<44}{text:>14}  {remark}".rstrip(), flush=True)
