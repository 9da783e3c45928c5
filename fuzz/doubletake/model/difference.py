"""Compares two states field by field. Items of a list are matched by `id`, if they have one."""

import json
import re
from dataclasses import dataclass
from typing import Any, Iterator

from ..support.text import clip

ABSENT = "(absent)"
_IDENTITY = "id"


@dataclass(frozen=True)
class Difference:
    """One field that differs, with its value in run a and in run b."""

    path: str  # Such as creatures[4].x
    a: str
    b: str

    @property
    def field(self) -> str:
        """Returns the path without its indices, such as creatures[].x."""
        return re.sub(r"\[[^]]*\]", "[]", self.path)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _leaf(path: str, a: Any, b: Any) -> Difference:
    texts = _shown(a), _shown(b)
    if texts[0] == texts[1]:
        texts = json.dumps(a), json.dumps(b)
    # A long value is cut so that it starts just before the first character that differs.
    same = next((i for i, (x, y) in enumerate(zip(*texts)) if x != y), min(map(len, texts)))
    skip = max(0, same - 12) if max(map(len, texts)) > 80 else 0
    return Difference(path, *(clip(("…" if skip else "") + text[skip:], 80) for text in texts))


def _by_identity(items: list[Any]) -> dict[str, Any] | None:
    """Indexes the items by `id`, or returns None unless each has an id of its own."""
    if not all(isinstance(item, dict) and _IDENTITY in item for item in items):
        return None
    by_id = {_shown(item[_IDENTITY]): item for item in items}
    return by_id if len(by_id) == len(items) else None


def _by_index(items: list[Any]) -> dict[str, Any]:
    return {str(index): item for index, item in enumerate(items)}


def _members(path: str, a: dict[str, Any], b: dict[str, Any], form: str) -> Iterator[Difference]:
    for name in {**a, **b}:
        # The entries of a map are named by their keys, in brackets.
        inner = path + name if name.startswith("[") else form.format(path, name).lstrip(".")
        if name in a and name in b:
            yield from differences(a[name], b[name], inner)
        else:
            present = clip(_shown(a[name] if name in a else b[name]), 80)
            yield Difference(inner, *((present, ABSENT) if name in a else (ABSENT, present)))


def differences(a: Any, b: Any, path: str = "") -> Iterator[Difference]:
    if a == b:
        return
    if isinstance(a, dict) and isinstance(b, dict):
        yield from _members(path, a, b, "{}.{}")
    elif isinstance(a, list) and isinstance(b, list):
        items_a, items_b = _by_identity(a), _by_identity(b)
        if items_a is None or items_b is None:
            yield from _members(path, _by_index(a), _by_index(b), "{}[{}]")
        elif items_a == items_b:
            yield _leaf(f"{path}.(order)", " ".join(items_a), " ".join(items_b))
        else:
            yield from _members(path, items_a, items_b, "{}[{}]")
    else:
        yield _leaf(path, a, b)


def representative(found: list[Difference], limit: int) -> list[Difference]:
    """Picks at most `limit` differences, with one of each field before a second of any."""
    seen: dict[str, int] = {}
    ranked = []
    for position, difference in enumerate(found):
        seen[difference.field] = seen.get(difference.field, 0) + 1
        ranked.append((seen[difference.field], position, difference))
    return [difference for _, _, difference in sorted(ranked)[:limit]]
