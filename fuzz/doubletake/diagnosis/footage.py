"""Looks at single ticks of a game in real time, live or in its own playback."""

import contextlib
from dataclasses import replace
from pathlib import Path
from typing import Callable, Collection, TypeVar

from ..checks import make_plan
from ..drivers.connect import open_session
from ..drivers.connection import Refused, Stopped
from ..drivers.launcher import Launcher
from ..drivers.session import Session, TickSession
from ..model.divergence import Inspection
from ..model.game import Game
from ..model.moment import Moment
from ..model.step import Hold, Steps
from ..model.trial import Demo, Trial
from ..trials.run import Run

T = TypeVar("T")


def inspect(session: Session) -> Inspection:
    state = session.ask("dump").get("state") if session.game.can("dump") else None
    return Inspection(session.checkpoint(), state, None, session.ask("screen"))


def _aim(session: Session, ticks: Collection[int], look: Callable[[Session], T]) -> dict[int, T]:
    """The looks, which fill in as the session reaches those ticks."""
    assert isinstance(session, TickSession)
    seen: dict[int, T] = {}
    session.watch(ticks, lambda current: seen.update({current.ticks: look(current)}))
    return seen


def _ticking(run: Run) -> TickSession:
    assert isinstance(run.session, TickSession)
    return run.session


def tick_at(game: Game, launcher: Launcher, trial: Trial, side: str, moment: Moment) -> int:
    """A variation's own keys take ticks too, so each side has its own count."""
    with contextlib.closing(Run(launcher, make_plan(game, trial, side), ())) as run:
        run.advance(moment)
        return _ticking(run).ticks


def of_run(
    game: Game,
    launcher: Launcher,
    trial: Trial,
    side: str,
    ticks: Collection[int],
    look: Callable[[Session], T],
) -> tuple[dict[int, T], Steps]:
    """What `look` gives after each of those ticks, and all that was held until the last."""
    with contextlib.closing(Run(launcher, make_plan(game, trial, side), ())) as run:
        seen = {}
        with contextlib.suppress(Stopped, Refused):
            seen = _aim(run.session, ticks, look)
            run.advance(trial.end)
            if not run.transcript.over:
                _ticking(run).idle(max(ticks) - _ticking(run).ticks)
        return seen, tuple(_ticking(run).history)


def of_playback(
    game: Game,
    launcher: Launcher,
    trial: Trial,
    recording: Path,
    ticks: Collection[int],
    look: Callable[[Session], T],
) -> dict[int, T]:
    demo = Demo(recording.name, recording.read_bytes())
    setup, seen = replace(make_plan(game, trial, "b"), playback=demo), {}
    with contextlib.closing(open_session(launcher, setup)) as session:
        with contextlib.suppress(Stopped, Refused):
            seen = _aim(session, ticks, look)
            session.begin(setup)
            session.apply([Hold((), max(ticks), setup.frame_ms)])
    return seen
