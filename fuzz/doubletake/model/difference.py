"""Compares two states field by field, matching the pieces of a list by identity."""

import json
import re
from dataclasses import dataclass
from typing import Any, Iterator

from ..support.text import clip

ABSENT = "(absent)"
_IDENTITY = "id"


@dataclass(frozen=True)
class Difference:
    path: str  # Such as creatures[4].x
    a: str
    b: str

    @property
    def field(self) -> str:
        """The path without its indices, which is the same for every piece of a kind."""
        return re.sub(r"\[[^]]*\]", "[]", self.path)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _leaf(path: str, a: Any, b: Any) -> Difference:
    texts = _shown(a), _shown(b)
    if texts[0] == texts[1]:
        texts = json.dumps(a), json.dumps(b)
    # Long values are cut to where they part.
    same = next((i for i, (x, y) in enumerate(zip(*texts)) if x != y), min(map(len, texts)))
    skip = max(0, same - 12) if max(map(len, texts)) > 80 else 0
    return Difference(path, *(clip(("…" if skip else "") + text[skip:], 80) for text in texts))


def _by_identity(items: list[Any]) -> dict[str, Any] | None:
    if not all(isinstance(item, dict) and _IDENTITY in item for item in items):
        return None
    pieces = {_shown(item[_IDENTITY]): item for item in items}
    return pieces if len(pieces) == len(items) else None


def _members(path: str, a: dict[str, Any], b: dict[str, Any], form: str) -> Iterator[Difference]:
    for name in {**a, **b}:
        inner = form.format(path, name).lstrip(".")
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
        pieces = _by_identity(a), _by_identity(b)
        if pieces[0] is None or pieces[1] is None:
            numbered = ({str(i): item for i, item in enumerate(items)} for items in (a, b))
            yield from _members(path, next(numbered), next(numbered), "{}[{}]")
        elif pieces[0] == pieces[1]:
            yield _leaf(f"{path}.(order)", " ".join(pieces[0]), " ".join(pieces[1]))
        else:
            yield from _members(path, pieces[0], pieces[1], "{}[{}]")
    else:
        yield _leaf(path, a, b)


def representative(found: list[Difference], limit: int) -> list[Difference]:
    """At most `limit` of them, with one of each field before a second of any."""
    seen: dict[str, int] = {}
    ranked = []
    for position, difference in enumerate(found):
        seen[difference.field] = seen.get(difference.field, 0) + 1
        ranked.append((seen[difference.field], position, difference))
    return [difference for _, _, difference in sorted(ranked)[:limit]]
