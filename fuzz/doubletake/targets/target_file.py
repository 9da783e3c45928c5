"""Finds and reads a target file, and says exactly what is wrong with one that is not right."""

import dataclasses
import hashlib
import re
import shutil
import unicodedata
from pathlib import Path
from typing import Any, TypeVar, get_origin

import tomllib

from ..model.target import MAIN, Build, State, Target
from ..support import cache, files, git, typed
from ..support.errors import UserError, suggest
from ..support.text import clip
from ..support.version import __version__
from .displays import DISPLAYS, own_host

DEFAULT_FILE = Path("doubletake.toml")
MAX_BYTES = 1 << 20

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED_TARGET = Path("fuzz/targets/comedown.toml")
_TOP = [*typed.fields_of(Build), *typed.fields_of(Target), "builds"]
_EXPECTED = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number above 0",
    bool: "true or false",
    tuple: 'a list such as ["one", "two"]',
}

T = TypeVar("T")


def _misplaced(key: str, table: str, known: list[str]) -> str:
    if table and key in _TOP:
        return "It belongs at the top of the file, above the first [table]."
    for name, field in typed.fields_of(Target).items():
        if dataclasses.is_dataclass(field.type) and key in typed.fields_of(field.type):
            return f"It belongs under [{name}]."
    # Target files have no version, so this is how a newer one shows.
    return f"{suggest(key, known)} If it is newer than doubletake {__version__}, update."


def _read(kind: type[T], raw: Any, table: str = "") -> T:
    try:
        return typed.load(kind, raw, closed=True)
    except typed.Misfit as misfit:
        path = f"{table}.{misfit.path}".strip(".")
        if key := misfit.unknown:
            remedy = _misplaced(key, path, list(typed.fields_of(misfit.wanted)) if path else _TOP)
            raise ValueError(f"unknown key '{f'{path}.{key}'.lstrip('.')}'. {remedy}") from None
        expected = _EXPECTED.get(get_origin(misfit.wanted) or misfit.wanted, "a table")
        problem = misfit.problem or f"expected {expected}, found {misfit.value!r}."
        raise ValueError(f"'{path}': {problem}") from None


def _further_build(name: str, raw: Any) -> Build:
    build = _read(Build, raw, f"builds.{name}")
    if not re.fullmatch(r"[\w.-]+", name):
        raise ValueError(f"'builds.{name}': name it with letters, digits, '.', '-' and '_'.")
    if name == "main":
        raise ValueError("'builds.main': reports call the top-level build that. Rename this.")
    if not build.play and not build.replay:
        raise ValueError(f"'builds.{name}' has nothing to run. Give it 'play' or 'replay'.")
    return build


def _hosted(target: Target, raw: dict[str, Any]) -> Target:
    """Nothing is assumed of an unmodified game: neither its player's glyph, nor how it quits."""
    glyphs, keys, display = target.glyphs, target.keys, DISPLAYS.get(target.host)
    if not (display or own_host()):
        expected = " or ".join(f'"{name}"' for name in DISPLAYS)
        raise ValueError(f"'host': expected {expected}, found {target.host!r}.")
    if not raw.get("glyphs"):
        glyphs = dataclasses.replace(glyphs, player="")
    if "quit" not in raw.get("keys", ()):
        keys = dataclasses.replace(keys, quit=display.quit_keys if display else ())
    if ("load" in raw.get("keys", ())) != bool(keys.save) and (keys.save or keys.load):
        raise ValueError(
            "'keys': 'save' and 'load' go together. Give both, or neither. For a game that loads "
            "its save by itself when it starts, write load = []."
        )
    if not target.state.fields and target.state != State():
        raise ValueError("'state' names no 'fields'. List globals, or write fields = \"auto\".")
    return dataclasses.replace(target, glyphs=glyphs, keys=keys)


def _target(raw: dict[str, Any]) -> Target:
    further = _read(dict[str, Any], raw.pop("builds", {}), "builds")
    main = _read(Build, {key: raw.pop(key) for key in typed.fields_of(Build) if key in raw})
    if isinstance(state := raw.get("state"), dict) and state.get("fields") == "auto":
        state["fields"] = ["auto"]
    target = _read(Target, raw)
    if not main.play:
        raise ValueError("'play' is missing. It is the command that starts the game.")
    if "host" in raw:
        target = _hosted(target, raw)
    elif stray := raw.keys() & {"allow", "state"}:
        raise ValueError(f"'{stray.pop()}' is for unmodified games. Add host = \"terminal\".")
    if not target.keys.moves:
        raise ValueError("'keys': every direction is disabled. Leave the bot at least one.")
    ambiguous = {*target.ok_exit} & {*target.desync_exit, *target.incompatible_exit}
    if ambiguous and main.replay:
        raise ValueError(
            f"'ok_exit' has {min(ambiguous)}, which also means that a replay failed. "
            "Take it out of 'desync_exit' and 'incompatible_exit'."
        )
    builds = {name: _further_build(name, table) for name, table in further.items()}
    return dataclasses.replace(target, builds={MAIN: main, **builds})


def _culprit(error: tomllib.TOMLDecodeError, text: str) -> str:
    """Returns the line that an error points at, or the name of a look-alike character there."""
    if not (place := re.search(r"line (\d+), column (\d+)", str(error))):
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
    found = line[column - 1 : column]
    if found.isascii():
        return f"\n  {clip(line, 100)}"
    return f" Retype the U+{ord(found):04X} {unicodedata.name(found, 'character').lower()} there."


def parse(text: str, path: Path) -> Target:
    try:
        target = _target(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: not valid TOML: {error}.{_culprit(error, text)}") from None
    except RecursionError:
        raise UserError(f"{path}: nested too deeply. A target needs two levels.") from None
    except ValueError as error:
        raise UserError(f"{path}: {error}") from None
    root, name = path.parent, target.name or path.stem
    tree = git.repository(root) or root
    return dataclasses.replace(target, name=name, path=path, text=text, root=root, tree=tree)


def local() -> Path | None:
    """Returns the working folder's target file, which a command takes when none is named."""
    return DEFAULT_FILE if DEFAULT_FILE.exists() else None


def bundled_source() -> Path:
    """Returns the checkout, or once installed a copy of the source that came with the package."""
    bundled = _PACKAGE / "bundled"
    if not bundled.is_dir():
        return _PACKAGE.parents[1]
    version = hashlib.sha256()
    for path in sorted(bundled.rglob("*")):
        version.update(path.read_bytes() if path.is_file() else b"")
    return cache.entry(
        f"bundled-{version.hexdigest()[:12]}",
        lambda folder: shutil.copytree(bundled, folder, dirs_exist_ok=True),
    )


def _is_bundled(path: Path) -> bool:
    source = bundled_source().resolve()
    return any(path.is_relative_to(source / folder) for folder in ("fuzz/targets", "examples"))


def load(path: Path | None) -> Target:
    """Reads a target file. With None, it reads the bundled game's."""
    path = path or bundled_source() / _BUNDLED_TARGET
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UserError(f"{path}: larger than 1 MiB, so not a target file.")
        target = parse(re.sub(r"\r\n?", "\n", files.decode(data)), path.resolve())
        return dataclasses.replace(target, bundled=_is_bundled(target.path))
    except OSError as error:
        raise UserError(
            f"{path}: {error.strerror}. Name a target file; `doubletake init` writes one."
        ) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}:{line}: not UTF-8 text. Save it as UTF-8.") from None
