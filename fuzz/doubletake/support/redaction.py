"""Keeps the secrets of the environment out of the files that users share.

A game may print its environment as it dies, and a command or CFLAGS may hold a token. Each such
value is stored as a placeholder, as in `<secret STEAM_PASSWORD>`.
"""

import os
import re
from typing import Any, Callable, Iterator

_SECRET_NAME = (
    r"\w*(?:TOKEN|SECRET|PASS(?!IVE|ES)|CREDENTIAL|AUTH(?!OR(?!IZ))|COOKIE|WEBHOOK|APIKEY)\w*"
    r"|(?:\w*_)?(?:KEY|PAT|DSN)(?:_\w*)?|\w+_PWD"
)
_DEFINITION = re.compile(rf"(?:-D|\b)({_SECRET_NAME})=[\\'\"]*([^\s\\'\"]+)", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
# These lengths were chosen by judgement. A shorter word or number may be a game's name or a seed.
SHORTEST_SECRET = 8
SHORTEST_PLAIN_SECRET = 16  # For a value of only letters, or only digits.


def _candidates() -> Iterator[tuple[str, str]]:
    for name, value in os.environ.items():
        if re.fullmatch(_SECRET_NAME, name, re.IGNORECASE):
            yield name, value
        for inner_name, inner_value in _DEFINITION.findall(value):
            yield f"{inner_name} in {name}", inner_value
        for password in _URL_PASSWORD.findall(value):
            yield f"in {name}", password


def _secrets() -> list[tuple[str, str]]:
    """Pairs each secret with its placeholder. The longest comes first: it may contain another."""
    found = []
    for label, value in _candidates():
        is_plain = value.isalpha() or value.isdigit()
        shortest = SHORTEST_PLAIN_SECRET if is_plain else SHORTEST_SECRET
        if len(value) >= shortest and not os.path.exists(value):
            found.append((value, f"<secret {label}>"))
    return sorted(found, key=lambda pair: (-len(pair[0]), pair))


def _map_texts(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, str):
        return change(data)
    if isinstance(data, dict):
        return {_map_texts(key, change): _map_texts(item, change) for key, item in data.items()}
    if isinstance(data, (list, tuple)):
        return [_map_texts(item, change) for item in data]
    return data


def _replace_all(data: Any, pairs: list[tuple[str, str]]) -> Any:
    def change(text: str) -> str:
        for old, new in pairs:
            text = text.replace(old, new)
        return text

    return _map_texts(data, change) if pairs else data


def redact(data: Any) -> Any:
    """Replaces each secret in `data`, which is a text or anything else that JSON can hold."""
    return _replace_all(data, _secrets())


def redact_bytes(data: bytes) -> bytes:
    return os.fsencode(redact(os.fsdecode(data)))


def restore(data: Any) -> Any:
    """Undoes `redact`, for a resumed campaign that must run the same command again."""
    return _replace_all(data, [(placeholder, value) for value, placeholder in _secrets()])
