"""A `Target` is all that the harness is told about a game. Its fields are a target file's keys.

docs/targets.md explains each key. An `Annotated` type here carries the function that checks it.
"""

import functools
import re
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Callable, NamedTuple, Sequence

from ..support.errors import suggest
from .keys import COMPASS, canonical, control

PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z_]+)\}")
MAIN = ""  # The name of the build that the target file describes at its top level.
IN_HOME = "~/"  # It begins a path in the game's home.
MAX_SEED = (1 << 64) - 1


def _such_that(holds: Callable[[Any], object], expected: str) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if not holds(value):
            shown = list(value) if isinstance(value, tuple) else value
            raise ValueError(f"expected {expected}, found {shown!r}.")
        return value

    return read


def _command(*allowed: str) -> Callable[[Sequence[str]], Sequence[str]]:
    known = ("root", "python", *allowed)

    def read(words: Sequence[str]) -> Sequence[str]:
        for word in words:
            for name in PLACEHOLDER.findall(word):
                if name not in known:
                    raise ValueError(f"{{{name}}} is no placeholder here. {suggest(name, known)}")
            if "{replays}" in word and word != "{replays}":
                raise ValueError("{replays} becomes several arguments, so it must stand alone.")
        return words

    return read


def _pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}.") from None


Text = Annotated[str, _such_that(lambda text: "\0" not in text, "text in quotes")]
Command = tuple[Text, ...]
Arguments = Annotated[Command, _command()]
Key = Annotated[str, canonical]
Keys = tuple[Key, ...]
Direction = Annotated[str, lambda key: key and canonical(key)]  # "" where the game has none.
Pattern = Annotated[str, _pattern]
Positive = Annotated[float, _such_that(lambda number: 0 < number < 1e9, "a number above 0")]
Status = Annotated[int, _such_that(lambda n: 0 <= n <= 255, "an exit status from 0 to 255")]
BadStatus = Annotated[int, _such_that(lambda n: 1 <= n <= 255, "an exit status from 1 to 255")]
FileName = Annotated[str, _such_that(re.compile(r"(?!\.+$)[^/\0]*").fullmatch, "a file's name")]
Rectangle = Annotated[
    tuple[int, ...],
    _such_that(
        lambda numbers: len(numbers) == 4 and min(numbers) >= 0 and 0 not in numbers[2:],
        "[x, y, width, height] with a size above 0",
    ),
]
SeedRange = Annotated[
    tuple[int, ...],
    _such_that(
        lambda seeds: len(seeds) == 2 and 0 <= seeds[0] < seeds[1] <= MAX_SEED,
        f"[lowest, highest], rising, from 0 to {MAX_SEED}",
    ),
]
Size = Annotated[
    tuple[int, ...],
    _such_that(
        lambda sides: len(sides) == 2 and all(2 <= side <= 300 for side in sides),
        "[width, height], each from 2 to 300",
    ),
]
WindowSize = Annotated[
    tuple[int, ...],
    _such_that(
        lambda sides: len(sides) == 2 and all(1 <= side <= 1000 for side in sides),
        "[width, height], each from 1 to 1000 pixels",
    ),
]
Allowance = Annotated[
    str, _such_that(("network", "programs").__contains__, '"network" or "programs"')
]
_ELSEWHERE = {"name": None}  # Not a key of the file.


@dataclass(frozen=True)
class Build:
    build: Arguments = ()
    play: Annotated[Command, _command("endpoint", "seed", "replay")] = ()
    replay: Annotated[Command, _command("replay", "replays", "seed")] = ()
    requires: tuple[Text, ...] = ()
    remedy: str = ""


@dataclass(frozen=True)
class Glyphs:
    player: Annotated[str, _such_that(bool, 'at least one character, such as "@"')] = "@"
    blocked: str = "#"
    food: str = ""
    dose: str = ""


@dataclass(frozen=True)
class KeyMap:
    north: Direction = "Up"
    northeast: Direction = "NumPad9"
    east: Direction = "Right"
    southeast: Direction = "NumPad3"
    south: Direction = "Down"
    southwest: Direction = "NumPad1"
    west: Direction = "Left"
    northwest: Direction = "NumPad7"
    extra: Keys = ()
    never: Keys = ()
    hold: tuple[Annotated[str, control], ...] = ()
    combos: Annotated[tuple[Keys, ...], lambda sequences: tuple(filter(None, sequences))] = ()
    ui: Annotated[tuple[Keys, ...], lambda sequences: tuple(filter(None, sequences))] = ()
    options: Annotated[tuple[Keys, ...], lambda sequences: tuple(filter(None, sequences))] = ()
    start: Keys = ()
    dismiss: Keys = field(default=("Enter", "Space", "Esc"), metadata={"name": "continue"})
    restart: Keys = ()
    new_game: Keys = ()
    save: Keys = ()
    load: Keys = ()
    quit: Keys = ("Q",)

    @functools.cached_property
    def directions(self) -> Keys:
        """The key of each direction, in the order of COMPASS."""
        return tuple(getattr(self, name) for name in COMPASS)

    @functools.cached_property
    def moves(self) -> Keys:
        return tuple(filter(None, self.directions))


