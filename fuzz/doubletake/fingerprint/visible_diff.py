"""Makes a diff of two texts in which every changed byte can be seen."""

import difflib
import io
import os
import re
import unicodedata

# These limits were chosen by judgement, to keep a diff readable.
CONTEXT_LINES = 2
MAX_COMPARED_LINES = 1000  # difflib is quadratic at worst, and the first changes tell the story
MAX_SHOWN_LINES = 20  # on each side of one change
MAX_CHANGES = 10
MAX_COLUMNS = 160

_NAMES = {"\r": "<CR>", "\n": "<LF>", "\t": "<TAB>", "\ufeff": "<BOM>"}
_TELLING_SPACES = re.compile(r"^ +| {2,}| (?=\r?$)")


def _spell_character(character: str) -> str:
    if character in _NAMES:
        return _NAMES[character]
    if "\udc80" <= character <= "\udcff":  # a byte that is not UTF-8
        return f"<0x{ord(character) - 0xDC00:02X}>"
    if character.isprintable() and unicodedata.category(character) != "Mn":
        return character
    return f"<U+{ord(character):04X}>"


def spell_out(text: str) -> str:
    """Puts a name in place of each character that a terminal would hide or obey."""
    return "".join(map(_spell_character, text))


def _show(line: bytes, other: bytes = b"") -> str:
    """Formats one line. Of a long one, it keeps the part that first differs from `other`."""
    body = line.removesuffix(b"\n")
    start = 0
    if len(body) > MAX_COLUMNS:
        start = max(0, len(os.path.commonprefix([body, other])) - MAX_COLUMNS // 2)
    text = body[start : start + MAX_COLUMNS].decode(errors="surrogateescape")
    text = spell_out(_TELLING_SPACES.sub(lambda spaces: "·" * len(spaces[0]), text))
    before = "..." if start else ""
    after = "..." if start + MAX_COLUMNS < len(body) else ""
    return before + text + after + ("" if line.endswith(b"\n") else "<no final newline>")


def _side(sign: str, lines: list[bytes], others: list[bytes]) -> list[str]:
    others = others[:MAX_SHOWN_LINES] + [b""] * MAX_SHOWN_LINES
    shown = [sign + _show(line, other) for line, other in zip(lines[:MAX_SHOWN_LINES], others)]
    if len(lines) > MAX_SHOWN_LINES:
        shown.append(f"{sign}... and more lines")
    return shown


def visible_diff(old: bytes, new: bytes) -> list[str]:
    """Returns the first changes from `old` to `new` as lines to print, or none if they agree."""
    before, after = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    alike = next(
        (number for number, (a, b) in enumerate(zip(before, after)) if a != b),
        min(len(before), len(after)),
    )
    start = max(0, alike - CONTEXT_LINES)
    end = start + MAX_COMPARED_LINES
    a, b = before[start:end], after[start:end]
    changes = list(difflib.SequenceMatcher(None, a, b).get_grouped_opcodes(CONTEXT_LINES))
    cut_short = max(len(before), len(after)) > end
    if cut_short and len(changes) > 1 and changes[-1][-1][0] != "equal":
        changes.pop()  # the ragged edge of the compared lines, not a change in the text

    shown = []
    for change in changes[:MAX_CHANGES]:
        shown.append(f"@@ old line {start + change[0][1] + 1}, new {start + change[0][3] + 1} @@")
        for kind, a_from, a_to, b_from, b_to in change:
            removed, added = a[a_from:a_to], b[b_from:b_to]
            if kind == "equal":
                shown += [" " + _show(line) for line in removed]
            else:
                shown += _side("-", removed, added) + _side("+", added, removed)
    tail = len(before) - end
    if len(changes) > MAX_CHANGES or (tail > 0 and before[end:] != after[-tail:]):
        shown.append("... and more changes further on")
    return shown
