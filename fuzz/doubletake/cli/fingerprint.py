"""Hashes saves, overlooking their meaningless labels and nothing else."""

import argparse
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ..fingerprint.labels import PRESETS, detect, find_labels, fingerprint, normalize
from ..fingerprint.visible_diff import spell_out, visible_diff
from ..store.upgrade import fingerprinted_texts
from ..support.errors import UserError
from ..support.files import decode

OLD_TEXT_SUFFIX = ".normalized"

# A line of sha256sum's format. A leading backslash says that the name is escaped.
_ENTRY = re.compile(r"(\\?)([0-9a-fA-F]{64})(?: [ *]|[ \t])([^\0]+)")
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r"}
_UNESCAPES = {escaped: character for character, escaped in _ESCAPES.items()}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a save, or - for standard input")
    parser.add_argument(
        "--tags",
        metavar="|".join([*PRESETS, "REGEX"]),
        help="what a label looks like (default: a preset picked from each file's content)",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--normalized", action="store_true", help="print the text that is hashed")
    mode.add_argument(
        "--check",
        metavar="LIST",
        help="read this command's output back and exit 1 on a change; FILEs narrow the list",
    )
    parser.add_argument(
        "--old",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="with --check: the old normalised text, or a folder of them, to show what changed "
        f"(default: FILE{OLD_TEXT_SUFFIX})",
    )


def main(args: argparse.Namespace) -> int:
    if args.check is not None:
        return _check(args.check, args.files, args.tags, args.old)
    if args.old:
        raise UserError("--old explains a failed check. Add --check LIST.")
    if not args.files:
        raise UserError("no file to fingerprint. Name one or more saves, or give --check LIST.")
    unreadable = []
    for name in args.files:
        try:
            data = _read_save(name, args.tags)
        except OSError as error:
            unreadable.append(f"cannot read {spell_out(name)}: {error.strerror}.")
            continue
        if args.normalized:
            sys.stdout.buffer.write(normalize(data, args.tags))
        else:
            escaped = name.translate(str.maketrans(_ESCAPES))
            _say(("\\" if escaped != name else "") + f"{fingerprint(data, args.tags)}  {escaped}")
    if unreadable:
        raise UserError("\n".join(unreadable))
    return 0


def _say(line: str) -> None:
    # Bytes let any file name come back out as it went in, in any locale.
    sys.stdout.buffer.write(line.encode(errors="surrogateescape") + b"\n")
    sys.stdout.buffer.flush()


def _note(name: str, text: str) -> None:
    print(f"{spell_out(name)}: {text}", file=sys.stderr)


def _read(name: str) -> bytes:
    return sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()


def _read_save(name: str, tags: str | None) -> bytes:
    data = _read(name)
    if tags is None:
        if detect(data) is None:
            _note(name, "fits no preset, so it is hashed as it is. --tags can describe its labels.")
    elif tags not in PRESETS and not any(find_labels(data, tags)):
        _note(name, f"nothing matches {tags!r}. The presets are {' and '.join(PRESETS)}.")
    return data


def _read_list(name: str) -> list[tuple[str, str]]:
    """Reads a list's entries, each a fingerprint and a file's name."""
    remedy = "Make the list with: doubletake fingerprint FILE... > LIST"
    try:
        # A file's name may be any bytes, so those that are not UTF-8 are carried through.
        data = decode(_read(name), "surrogateescape").encode(errors="surrogateescape")
    except OSError as error:
        raise UserError(f"cannot read the list {spell_out(name)}: {error.strerror}.") from None
    except UnicodeError:
        raise UserError(f"the list {spell_out(name)} is not valid UTF-16. {remedy}") from None
    entries = []
    for number, raw in enumerate(data.splitlines(), 1):
        line = os.fsdecode(raw).lstrip()
        if not line or line.startswith("#"):
            continue
        entry = _ENTRY.fullmatch(line)
        if not entry:
            raise UserError(f"{spell_out(name)}:{number}: expected `HEX  FILE`. {remedy}")
        escaped, digest, file = entry.groups()
        if escaped:
            file = re.sub(r"\\[\\nr]", lambda escape: _UNESCAPES[escape[0]], file)
        if not os.path.lexists(file):
            file = file.strip() or file
        entries.append((digest.lower(), file))
    if not entries:
        raise UserError(f"{spell_out(name)} lists no files, so nothing was checked. {remedy}")
    return entries


def _narrow(entries: list[tuple[str, str]], files: list[str]) -> list[tuple[str, str]]:
    listed = {os.path.abspath(name) for _, name in entries}
    for name in files:
        if os.path.abspath(name) not in listed:
            raise UserError(
                f"{spell_out(name)} is not in the list. If it is an old text, pass it with --old."
            )
    wanted = {os.path.abspath(name) for name in files} or listed
    return [(digest, name) for digest, name in entries if os.path.abspath(name) in wanted]


def _old_text_candidates(name: str, places: list[Path]) -> Iterator[Path]:
    yield Path(name + OLD_TEXT_SUFFIX)
    for place in places:
        yield from sorted(place.rglob(Path(name).name + "*")) if place.is_dir() else [place]


def _text_hashed(save: bytes, tags: str | None, digest: str) -> bytes | None:
    """Returns the normalised text of `save` if `digest` is its fingerprint."""
    for text in fingerprinted_texts(save, tags):
        if hashlib.sha256(text).hexdigest() == digest:
            return text
    return None


def _find_old_text(name: str, digest: str, tags: str | None, places: list[Path]) -> bytes | None:
    """Finds the text that `digest` was made from. A stale copy has another hash, so never shows."""
    for path in _old_text_candidates(name, places):
        try:
            data = path.read_bytes()
        except OSError:
            continue
        if hashlib.sha256(data).hexdigest() == digest:
            return data
        if text := _text_hashed(data, tags, digest):  # A copy of the old save serves as well.
            return text
    return None


def _check(list_name: str, files: list[str], tags: str | None, places: list[Path]) -> int:
    for place in places:
        if not place.exists():
            raise UserError(f"--old {spell_out(str(place))}: no such file or folder.")
    entries = _narrow(_read_list(list_name), files)
    failed = 0
    for digest, name in entries:
        try:
            data = _read_save(name, tags)
        except OSError as error:
            failed += 1
            _say(f"{spell_out(name)}: FAILED open or read ({error.strerror})")
            continue
        if _text_hashed(data, tags, digest) is not None:
            _say(f"{spell_out(name)}: OK")
            continue
        failed += 1
        _say(f"{spell_out(name)}: FAILED")
        old = _find_old_text(name, digest, tags, places)
        if old is None:
            _note(name, "no old text has the listed fingerprint. Give it with --old to see a diff.")
        else:
            _say("\n".join(visible_diff(old, normalize(data, tags))))
    if failed:
        print(f"{failed} of {len(entries)} listed files changed.", file=sys.stderr)
    return 1 if failed else 0
