"""Starts a built game for the first time, to learn what it can do and what it needs."""

import contextlib
import time
from dataclasses import replace
from typing import Any

from ..model.game import Game, Mark
from ..model.step import presses
from ..model.target import MAIN
from ..support.errors import UserError
from ..support.scratch import Scratch
from ..support.text import last_lines
from . import sandbox
from .connect import open_session
from .connection import Refused, Stopped
from .facts import facts_of
from .launcher import Launcher
from .setup import Setup

PROTOCOL = 1
NO_SOCKET = (
    "It must bind a ZeroMQ REP socket to {endpoint} or $DOUBLETAKE_ENDPOINT; for a slow start, "
    "raise start_seconds under [limits]."
)
NO_LIBRARY = "It lacks a library: install that, or name its folder in LD_LIBRARY_PATH."
# Both were chosen by judgement.
SLOW_STEP_SECONDS = 0.002
TIMINGS = 5  # The quickest counts, so that a busy machine does not pass for a slow game.


def _setup(game: Game, build: str = MAIN) -> Setup:
    return Setup(game, game.target.fit_seed(1), build=build)


def _silence(launcher: Launcher, game: Game, build: str) -> Stopped | None:
    """Returns how a build fails to answer a key, or None if it answers."""
    keys = game.target.keys
    with contextlib.closing(open_session(launcher, _setup(game, build))) as session:
        try:
            session.take(presses((*keys.start, *keys.moves))[0])
        except Stopped as stopped:
            return stopped
    return None


def _alive(launcher: Launcher, game: Game, build: str) -> Game:
    """Makes sure that a build starts. It is freed of the memory limit if that is what stops it."""
    if not (stopped := _silence(launcher, game, build)):
        return game
    free = replace(game, uncapped=game.uncapped | {build})
    if stopped.stop and stopped.stop.kind != "hang" and not _silence(launcher, free, build):
        return free
    if build != MAIN:  # The campaign will make a finding of it.
        return game
    why = stopped.stop.summary if stopped.stop else "it exited at once"
    output = last_lines(stopped.stop.log if stopped.stop else stopped.log, 12)
    if refusal := sandbox.refusal_before_end(f"{output}\n{why}"):
        raise UserError(
            f"{game.target.name} did not start ({why}). The sandbox is the likely cause: "
            f"{refusal}.\n{output}".rstrip()
        )
    if game.target.host:
        raise UserError(
            f"{game.target.name} never asked for a key ({why}). Check that it runs "
            "with an empty home; list the files that it needs there as 'from_home' in a target "
            f"file, which `doubletake init -- PROGRAM` writes.\n{output}".rstrip()
        )
    remedy = NO_LIBRARY if "error while loading shared libraries" in output else NO_SOCKET
    raise UserError(
        f"{game.target.name} never answered on its socket ({why}). {remedy}\n{output}".rstrip()
    )


def _hello(launcher: Launcher, game: Game) -> Any:
    """Returns the reply, or None if the game died of the request, as a plain game may."""
    with contextlib.closing(open_session(launcher, _setup(game))) as session:
        try:
            return session.ask("hello")
        except Refused:
            return {}
        except Stopped:
            return None


def _mark(claim: Any) -> Mark:
    labels = claim.get("labels") or range(claim["count"])
    return Mark(str(claim["name"]), tuple(map(str, labels)), bool(claim.get("climbs")))


def _with_claims(game: Game, hello: Any) -> Game:
    if hello["protocol"] != PROTOCOL:
        raise UserError(
            f"the game speaks protocol {hello['protocol']}, and this doubletake speaks {PROTOCOL}. "
            "Update the older of the two."
        )
    try:
        capabilities = frozenset(map(str, hello.get("capabilities", ())))
        if game.target.host and game.target.keys.save:  # An adapter does both by the game's keys.
            capabilities |= {"save", "load"}
        if hello.get("watch") is True:
            capabilities |= {"watch"}
        marks = tuple(map(_mark, hello.get("marks", ()))) if "marks" in capabilities else ()
        game = replace(
            game,
            capabilities=capabilities,
            facts=facts_of(game.target, capabilities),
            marks=marks,
            seats=max(2, int(hello.get("seats", 2))) if "seat" in capabilities else 1,
            snapshots=int(hello.get("snapshots", 1)) if "snapshot" in capabilities else 0,
            shares_snapshots=hello.get("shared_snapshots") is True,
            players=max(1, int(hello.get("players", 1))),
        )
        has_lanes = game.by_views and game.can("lanes", "reset") and not game.real_time
        if game.target.own_saves:  # Each game needs fresh copies of them, and so its own process.
            has_lanes = False
        return replace(game, lanes=max(1, int(hello.get("lanes", 1))) if has_lanes else 1)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise UserError(f"the game's hello is malformed ({error!r}): {str(hello)[:200]}") from None


def _is_slow(launcher: Launcher, game: Game) -> bool:
    steps, setup = presses(game.target.keys.moves), _setup(game)
    with contextlib.closing(open_session(launcher, setup)) as session:
        try:
            session.begin(setup)
            for _ in range(TIMINGS):
                began = time.monotonic()
                session.apply(steps)
                if time.monotonic() - began < SLOW_STEP_SECONDS * len(steps):
                    return False
        except (Stopped, Refused):
            return False
    return True


def greet(game: Game, scratch: Scratch) -> Game:
    """Returns `game` with the capabilities that it claims, and the facts that follow from them."""
    game = replace(game, facts=facts_of(game.target))
    with scratch.room() as room:
        launcher = Launcher(room)
        if (hello := _hello(launcher, game)) is None:
            game = _alive(launcher, game, MAIN)
            hello = _hello(launcher, game)
        for build in game.built:
            if build not in (MAIN, *game.sanitized) and game.target.builds[build].play:
                game = _alive(launcher, game, build)
        if not hello or "protocol" not in hello:
            return game
        game = _with_claims(game, hello)
        return replace(game, slow=game.lanes > 1 and _is_slow(launcher, game))
