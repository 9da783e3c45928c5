"""What the doctor's tests share.

A test returns what it saw, or "" if it has nothing to say. It raises UserError for what would spoil
a campaign, and Concern for what would only weaken one.
"""

import contextlib
from typing import Any, Iterable, Iterator

from ...drivers.connect import open_session
from ...drivers.connection import Stopped
from ...drivers.session import MAX_DISMISSALS, Session
from ...drivers.setup import Setup
from ...model.observation import state_of
from ...model.screen import Screen
from ...model.step import press
from ...support.errors import UserError
from ...support.text import last_lines
from ...runs import canary
from ...runs.judge import Judge
from ...runs.record import Record

NO_SHORT_GAME = "not tested, since no short game went well."


class Concern(Exception):
    """Something that a campaign survives, but that the user should put right."""


def how_it_stopped(stopped: Stopped) -> str:
    if not stopped.stop:
        return "the game exited"
    return f"the game stopped: {stopped.stop.summary}\n{last_lines(stopped.stop.log, 8)}".rstrip()


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise UserError(otherwise)


def type_keys(session: Session, keys: Iterable[str]) -> None:
    """Presses keys by the plain protocol, whatever else the game speaks."""
    for key in keys:
        session.take(press(key))


def shown(session: Session) -> Screen:
    assert session.screen, "a key comes first"
    return session.screen


def resume_play(session: Session) -> bool:
    """Gets past prompts as the bot would. Returns False if no player comes into view."""
    ways = session.target.keys.dismiss + session.target.keys.restart
    for key in (ways * MAX_DISMISSALS)[:MAX_DISMISSALS]:
        if session.in_play():
            break
        type_keys(session, [key])
    return session.in_play()


def compared(session: Session) -> Any:
    """Returns what a campaign would compare."""
    if session.game.can("checkpoint"):
        return state_of(session.ask("checkpoint"))
    return shown(session).masked_rows(session.target)


def short_game(judge: Judge, steps: int = canary.STEPS) -> Record:
    """Has a bot play a short game that goes well."""
    with judge.launcher() as launcher:
        if not (short := canary.sample(judge, launcher, steps)):
            raise Concern(NO_SHORT_GAME)
    return short


@contextlib.contextmanager
def started(judge: Judge, seed: int = 1) -> Iterator[Session]:
    """Starts a fresh process, and presses its 'start' keys."""
    setup = Setup(judge.game, judge.game.target.fit_seed(seed))
    with judge.launcher() as launcher, contextlib.closing(open_session(launcher, setup)) as session:
        type_keys(session, session.target.keys.start)
        yield session


@contextlib.contextmanager
def playing(judge: Judge, seed: int = 1) -> Iterator[Session]:
    """Does as `started`, and then makes one move and gets past any prompt."""
    with started(judge, seed) as session:
        type_keys(session, session.target.keys.moves[:1])
        resume_play(session)
        yield session
