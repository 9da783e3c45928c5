"""Writes the target of a game that is named on the command line, with no file."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Sequence

from ..model.target import Layout, Size, Target
from ..support import cache
from ..support.errors import UserError
from . import inventory, target_file
from .displays import DISPLAYS, TERMINAL

_INTERPRETER = re.compile(r"(python|node|ruby|perl|lua|luajit|java|php|bash|sh|env)[\d.]*")


def _quoted(word: str) -> str:
    return json.dumps(word, ensure_ascii=False).replace("\x7f", r"\u007f")


def _anchored(word: str, is_program: bool, folder: Path, root: Path) -> str:
    """A file of the project's gets its path from {root}, so that --ref and workers find theirs."""
    path = Path(os.path.normpath(folder / word))
    is_path = "/" in word or ("." in word and not is_program)
    if not (is_path and os.path.isfile(path)):
        return word
    if os.path.isabs(word) and not path.is_relative_to(root):
        return word
    return f"{{root}}/{os.path.relpath(path, root)}"


def _name(words: Sequence[str]) -> str:
    program = Path(words[0]).name
    scripts = [word for word in words[1:] if re.fullmatch(r"[^-\s][^\s=]*", word)]
    name = Path(scripts[0]).stem if scripts and _INTERPRETER.fullmatch(program) else program
    return re.sub(r"[^\w.+-]+", "-", name).strip("-") or "game"


def text_for(
    words: Sequence[str],
    folder: Path,
    root: Path,
    unconfined: bool,
    host: str,
    size: Size,
    name: str | None = None,
) -> str:
    """Returns the target file, to lie in `root`, of a command that is typed in `folder`."""
    program = words[0]
    if not inventory.which(str(folder / program) if "/" in program else program, hosted=True):
        if "/" in program:
            raise UserError(
                f"{program} is not a program that you can run. Check its path and mode."
            )
        raise UserError(f"no program is called {program}. Install it, or write ./{program}.")
    play = [_anchored(word, not n, folder, root) for n, word in enumerate(words)]
    values = {
        "NAME": _quoted(name or _name(words)),
        "PLAY": ", ".join(map(_quoted, play)),
        "SIZE": str([*size]),
        "UNCONFINED": "unconfined = true  " if unconfined else "# unconfined = true",
    }
    template = Path(__file__).with_name(DISPLAYS[host].template).read_text("utf-8")
    return re.sub(r"@([A-Z]+)@", lambda match: values[match[1]], template)


def target_for(
    words: Sequence[str],
    folder: Path,
    unconfined: bool = False,
    host: str = TERMINAL,
    size: Size = Layout.size,
) -> Target:
    text = text_for(words, folder, folder, unconfined, host, size)
    # An installed game has nothing to do with the folder that the user happens to be in.
    installed = "{root}/" not in text.partition("play = ")[2].partition("\n")[0] and all(
        word.startswith("-") for word in words[1:]
    )
    root = cache.entry("empty", lambda _: None) if installed else folder
    target = target_file.parse(text, root / "the command line")
    return replace(target, program=tuple(words))