@dataclass(frozen=True)
class Layout:
    map: Rectangle | None = None
    masks: tuple[Rectangle, ...] = ()
    prompts: tuple[str, ...] = ()
    size: Size = (80, 24)  # Of a hosted game's terminal.
    window: WindowSize | None = None  # What a hosted game's window is resized to.


@dataclass(frozen=True)
class State:
    """What the host reads from the game's memory."""

    fields: Command = ()
    clock: Text = ""
    ignore: Command = ()
    arrays: Command = ()
    reader: Text = ""  # The host's state reader, if not its usual one.
    # The fields are read only for a dump. A checkpoint holds the screen and the clock.
    is_lazy: bool = field(default=False, metadata=_ELSEWHERE)

    def with_first_elements(self) -> "State":
        """Returns it with no array's length taken from the size of its block."""
        return replace(self, arrays=(*self.arrays, "*[1]"))


@dataclass(frozen=True)
class Hints:
    """What the user tells the search, which would otherwise have to find it out."""

    progress: Command = ()
    place: Command = ()
    end: tuple[Annotated[Text, _such_that(str.strip, "a text or a number's name")], ...] = ()


@dataclass(frozen=True)
class Saves:
    tags: Pattern | None = None
    # The `format` in a Godot heading is the engine's own, and says nothing of the game's saves.
    version: Pattern = r'(?m)("version"\s*:\s*|^\w*version = |^(?!.?\[gd_).*?\bformat=)("?[\w.]+)'
    changes_on_load: Pattern | None = None
    start: Command = ()  # Each is PATH or PATH=PLACE.
    share: bool = False


class SaveFile(NamedTuple):
    """A file of the user's that every run starts with."""

    place: str  # In the home, absolute, or from the folder that the game starts in.
    data: bytes


@dataclass(frozen=True)
class Limits:
    reply_seconds: Positive = 2.0
    start_seconds: Positive = 20.0
    memory_mb: Positive = 4096
    file_mb: Positive = 1024


@dataclass(frozen=True)
class Target:
    name: str = ""
    path: Path = field(default=Path(), metadata=_ELSEWHERE)
    text: str = field(default="", metadata=_ELSEWHERE)
    root: Path = field(default=Path(), metadata=_ELSEWHERE)
    # The repository that holds the root, or else the root.
    tree: Path = field(default=Path(), metadata=_ELSEWHERE)
    builds: dict[str, Build] = field(default_factory=dict, metadata=_ELSEWHERE)
    # As typed after --, for a game that has no target file.
    program: tuple[str, ...] = field(default=(), metadata=_ELSEWHERE)
    bundled: bool = field(default=False, metadata=_ELSEWHERE)  # Our own game, or an example.
    own_saves: tuple[SaveFile, ...] = field(default=(), metadata=_ELSEWHERE, repr=False)
    host: Text = ""  # The display of an unmodified game. Without one, it speaks the protocol.
    private: Arguments = ()
    unconfined: bool = False
    allow: tuple[Allowance, ...] = ()
    keys: KeyMap = KeyMap()
    glyphs: Glyphs = Glyphs()
    screen: Layout = Layout()
    state: State = State()
    search: Hints = Hints()
    saves: Saves = Saves()
    limits: Limits = Limits()
    seeds: SeedRange = (0, MAX_SEED)
    cheat_args: Arguments = ()
    option_args: tuple[Arguments, ...] = ()
    inspect_args: Annotated[Command, _command("step")] = ()
    break_args: Annotated[Command, _command("step")] = ()
    replay_name: FileName = ""
    ok_exit: tuple[Status, ...] = (0,)
    ok_messages: tuple[Text, ...] = ()
    desync_exit: tuple[BadStatus, ...] = (1,)
    incompatible_exit: tuple[BadStatus, ...] = (3,)
    compare_screens: bool = True
    from_home: tuple[Text, ...] = ()
    bot: Text = ""

    @property
    def hides_recordings(self) -> bool:
        """Whether the game's own recordings stay out of our results: one may hold a loaded save."""
        return bool(self.own_saves) and not self.saves.share

    def fit_seed(self, seed: int) -> int:
        """Returns `seed` if the game takes it, or else one that it does."""
        low, high = self.seeds
        return seed if low <= seed <= high else low + seed % (high - low + 1)

    def expand(self, command: Command, replays: Sequence[Path] = (), **values: object) -> list[str]:
        """Fills in the placeholders of `command`. Those without a value stay as they are."""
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
