"""Finds the meaningless labels in a save, and hashes the save without them.

Each label is rewritten to a placeholder that counts labels in order of first appearance, and every
other byte is hashed as it stands. Nothing is parsed and written back, because a parser forgives
just the changes that a tripwire must notice: `1` for `1.0`, indentation, field order.

Two files get the same normalised text only if they differ by a relabelling. A file's own `«` is
doubled, so it cannot pass for a placeholder; and a preset still recognises its own output, so that
output is never mistaken for a file that is hashed as it is.
"""

import hashlib
import heapq
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

from ..support.errors import UserError

Label = tuple[bytes, int, int]  # its namespace, and where in the file it starts and ends

_OPEN = "«".encode()
_CLOSE = "»".encode()
_BOM = rb"(?:\xef\xbb\xbf)?"


@dataclass(frozen=True)
class Preset:
    recognises: Callable[[bytes], bool]
    labels: Callable[[bytes], Iterator[Label]]


# In JSON, a quote followed by @ either opens a string or is escaped, so one look behind tells a
# label from the tail of a longer string. Starting with a literal lets `re` skip to each one.
_COMEDOWN_LABEL = re.compile(rb'"@(?<!\\"@)(\w+)"(?!\s*:)')
_JSON_OBJECT = re.compile(_BOM + rb"\s*\{")


def _is_comedown(data: bytes) -> bool:
    # In other programs' JSON, "@name" may well mean something.
    return bool(_JSON_OBJECT.match(data)) and b'"comedown-save"' in data


def _comedown_labels(data: bytes) -> Iterator[Label]:
    return ((b"", *match.span(1)) for match in _COMEDOWN_LABEL.finditer(data))


_GAP = rb"\s*(?:;[^\n]*\n\s*)*"
_OPEN_STRING = rb'"[^"\\]*(?:\\.[^"\\]*)*'
_GODOT_HEADER = re.compile(_BOM + _GAP + rb"\[\s*gd_(?:scene|resource)\b")
# Strings and comments are matched only to be stepped over. An unclosed string runs to the end of
# the file, since retrying from each of its escaped quotes would take quadratic time.
_GODOT_TOKEN = re.compile(
    rb"""
      %(string)b "?
    | ; [^\n]*
    | \[ %(gap)b (?P<heading>sub|ext)_resource\b %(gap)b
         (?: (?!id\b) \w+ %(gap)b = %(gap)b (?: %(string)b " | -?[\w.]+ (?![\w.]) ) %(gap)b )*
         id %(gap)b = %(gap)b (?: "([^"\\\n]+)" | (\d+) (?![\w.]) )
    | S (?<!\wS) ubResource %(gap)b \( %(gap)b (?: "([^"\\\n]+)" | (\d+) ) %(gap)b \)
    | E (?<!\wE) xtResource %(gap)b \( %(gap)b (?: "([^"\\\n]+)" | (\d+) ) %(gap)b \)
    """
    % {b"string": _OPEN_STRING, b"gap": _GAP},
    re.VERBOSE | re.DOTALL,
)


def _is_godot(data: bytes) -> bool:
    return bool(_GODOT_HEADER.match(data))


def godot_resource_labels(data: bytes) -> Iterator[Label]:
    for match in _GODOT_TOKEN.finditer(data):
        if match.lastindex:
            kind = match["heading"] or data[match.start() : match.start() + 3].lower()
            yield (kind + b" ", *match.span(match.lastindex))


# From Godot 4.6 on each node has a random id, and a path into another scene is a list of those.
_GODOT_NODE_TOKEN = re.compile(
    rb"""
      %(string)b "?
    | ; [^\n]*
    | \[ (?<![^\n]\[) (?P<heading>node|connection) \b
    | \  unique_id = (?P<one>\d+) (?![\w.])
    | id_path = PackedInt32Array \( (?P<many>[\d,\ ]*) \)
    """
    % {b"string": _OPEN_STRING},
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(rb"\d+")
_REST_OF_LINE = re.compile(rb".*")


def _godot_node_labels(data: bytes) -> Iterator[Label]:
    heading_end = 0
    for match in _GODOT_NODE_TOKEN.finditer(data):
        if match.lastgroup == "heading":
            heading_end = next(_REST_OF_LINE.finditer(data, match.end())).end()
        elif match.lastgroup and match.start() < heading_end:
            for number in _NUMBER.finditer(data, *match.span(match.lastgroup)):
                yield (b"node ", *number.span())


def _godot_labels(data: bytes) -> Iterator[Label]:
    nodes = _godot_node_labels(data) if b"unique_id=" in data or b"id_path=" in data else ()
    yield from heapq.merge(godot_resource_labels(data), nodes, key=itemgetter(1))


PRESETS = {
    "comedown": Preset(_is_comedown, _comedown_labels),
    "godot": Preset(_is_godot, _godot_labels),
}


def detect(data: bytes) -> str | None:
    """Returns the name of the preset that fits `data`, if any does."""
    return next((name for name, preset in PRESETS.items() if preset.recognises(data)), None)


def _pattern_labels(pattern: re.Pattern[bytes], data: bytes) -> Iterator[Label]:
    groups = list(pattern.groupindex.values() or range(1, pattern.groups + 1)) or [0]
    done = 0
    for match in pattern.finditer(data):
        for start, end in sorted(map(match.span, groups), key=lambda span: (span[0], -span[1])):
            if done <= start < end:  # not absent, empty or inside another label
                yield b"", start, end
                done = end


def find_labels(data: bytes, tags: str) -> Iterator[Label]:
    """Finds the labels in `data`, in order. `tags` is a preset's name or a regular expression."""
    if tags in PRESETS:
        return PRESETS[tags].labels(data)
    try:
        pattern = re.compile(os.fsencode(tags), re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        raise UserError(
            f"the tags {tags!r} are not a regular expression ({error}).\n"
            f"Correct it, or name a preset: {', '.join(PRESETS)}."
        ) from None
    return _pattern_labels(pattern, data)


def rewrite(data: bytes, labels: Iterable[Label]) -> bytes:
    """Replaces each label with its placeholder."""
    placeholders: dict[bytes, dict[bytes, bytes]] = {}
    text = bytearray()
    done = 0
    for namespace, start, end in labels:
        known = placeholders.setdefault(namespace, {})
        label = data[start:end]
        if label not in known:
            if _OPEN in label:  # text like a placeholder is never taken for a label
                continue
            known[label] = b"%b%b%d%b" % (_OPEN, namespace, len(known) + 1, _CLOSE)
        text += data[done:start].replace(_OPEN, _OPEN * 2)
        text += known[label]
        done = end
    text += data[done:].replace(_OPEN, _OPEN * 2)
    return bytes(text)


def normalize(data: bytes, tags: str | None = None) -> bytes:
    """Returns the text that `fingerprint` hashes.

    `tags` is "comedown", "godot" or a regular expression. Without it the preset is picked from
    the content, and data that fits none comes back unchanged.
    """
    if tags is None:
        tags = detect(data)
    return data if tags is None else rewrite(data, find_labels(data, tags))


def fingerprint(source: bytes | str | os.PathLike[str], tags: str | None = None) -> str:
    """Returns the SHA-256, in hex, of a save's normalised text. `source` is its bytes or path."""
    data = Path(source).read_bytes() if isinstance(source, (str, os.PathLike)) else bytes(source)
    return hashlib.sha256(normalize(data, tags)).hexdigest()
