"""Runs inside a game in Python, and spells the parts of its values as the state reader does.

docs/interpreters.md describes those paths. A step is one link of a path, such as `.hp` or `[3]`.
"""

from __future__ import annotations

import enum
import functools
import random
import re
import zlib
from collections import deque
from types import SimpleNamespace
from typing import Any, Callable, Iterator, NamedTuple

ABSENT = "(absent)"
SET_LEVELS = 3  # Of a set's elements that count towards its text. Chosen by judgement.
_SCALARS = int, float, str, bytes, type(None)
_VECTORS = {"Rect": "xywh", "FRect": "xywh", "Vector2": "xy", "Vector3": "xyz", "Color": "rgba"}
_BARE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_STEP = re.compile(r'\.[^.[]+|\[(?:"[^"]*"|[^]"])*\]')

IsOwn = Callable[[type], bool]  # Says whether a class is the game's.


class Pair(NamedTuple):
    """An entry of a dict whose key has no spelling."""

    key: Any
    value: Any


def is_special(name: object) -> bool:
    return not isinstance(name, str) or name.startswith("__") and name.endswith("__")


def _spell_text(raw: bytes) -> str:
    if _BARE.fullmatch(text := raw.decode("latin-1")):
        return text
    plain = (c if " " <= c <= "~" and c not in '"\\' else f"\\x{ord(c):02x}" for c in text)
    return f'"{"".join(plain)}"'


def _spell_plain(key: object) -> str | None:
    if key is None or isinstance(key, bool):
        return {None: "null", True: "true", False: "false"}[key]
    if isinstance(key, (int, float)):
        return f"{key:.17g}" if isinstance(key, float) else str(int(key))
    if isinstance(key, (str, bytes)):
        return _spell_text(key.encode(errors="replace") if isinstance(key, str) else key)
    return f"{type(key).__name__}.{key.name}" if isinstance(key, enum.Enum) else None


def _spell(key: object) -> str | None:
    if not isinstance(key, tuple):
        return _spell_plain(key)
    words = [word for word in map(_spell_plain, key) if word is not None]
    return ",".join(words) + "," * (len(key) == 1) if len(words) == len(key) else None


def _letters(value: object) -> str:
    bases = (base for base in type(value).__mro__ if base.__module__.partition(".")[0] == "pygame")
    return next((_VECTORS[base.__name__] for base in bases if base.__name__ in _VECTORS), "")


def attributes(value: Any, is_own: IsOwn) -> dict[str, Any]:
    if isinstance(value, type):
        named = dict(vars(value)) if is_own(value) and not issubclass(value, enum.Enum) else {}
        return {k: v for k, v in named.items() if not is_special(k) and not hasattr(v, "__get__")}
    kind = type(value)
    is_read = is_own(kind) or kind is SimpleNamespace or kind.__module__ == "pygame.sprite"
    if not is_read or isinstance(value, (*_SCALARS, tuple, enum.Enum, random.Random)):
        return {}
    found = dict(getattr(value, "__dict__", {}))
    for base in kind.__mro__:
        for name, slot in vars(base).items():
            if type(slot).__name__ == "member_descriptor" and hasattr(value, name):
                found[name] = getattr(value, name)
    return {name: part for name, part in found.items() if not is_special(name)}


def parts(value: Any, is_own: IsOwn) -> Iterator[tuple[str, Any]]:
    """Yields each part with its step, in the reader's order. A set counts as having none."""
    if isinstance(value, Pair):
        yield from ((".key", value.key), (".value", value.value))
        return
    if isinstance(value, (list, tuple, deque)):
        yield from ((f"[{index}]", part) for index, part in enumerate([*value]))
    named = attributes(value, is_own)
    named.update((letter, getattr(value, letter)) for letter in _letters(value))
    numbered, pairs = {}, []
    for key, part in [*value.items()] if isinstance(value, dict) else ():
        if isinstance(key, int) and not isinstance(key, bool):
            numbered[int(key)] = part
        elif (spelled := _spell(key)) is not None:
            named[f"[{spelled}]"] = part
        else:
            pairs.append(Pair(key, part))
    yield from ((f"[{number}]", numbered[number]) for number in sorted(numbered))
    yield from ((name if name[:1] == "[" else f".{name}", named[name]) for name in sorted(named))
    yield from ((f"[#{index}]", pair) for index, pair in enumerate(pairs))


@functools.cache
def steps_in(path: str) -> list[str]:
    return _STEP.findall(path)


def key_of(owner: Any, step: str) -> Any:
    """Returns the index or key that a step in brackets spells. Raises KeyError if there is none."""
    word = step[1:-1]
    guess = int(word) if word.removeprefix("-").isdigit() else word
    if not isinstance(owner, dict) or guess in owner:
        return guess
    return {_spell(key): key for key in [*owner]}[word]


def part_at(owner: Any, step: str) -> Any:
    """Raises whatever the game's own objects raise if there is no such part."""
    if step[0] == ".":
        return getattr(owner, step[1:])
    if step[1] == "#":
        return [Pair(*item) for item in owner.items() if _spell(item[0]) is None][int(step[2:-1])]
    key = key_of(owner, step)
    # A defaultdict would make the entry up.
    return dict.get(owner, key, ABSENT) if isinstance(owner, dict) else owner[key]


def _content(value: Any, is_own: IsOwn, levels: int) -> str:
    if isinstance(value, (set, frozenset)):
        return repr(sorted(_content(each, is_own, levels - 1) for each in [*value] if levels))
    inner = parts(value, is_own) if levels else ()
    found = [(step, _content(part, is_own, levels - 1)) for step, part in inner]
    return repr(found) if found else text_of(value, is_own)


def text_of(value: Any, is_own: IsOwn) -> str:
    """Returns a literal if there is one, and else a text in parentheses."""
    if isinstance(value, enum.Enum):
        return f"({type(value).__name__}.{value.name})"
    if isinstance(value, _SCALARS):
        return repr(value)
    if isinstance(value, random.Random):
        return f"(state {zlib.crc32(repr(random.Random.getstate(value)).encode())})"
    if isinstance(value, (set, frozenset)):
        content = _content(value, is_own, SET_LEVELS).encode()
        return f"({len(value)} items, hash {zlib.crc32(content)})"
    if isinstance(value, bytearray):
        return f"({len(value)} bytes, hash {zlib.crc32(value)})"
    return f"({getattr(value, '__qualname__', '') if callable(value) else type(value).__name__})"
