"""Starts a game, with the kind of session that suits it."""

from .hosted_session import TerminalSession, WindowSession
from .launcher import Launcher
from .session import ScriptedSession, Session, TickSession
from .setup import Setup


def open_session(launcher: Launcher, setup: Setup) -> Session:
    """Starts a game. Nothing has been asked of it yet."""
    game = setup.game.resolve(setup.build)[0]
    kind: type[Session] = Session
    if game.real_time:
        kind = WindowSession if game.target.host else TickSession
    elif game.scripted:
        kind = TerminalSession if game.target.host else ScriptedSession
    return kind(launcher.connect(setup), game)
