"""Reads and writes corpus.json: what the explorer found, for the next campaign to start from."""

import json
from pathlib import Path
from typing import Any

from ..bots.archive import Archive
from ..model.game import Game
from ..support import files
from ..support.errors import UserError
from . import upgrade

NAME = "corpus.json"
_REMEDY = f"Name an earlier campaign's folder, or its {NAME}."


def write(out: Path, game: Game, archive: Archive) -> None:
    record = {
        "format": "doubletake corpus",
        "version": upgrade.CORPUS_VERSION,
        "game": game.target.name,
        "archive": archive.to_json(),
    }
    files.write_atomically(out / NAME, json.dumps(record) + "\n")


def read(path: Path, game: Game) -> Any:
    """Returns the archive, as JSON that was checked against `game`."""
    path = path / NAME if path.is_dir() else path
    data = upgrade.corpus(files.read_versioned(path, "corpus", upgrade.CORPUS_VERSION, _REMEDY))
    if data.get("game") != game.target.name:
        raise UserError(f"{path} is a corpus of '{data.get('game')}', not of this game. {_REMEDY}")
    try:
        return Archive(game, data.get("archive") or {}).to_json()
    except ValueError as error:
        raise UserError(f"{path} is damaged ({error}). {_REMEDY}") from None
