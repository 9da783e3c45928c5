"""Starts a game, and gives its session the adapters that it needs."""

import contextlib
from dataclasses import replace

from . import by_keys
from .connection import Refused, Stopped
from .launcher import Launcher
from .session import Adapters, Session
from .setup import Setup


def with_home(launcher: Launcher, setup: Setup) -> Setup:
    """Plays the earlier game that `setup.used_home` asks for, and keeps the home that it leaves."""
    if setup.used_home is None:
        return setup
    earlier = Setup(setup.game, setup.seed, kept_home=launcher.new_folder())
    plain = Launcher(launcher.scratch, launcher.timeout_scale)  # `launcher` may be a debugger's.
    with contextlib.closing(open_session(plain, earlier)) as session:
        with contextlib.suppress(Stopped, Refused):  # What it has written by then will do.
            session.begin(earlier)
            session.apply(setup.used_home)
            session.quit()
    return replace(setup, used_home=None, kept_home=earlier.kept_home)


def open_session(launcher: Launcher, setup: Setup) -> Session:
    """Starts a game. Nothing has been asked of it yet."""
    game = setup.game.resolve(setup.build)[0]
    adapters = Adapters()
    if game.facts.saves_by_keys:
        adapters = adapters._replace(save=by_keys.save, load=by_keys.load)
    if game.facts.new_game_by_keys:
        adapters = adapters._replace(new_game=by_keys.new_game)
    return Session(launcher.connect(with_home(launcher, setup)), game, adapters=adapters)
