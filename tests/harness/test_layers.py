"""Holds the harness to its layers.

A folder imports only from those before it. Only checks/ names a check, and only drivers/ and
targets/ name a host.
"""

import ast
import re
import shutil

import pytest

from doubletake.checks import CHECKS
from doubletake.targets.displays import DISPLAYS
from support import ROOT

PACKAGE = ROOT / "fuzz/doubletake"
TABLE = (ROOT / "docs/architecture.md").read_text().split("## The harness")[1].split("\n## ")[0]
ROWS = re.findall(r"^\| (`\w+/`[^|]*)\|", TABLE, re.MULTILINE)
RANK = {name: rank for rank, row in enumerate(ROWS) for name in re.findall(r"\w+", row)}
# These are also the names of capabilities, of a target file's key and of a variable's holder.
AMBIGUOUS = {"replay", "timing", "window", "environment", "rollback"}
READS_OLD_HOST_NAMES = "store/upgrade.py"  # Earlier releases stored them with each campaign.


def modules(package):
    for path in sorted(package.glob("*/**/*.py")):
        if "bundled" not in path.parts:
            yield path.relative_to(package), ast.parse(path.read_text())


def imported(path, tree):
    """Each name that the module takes from the package, as its parts."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = ["doubletake", *path.parts][: -node.level] if node.level else []
            module = base + (node.module.split(".") if node.module else [])
            names = [[*module, alias.name] for alias in node.names]
        else:
            continue
        yield from (name[1:] for name in names if name[0] == "doubletake" and name[1:])


def against_the_layers(package):
    return [
        f"{path} imports {'.'.join(name)}"
        for path, tree in modules(package)
        for name in imported(path, tree)
        if name[0] != path.parts[0]
        if RANK.get(name[0], len(RANK)) >= RANK[path.parts[0]]
    ]


def naming_a_check(package):
    own = {type(check).__module__.split(".")[-1] for check in CHECKS.values()}
    found = []
    for path, tree in modules(package):
        texts = {n.value for n in ast.walk(tree) if isinstance(n, ast.Constant)}
        parts = {part for name in imported(path, tree) if name[0] == "checks" for part in name}
        classes = {type(check).__name__ for check in CHECKS.values()}
        if path.parts[0] != "checks":
            named = (texts & CHECKS.keys() - AMBIGUOUS) | (parts & (own | classes))
            found += [f"{path} names {name}" for name in named]
    return found


def hosts_named_by(path, tree):
    """Yields each use of a target's host, of a display's name, or of the table of displays."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr == "host":
            yield ".host"
        elif isinstance(node, ast.Constant) and node.value in ("host", *DISPLAYS):
            yield repr(node.value)
    for name in imported(path, tree):
        if name[:2] == ["targets", "displays"]:
            yield ".".join(name)


def naming_a_host(package):
    return [
        f"{path} names {name}"
        for path, tree in modules(package)
        if path.parts[0] not in ("drivers", "targets") and str(path) != READS_OLD_HOST_NAMES
        for name in hosts_named_by(path, tree)
    ]


def test_every_folder_has_its_row_in_the_manual():
    assert {path.parts[0] for path, _ in modules(PACKAGE)} == RANK.keys()
    assert {path.name for path in PACKAGE.glob("*.py")} == {"__init__.py", "__main__.py"}


def test_no_import_goes_against_the_layers():
    assert against_the_layers(PACKAGE) == []


def test_no_code_outside_checks_names_one():
    assert naming_a_check(PACKAGE) == []


def test_no_code_outside_drivers_and_targets_names_a_host():
    assert naming_a_host(PACKAGE) == []


@pytest.mark.parametrize(
    "rule, module, line",
    [
        (against_the_layers, "model/step.py", "from ..drivers import session"),
        (against_the_layers, "bots/base.py", "from .. import checks"),
        (against_the_layers, "checks/base.py", "def later():\n    import doubletake.runs.run"),
        (naming_a_check, "runs/batch.py", "from ..checks.heap import Heap"),
        (naming_a_check, "reports/words.py", "NAME = 'save-load'"),
        (naming_a_host, "checks/base.py", "def is_hosted(game):\n    return game.target.host"),
        (naming_a_host, "bots/base.py", "IN_A_WINDOW = 'sdl'"),
        (naming_a_host, "runs/batch.py", "from ..targets.displays import TERMINAL"),
    ],
)
def test_a_breach_is_noticed(tmp_path, rule, module, line):
    copy = shutil.copytree(PACKAGE, tmp_path / "doubletake")
    with (copy / module).open("a") as file:
        print(line, file=file)
    assert {breach.split()[0] for breach in rule(copy)} == {module}
