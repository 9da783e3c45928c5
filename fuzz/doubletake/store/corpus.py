"""Reads and writes corpus.json: what was found and recorded, for the next campaign to start from.

    archive    the explorer's places
    islands    what each line of searches has learnt, the oldest first
    recorded   the routes that people have played with `doubletake record`, the oldest first
    source     how the game was named, so that `doubletake watch` can find it
    build      a hash of the game that the islands were found in

The archive and the islands stay JSON here. bots/ and search/ read them, and may find them damaged.
"""

import contextlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Iterator, Sequence

from ..model.playthrough import Playthrough
from ..support import files, typed
from ..support.errors import UserError
from ..support.redaction import redact, restore
from . import upgrade
from .game_source import GameSource

NAME = "corpus.json"
# docs/recording.md promises these limits. They were chosen by judgement.
MAX_BYTES = 64 << 20
MAX_RECORDED, MAX_RECORDED_SEEDS = 32, 6
MAX_RECORDED_STEPS = 20_000

_REMEDY = f"Name the --out folder of a campaign or of `doubletake record`, or its {NAME}."
_FORMAT = "doubletake corpus"


@dataclass
class Contents:
    game: str
    source: GameSource | None = None
    build: str = ""
    recorded: list[Playthrough] = field(default_factory=list)
    archive: Any = None
    islands: list[Any] = field(default_factory=list)

    @property
    def saves(self) -> str:
        return self.source.saves if self.source else ""


def path_in(path: Path) -> Path:
    """`path` is the file, or its folder."""
    return path / NAME if path.is_dir() else path


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Reports a ValueError in the block as damage to that corpus."""
    try:
        yield
    except (ValueError, OverflowError) as error:
        remedy = "Use an intact copy, or start without it."
        raise UserError(f"{path_in(path)} is damaged ({error}). {remedy}") from None


def read(path: Path) -> Contents:
    path = path_in(path)
    data = upgrade.corpus(files.read_versioned(path, "corpus", upgrade.CORPUS_VERSION, _REMEDY))
    data["source"] = restore(data.get("source"))
    with reading(path):
        contents = typed.load(Contents, data, {Playthrough: Playthrough.from_json})
        if why := overflow(contents.recorded):
            raise ValueError(why)
        return contents


def require_game(contents: Contents, path: Path, game_name: str) -> None:
    if contents.game != game_name:
        own = contents.source and contents.source.arguments()
        remedy = f"That game was named by: {own}" if own else _REMEDY
        raise UserError(
            f"{path_in(path)} is a corpus of '{contents.game}', not of '{game_name}'. {remedy}"
        )


def read_or_begin(folder: Path, game_name: str) -> Contents:
    """Returns the corpus that a writer is about to replace, and refuses any other file."""
    path = folder / NAME
    if path.is_symlink() or (os.path.lexists(path) and not path.is_file()):
        raise UserError(f"doubletake did not write {path}, and would replace it. Move it away.")
    contents = read(path) if path.exists() else Contents(game_name)
    require_game(contents, path, game_name)
    return contents


def overflow(recorded: Sequence[Playthrough]) -> str:
    """Says which limit these recordings exceed, if any."""
    if len(recorded) > MAX_RECORDED:
        return f"a corpus holds at most {MAX_RECORDED} recordings"
    if len({(own.seed, own.cheat) for own in recorded}) > MAX_RECORDED_SEEDS:
        return f"a corpus holds recordings of at most {MAX_RECORDED_SEEDS} seeds"
    return ""


def write(folder: Path, contents: Contents) -> None:
    """Leaves out the islands that no longer fit into MAX_BYTES."""
    head = {
        "format": _FORMAT,
        "version": upgrade.CORPUS_VERSION,
        "game": contents.game,
        "source": contents.source and redact(asdict(contents.source)),
        "build": contents.build,
        "recorded": [own.to_json() for own in contents.recorded],
        "archive": contents.archive,
    }
    start, end = json.dumps(head).removesuffix("}") + ', "islands": [', "]}\n"
    room, kept = MAX_BYTES - len(start) - len(end), []
    for island in contents.islands:
        if len(text := json.dumps(island, separators=(",", ":"))) < room:
            kept.append(text)
            room -= len(text) + 1
    files.write_atomically(folder / NAME, start + ",".join(kept) + end)
