"""Whether a save that was loaded and saved again is still the same save."""

import difflib
import itertools
import re
from pathlib import Path

from ..fingerprint.labels import normalize
from ..model.target import Saves


def contents(path: Path) -> bytes | None:
    """Of a file, or of a folder's files in order. None if there is neither."""
    if path.is_dir():
        return b"\n".join(file.read_bytes() for file in sorted(path.rglob("*")) if file.is_file())
    return path.read_bytes() if path.is_file() else None


def _essence(data: bytes, saves: Saves) -> bytes:
    if saves.changes_on_load:
        data = re.sub(saves.changes_on_load.encode(), b"", data)
    return normalize(data, saves.tags)


def _first_changes(old: list[str], new: list[str]) -> str:
    same = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(old, new)))
    window = slice(max(0, same - 2), same + 40)
    lines = difflib.unified_diff(old[window], new[window], lineterm="", n=2)
    return "\n".join([f"from line {same + 1}:", *itertools.islice(lines, 3, 15)])


def complaint(old: bytes, new: bytes, saves: Saves, upgraded: bool) -> tuple[str, str] | None:
    """A summary and details. `upgraded` says that the previous release wrote `old`."""
    if old == new or (old := _essence(old, saves)) == (new := _essence(new, saves)):
        return None
    texts = [data.decode(errors="replace") for data in (old, new)]
    changes = _first_changes(texts[0].splitlines(), texts[1].splitlines())
    if not upgraded:
        remedy = "If a load rightly changes this, match it with 'changes_on_load' under [saves]."
        return "a save, loaded and saved again, has another fingerprint", f"{changes}\n{remedy}"
    if re.findall(saves.version, texts[0])[:1] == re.findall(saves.version, texts[1])[:1]:
        return "the save's fingerprint moved without a new version", changes
    return None
