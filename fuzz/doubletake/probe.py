"""First contact with a built game: what it can do, and whether comparing it proves anything."""

import contextlib
from dataclasses import replace
from random import Random
from typing import Any

from .checks.cross_build import IN_PREVIOUS, CrossBuild
from .driving import replays
from .driving.launcher import Launcher
from .driving.link import Link, Refused, Stopped
from .driving.plan import Plan
from .driving.run import Run
from .driving.scratch import Scratch
from .errors import UserError
from .game import Game, Mark
from .lab import CONFIRMING_PATIENCE, Lab
from .text import last_lines
from .trial import Trial

PROTOCOL = 1
CANARY_SEEDS = (1, 2, 0x5DEECE66D, 0x9E3779B97F4A7C15)
CANARY_KEYS = 24


def _ask_hello(launcher: Launcher, game: Game) -> Any:
    with contextlib.closing(Link(launcher, Plan(game, 1, False), "")) as link:
        with contextlib.suppress(Refused):
            return link.op("hello")
    return {}


def _require_life(launcher: Launcher, game: Game) -> None:
    """A game that only knows keys may die of `hello`, but it must answer a key."""
    with contextlib.closing(Link(launcher, Plan(game, 1, False), "")) as link:
        try:
            link.play(0, [(*game.target.keys.start, *game.target.keys.moves)[0]])
        except Stopped as stopped:
            why = stopped.stop.summary if stopped.stop else "it exited at once"
            raise UserError(
                f"{game.target.name} never answered on its socket ({why}). It must bind a ZeroMQ "
                "REP socket to {endpoint} or $DOUBLETAKE_ENDPOINT; for a slow start, raise "
                f"start_seconds under [limits].\n{last_lines(link.close(), 12)}".rstrip()
            ) from None


def greet(game: Game, scratch: Scratch) -> Game:
    """`game` with the capabilities that it claims."""
    with scratch.room() as room:
        launcher = Launcher(room)
        try:
            hello = _ask_hello(launcher, game)
        except Stopped:
            _require_life(launcher, game)
            return game
    if "protocol" not in hello:
        return game
    if hello["protocol"] != PROTOCOL:
        raise UserError(
            f"the game speaks protocol {hello['protocol']}, and this doubletake speaks {PROTOCOL}. "
            "Update the older of the two."
        )
    try:
        capabilities = frozenset(map(str, hello.get("capabilities", ())))
        marks = tuple(
            Mark(
                str(mark["name"]),
                tuple(map(str, mark.get("labels") or range(mark["count"]))),
                bool(mark.get("climbs")),
            )
            for mark in (hello.get("marks", ()) if "marks" in capabilities else ())
        )
        game = replace(game, capabilities=capabilities, marks=marks)
        return replace(game, lanes=max(1, int(hello.get("lanes", 1))) if game.scripted else 1)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise UserError(f"the game's hello is malformed ({error!r}): {str(hello)[:200]}") from None


def canary_keys(game: Game) -> tuple[str, ...]:
    return tuple(Random(0).choices(game.target.keys.moves, k=CANARY_KEYS))


def _evidence(launcher: Launcher, game: Game, seed: int, by_reset: bool) -> list[Any] | None:
    """What the comparison would see of a short game, or None if the game broke down."""
    keys = canary_keys(game)
    plan = Plan(game, CANARY_SEEDS[0] if by_reset else seed, False, keys)
    if by_reset:
        plan.prelude.append(lambda run: run.reset(seed))
    with contextlib.closing(Run(launcher, plan, range(0, 2 * len(keys) + 1, 2))) as run:
        run.advance(2 * len(keys))
    looks = [look.get("digest", look) for look in run.recording.looks.values() if look]
    return None if run.recording.stop else looks


def canary(game: Game, scratch: Scratch) -> None:
    """Proves that the comparison can fail: some two seeds must be told apart."""
    for by_reset in (False, True) if game.can("reset") else (False,):
        seen = []
        for seed in CANARY_SEEDS:
            with scratch.room() as room:
                seen.append(_evidence(Launcher(room), game, seed, by_reset))
            # A game that crashes is told apart from any other; the campaign will say more.
            if seen[-1] is None or seen[-1] != seen[0]:
                break
        else:
            looks = "checkpoints" if game.can("checkpoint") else "screens"
            source = "the seed of 'reset'" if by_reset else "{seed}"
            raise UserError(
                f"the canary failed: games with different seeds gave the same {looks}, so the "
                f"target's {looks} or {source} do nothing, and no desync could be seen. Make "
                f"{source} reach the game's RNG, and the {looks} reflect its state."
            )


def rules_changed(game: Game, scratch: Scratch) -> bool:
    """Whether the game refuses the previous release's replays as being from other rules."""
    trial = Trial(1, False, canary_keys(game), {CrossBuild.name: IN_PREVIOUS})
    lab = Lab(game, scratch, CONFIRMING_PATIENCE)
    with lab.launcher() as launcher:
        recording = lab.play(launcher, trial, "a")
        if recording.stop or not recording.replay:
            why = recording.stop.summary if recording.stop else "it does not quit"
            raise UserError(f"the release that --against names cannot record a game: {why}.")
        verdict = replays.verify(launcher, Plan(game, 1, False, trial.keys), recording.replay)
    return verdict.status == "incompatible"
