"""From a target file to a game that is ready to be tested."""

import hashlib
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from . import building, cache, probe, target_file
from .building import Say
from .driving.scratch import Scratch
from .errors import UserError
from .game import Game
from .target import MAIN, Target

_PACKAGE = Path(__file__).resolve().parent
_DEFAULT_TARGET = Path("fuzz/targets/comedown.toml")


@dataclass(frozen=True)
class Order:
    """Which commits to build, and which of the target's further builds."""

    ref: str | None = None
    against: str | None = None
    builds: tuple[str, ...] = ()
    verifier: str = MAIN  # The build that the `replay` check verifies in.


def default_target_path() -> Path:
    """The checkout's own; once installed, that of a copy of the bundled source in the cache."""
    bundled = _PACKAGE / "bundled"
    if not bundled.is_dir():
        return _PACKAGE.parents[1] / _DEFAULT_TARGET
    version = hashlib.sha256()
    for path in sorted(bundled.rglob("*")):
        version.update(path.read_bytes() if path.is_file() else b"")
    copy = cache.entry(
        f"bundled-{version.hexdigest()[:12]}",
        lambda folder: shutil.copytree(bundled, folder, dirs_exist_ok=True),
    )
    return copy / _DEFAULT_TARGET


def load_target(path: Path | None) -> Target:
    return target_file.load(path or default_target_path())


def prepare(target: Target, order: Order, trees: Path, scratch: Scratch, say: Say) -> Game:
    """Builds and greets the game. Commits are checked out under `trees`."""
    if order.against and not target.builds[MAIN].replay:
        raise UserError(f"--against needs a 'replay' command in {target.path}.")
    candidate, old = target, None
    if order.ref or order.against:
        trees.mkdir(parents=True, exist_ok=True)
    if order.ref:
        candidate = building.at_commit(target, order.ref, trees / "candidate")
    if order.against:
        old = building.at_commit(target, order.against, trees / "previous")
    extra = [name for name in target.builds if name in (*order.builds, order.verifier)]
    game = probe.greet(building.build(candidate, extra, scratch, say), scratch)
    game.resolve(order.verifier)
    game = replace(game, verifier=order.verifier)
    if old:
        game = replace(game, previous=probe.greet(building.build(old, (), scratch, say), scratch))
        game = replace(game, rules_changed=probe.rules_changed(game, scratch))
    return game
