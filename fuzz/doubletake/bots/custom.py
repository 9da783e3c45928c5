"""A user's own bot, named in the target file as `bot = "FILE.py:CLASS"`."""

import functools
import importlib.util
import sys
import traceback
from pathlib import Path
from random import Random
from typing import Any

from ..model.game import Game
from ..model.keys import canonical
from ..model.observation import Observation
from ..model.step import Step, press
from ..model.target import Target
from ..support.errors import UserError, suggest
from .base import Bot


def _bot_error(path: Path, error: Exception) -> UserError:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    place = f"{path}:{lines[-1]}" if lines else str(path)
    return UserError(f"{place}: the bot failed with {type(error).__name__}: {error}")


@functools.cache
def _load(path: Path, name: str) -> Any:
    spec = importlib.util.spec_from_file_location(f"doubletake_bot_{path.stem}", path)
    if not name or not spec or not spec.loader or not path.is_file():
        raise UserError(f'{path}: no such Python file. Name a bot as "bot.py:ClassName".')
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise _bot_error(path, error) from None
    classes = [key for key, value in vars(module).items() if isinstance(value, type)]
    if name not in classes:
        raise UserError(f"{path} has no class '{name}'. {suggest(name, classes)}")
    return getattr(module, name)


def locate(target: Target) -> tuple[Path, Any]:
    """Returns the bot's file, which lies relative to the target file, and its class."""
    if not target.bot:
        raise UserError(f'--bot custom needs bot = "bot.py:ClassName" in {target.path}.')
    file, _, name = target.bot.removeprefix("{root}/").partition(":")
    path = target.path.parent / file
    return path, _load(path, name)


class Custom(Bot):
    """Adapts a class whose `choose(screen)` returns a key."""

    reads_screens = True
    whimsical = False

    def __init__(self, game: Game, rng: Random) -> None:
        super().__init__(game, rng)
        self._path, kind = locate(game.target)
        try:
            self._bot = kind(rng)
        except Exception as error:
            raise _bot_error(self._path, error) from None

    def choose(self, seen: Observation) -> Step:
        if not seen.screen:  # The plain protocol shows nothing until a key is pressed.
            return press(self.rng.choice(self.game.target.keys.moves))
        try:
            return press(canonical(self._bot.choose(seen.screen)))
        except Exception as error:
            raise _bot_error(self._path, error) from None
