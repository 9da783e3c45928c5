"""From a target to a game that is ready to be tested."""

from dataclasses import dataclass, replace
from pathlib import Path

from ..checks import AS_PREVIOUS
from ..drivers import handshake
from ..drivers.launcher import Launcher
from ..model.game import Game
from ..model.step import presses
from ..model.target import MAIN, Target
from ..model.trial import Trial
from ..support.console import Say
from ..support.errors import UserError
from ..support.scratch import Scratch
from ..targets import building
from .judge import Judge


@dataclass(frozen=True)
class BuildOrder:
    """Which commits to build, and which of the target's further builds."""

    ref: str | None = None
    against: str | None = None
    builds: tuple[str, ...] = ()
    verifier: str = MAIN  # The build that verifies recordings.


def _rules_changed(judge: Judge, launcher: Launcher) -> bool:
    """Whether the game refuses the previous release's replays as being from other rules."""
    target = judge.game.target
    trial = Trial(target.fit_seed(1), False, presses(target.keys.moves), AS_PREVIOUS, replayed=True)
    old = judge.play(launcher, trial, "a")
    if old.stop or not old.recording:
        why = old.stop.summary if old.stop else old.refusal or "it does not quit"
        raise UserError(f"the release that --against names cannot record a game: {why}.")
    return judge.replay(launcher, trial, old).status == "incompatible"


def prepare(target: Target, order: BuildOrder, trees: Path, scratch: Scratch, say: Say) -> Game:
    """Builds and greets the game. Commits are checked out under `trees`."""
    if order.against and not target.builds[MAIN].replay:
        raise UserError(f"--against needs a 'replay' command in {target.path}.")
    if order.ref or order.against:
        trees.mkdir(parents=True, exist_ok=True)
    candidate = building.at_commit(target, order.ref, trees / "candidate") if order.ref else target
    old = building.at_commit(target, order.against, trees / "previous") if order.against else None
    extra = [name for name in target.builds if name in (*order.builds, order.verifier)]
    game = building.build(candidate, extra, scratch, say)
    say(f"Starting {target.name}, which has {target.limits.start_seconds:g} s to answer")
    game = handshake.greet(game, scratch)
    game.resolve(order.verifier)
    rivals = tuple(name for name in game.built if name != MAIN and name in order.builds)
    game = replace(game, verifier=order.verifier, rivals=rivals)
    if not old:
        return game
    game = replace(game, previous=handshake.greet(building.build(old, (), scratch, say), scratch))
    judge = Judge(game, scratch).with_usual_timeouts()
    with judge.launcher() as launcher:
        return replace(game, rules_changed=_rules_changed(judge, launcher))
