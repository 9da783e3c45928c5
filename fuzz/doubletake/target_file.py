"""Reads a target file, and says exactly what is wrong with one that is not right."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any, Callable, Mapping

from . import __version__, keys
from .errors import UserError, suggest
from .target import MAIN, PLACEHOLDER, Build, Glyphs, KeyMap, Layout, Limits, Saves, Target
from .text import clip

DEFAULT_FILE = Path("doubletake.toml")
MAX_BYTES = 1 << 20
DEFAULT_DIRECTIONS = ("Up", "NumPad9", "Right", "NumPad3", "Down", "NumPad1", "Left", "NumPad7")

# A reader returns the value to keep, or raises ValueError with what was expected.
Reader = Callable[[Any], Any]


def _typed(kind: type, expected: str) -> Reader:
    def read(value: Any) -> Any:
        if type(value) is not kind:
            raise ValueError(f"expected {expected}, found {value!r}.")
        return value

    return read


_integer = _typed(int, "a whole number")
_boolean = _typed(bool, "true or false")


def _text(value: Any) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise ValueError(f"expected text in quotes, found {value!r}.")
    return value


def _list_of(read: Reader, example: str) -> Reader:
    as_list = _typed(list, f"a list such as {example}")
    return lambda value: tuple(map(read, as_list(value)))


def _positive(value: Any) -> float:
    if type(value) not in (int, float) or not 0 < value < 1e9:
        raise ValueError(f"expected a number above 0, found {value!r}.")
    return float(value)


def _megabytes(value: Any) -> int:
    return max(1, int(_positive(value)))


def _failing_status(value: Any) -> int:
    if not 1 <= _integer(value) <= 255:
        raise ValueError(f"expected an exit status from 1 to 255, found {value}.")
    return int(value)


def _key(value: Any) -> str:
    return keys.canonical(_text(value))


def _direction(value: Any) -> str:
    return "" if value == "" else _key(value)


def _glyph(value: Any) -> str:
    if not _text(value):
        raise ValueError('expected at least one character, such as "@".')
    return str(value)


def _rectangle(value: Any) -> tuple[int, ...]:
    numbers: tuple[int, ...] = _list_of(_integer, "[x, y, width, height]")(value)
    if len(numbers) != 4 or min(numbers) < 0 or 0 in numbers[2:]:
        raise ValueError(f"expected [x, y, width, height] with a size above 0, found {value!r}.")
    return numbers


def _pattern(value: Any) -> str:
    try:
        return re.compile(_text(value)).pattern
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}.") from None


def _command(*allowed: str) -> Reader:
    known = ("root", "python", *allowed)

    def read(value: Any) -> tuple[str, ...]:
        words: tuple[str, ...] = _list_of(_text, '["{root}/game", "--flag"]')(value)
        for word in words:
            for name in PLACEHOLDER.findall(word):
                if name not in known:
                    raise ValueError(f"{{{name}}} is no placeholder here. {suggest(name, known)}")
            if "{replays}" in word and word != "{replays}":
                raise ValueError("{replays} becomes several arguments, so it must stand alone.")
        return words

    return read


_keys = _list_of(_key, '["Esc", "Shift+T"]')
_texts = _list_of(_text, '["text"]')
_codes = _list_of(_failing_status, "[1]")

_BUILD = {
    "build": _command(),
    "play": _command("endpoint", "seed", "replay"),
    "replay": _command("replay", "replays", "seed"),
    "requires": _texts,
    "remedy": _text,
}
_TOP = {
    **_BUILD,
    "name": _text,
    "bot": _text,
    "cheat_args": _command(),
    "option_args": _list_of(_command(), '[["--no-music"]]'),
    "inspect_args": _command("step"),
    "break_args": _command("step"),
    "desync_exit": _codes,
    "incompatible_exit": _codes,
    "compare_screens": _boolean,
}
_TABLES: dict[str, Mapping[str, Reader]] = {
    "glyphs": {"player": _glyph, "blocked": _text, "food": _text, "dose": _text},
    "keys": {
        **dict.fromkeys(keys.COMPASS, _direction),
        **dict.fromkeys(("extra", "start", "continue", "restart", "new_game", "quit"), _keys),
        "ui": _list_of(_keys, '[["QuestionMark", "Esc"]]'),
    },
    "screen": {
        "map": _rectangle,
        "masks": _list_of(_rectangle, "[[70, 0, 8, 1]]"),
        "prompts": _texts,
    },
    "saves": {"tags": _pattern, "version": _pattern},
    "limits": {
        "reply_seconds": _positive,
        "start_seconds": _positive,
        "memory_mb": _megabytes,
        "file_mb": _megabytes,
    },
}
_table = _typed(dict, "a table")


def _misplaced(key: str, where: str, known: Mapping[str, Reader]) -> str:
    if where and key in _TOP:
        return "It belongs at the top of the file, above the first [table]."
    homes = [name for name, table in _TABLES.items() if key in table]
    if homes:
        return f"It belongs under [{homes[0]}]."
    # Target files have no version, so this is how a newer one shows.
    return f"{suggest(key, known)} If it is newer than doubletake {__version__}, update."


def _read_table(raw: Mapping[str, Any], readers: Mapping[str, Reader], where: str) -> Any:
    values = {}
    for key, value in raw.items():
        if key not in readers:
            raise ValueError(f"unknown key '{where}{key}'. {_misplaced(key, where, readers)}")
        try:
            values[key] = readers[key](value)
        except ValueError as error:
            raise ValueError(f"'{where}{key}': {error}") from None
    return values


def _key_map(values: dict[str, Any]) -> KeyMap:
    directions = tuple(values.pop(*way) for way in zip(keys.COMPASS, DEFAULT_DIRECTIONS))
    if not any(directions):
        raise ValueError("'keys': every direction is disabled. Leave the bot at least one.")
    if "continue" in values:
        values["dismiss"] = values.pop("continue")
    values["ui"] = tuple(filter(None, values.get("ui", ())))
    return KeyMap(directions, **values)


def _builds(main: Build, raw: Mapping[str, Any]) -> dict[str, Build]:
    builds = {MAIN: main}
    for name, table in _read_table(raw, dict.fromkeys(raw, _table), "builds.").items():
        builds[name] = Build(**_read_table(table, _BUILD, f"builds.{name}."))
        if not re.fullmatch(r"[\w.-]+", name):
            raise ValueError(f"'builds.{name}': name it with letters, digits, '.', '-' and '_'.")
        if name == "main":
            raise ValueError("'builds.main': reports call the top-level build that. Rename this.")
        if not builds[name].play and not builds[name].replay:
            raise ValueError(f"'builds.{name}' has nothing to run. Give it 'play' or 'replay'.")
    return builds


def _culprit(error: tomllib.TOMLDecodeError, text: str) -> str:
    """The line that an error points at, and the name of a look-alike character there."""
    if not (place := re.search(r"line (\d+), column (\d+)", str(error))):
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
    found = line[column - 1 : column]
    if found.isascii():
        return f"\n  {clip(line, 100)}"
    return f" Retype the U+{ord(found):04X} {unicodedata.name(found, 'character').lower()} there."


def parse(text: str, path: Path) -> Target:
    try:
        top_readers = {**_TOP, **dict.fromkeys([*_TABLES, "builds"], _table)}
        top = _read_table(tomllib.loads(text), top_readers, "")
        tables = {
            name: _read_table(top.pop(name, {}), readers, f"{name}.")
            for name, readers in _TABLES.items()
        }
        main = Build(**{name: top.pop(name) for name in _BUILD if name in top})
        if not main.play:
            raise ValueError("'play' is missing. It is the command that starts the game.")
        return Target(
            name=top.pop("name", "") or path.stem,
            path=path,
            text=text,
            root=path.parent,
            builds=_builds(main, top.pop("builds", {})),
            keys=_key_map(tables["keys"]),
            glyphs=Glyphs(**tables["glyphs"]),
            screen=Layout(**tables["screen"]),
            saves=Saves(**tables["saves"]),
            limits=Limits(**tables["limits"]),
            **top,
        )
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: not valid TOML: {error}.{_culprit(error, text)}") from None
    except RecursionError:
        raise UserError(f"{path}: nested too deeply. A target needs two levels.") from None
    except ValueError as error:
        raise UserError(f"{path}: {error}") from None


def local() -> Path | None:
    """The working folder's target file, which a command takes when none is named."""
    return DEFAULT_FILE if DEFAULT_FILE.exists() else None


def load(path: Path) -> Target:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"{path}: {error.strerror}. Name a target file; `doubletake init` writes one."
        ) from None
    if len(data) > MAX_BYTES:
        raise UserError(f"{path}: larger than 1 MiB, so not a target file.")
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}:{line}: not UTF-8 text. Save it as UTF-8.") from None
    return parse(re.sub(r"\r\n?", "\n", text), path.resolve())
