"""A target: all that the harness knows about a game. `target_file` reads one."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Mapping, Sequence

Command = tuple[str, ...]
Keys = tuple[str, ...]
Rectangle = tuple[int, int, int, int]  # x, y, width, height

PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z_]+)\}")
MAIN = ""  # The name of the build that the target file describes at its top level.


@dataclass(frozen=True)
class Build:
    build: Command = ()
    play: Command = ()
    replay: Command = ()
    requires: tuple[str, ...] = ()
    remedy: str = ""


@dataclass(frozen=True)
class Glyphs:
    player: str = "@"
    blocked: str = "#"
    food: str = ""
    dose: str = ""


@dataclass(frozen=True)
class KeyMap:
    directions: Keys  # In the order of keys.COMPASS; "" where the game has none.
    extra: Keys = ()
    ui: tuple[Keys, ...] = ()
    start: Keys = ()
    dismiss: Keys = ("Enter", "Space", "Esc")  # The file calls these `continue`.
    restart: Keys = ()
    new_game: Keys = ()
    quit: Keys = ("Q",)

    @property
    def moves(self) -> Keys:
        return tuple(key for key in self.directions if key)


@dataclass(frozen=True)
class Layout:
    map: Rectangle | None = None
    masks: tuple[Rectangle, ...] = ()
    prompts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Saves:
    tags: str | None = None
    # The `format` in a Godot heading is the engine's own, and says nothing of the game's saves.
    version: str = r'(?m)("version"\s*:\s*|^\w*version = |^(?!.?\[gd_).*?\bformat=)("?[\w.]+)'


@dataclass(frozen=True)
class Limits:
    reply_seconds: float = 2.0
    start_seconds: float = 20.0
    memory_mb: int = 4096
    file_mb: int = 1024


@dataclass(frozen=True)
class Target:
    name: str
    path: Path
    text: str
    root: Path
    builds: Mapping[str, Build]
    keys: KeyMap
    glyphs: Glyphs = field(default_factory=Glyphs)
    screen: Layout = field(default_factory=Layout)
    saves: Saves = field(default_factory=Saves)
    limits: Limits = field(default_factory=Limits)
    cheat_args: Command = ()
    option_args: tuple[Command, ...] = ()
    inspect_args: Command = ()
    break_args: Command = ()
    desync_exit: tuple[int, ...] = (1,)
    incompatible_exit: tuple[int, ...] = (3,)
    compare_screens: bool = True
    bot: str = ""

    def expand(self, command: Command, replays: Sequence[Path] = (), **values: object) -> list[str]:
        """`command` with its placeholders filled in. Those without a value stay as they are."""
        values.update(root=self.root, python=sys.executable)
        if replays:
            values["replay"] = replays[0]
        words: list[str] = []
        for word in command:
            if word == "{replays}" and replays:
                words += map(str, replays)
            else:
                words.append(PLACEHOLDER.sub(lambda m: str(values.get(m[1], m[0])), word))
        return words
