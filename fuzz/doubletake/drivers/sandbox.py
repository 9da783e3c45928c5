"""The harness's side of the sandbox, which is the same for hosted and ported games.

docs/hosting.md describes it, and its source is in remote/host/process/sandbox/.
"""

import contextlib
import functools
import hashlib
import math
import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Iterable

from ..model.target import Target
from ..support import cache
from ..support.console import meanwhile
from ..support.errors import UserError
from ..support.process import Process
from ..support.text import last_lines
from . import native

# Set to "optional", it lets every game run unconfined on a machine that refuses the sandbox.
POLICY_VARIABLE = "DOUBLETAKE_SANDBOX"
_NOTICE = re.compile(r"doubletake-sandbox: (.*)")  # The sandbox's refusals.c writes it.
_WITHDRAWN = "the game played on"
_REFUSED_CALL = re.compile(
    "Permission denied|Operation not permitted|Read-only file system|Value too large"
    "|Network is unreachable|Connection refused|failure in name resolution"
)
_FILE_LIMIT = "it limits the size of the game's files. Raise file_mb under [limits]"
_FOLDER = "the game needs a folder that it could not provide. List it as 'private' in a target file"
# Errors that the sandbox causes with no notice, and that a player would not meet.
_OWN_ERRORS = {
    "SIGXFSZ": _FILE_LIMIT,
    "File size limit exceeded": _FILE_LIMIT,
    "File too large": _FILE_LIMIT,
    "No space left on device": _FILE_LIMIT,
    "Read-only file system": _FOLDER,
    "Value too large for defined data type": _FOLDER,
    "Invalid cross-device link": (
        "its private folders let the game neither rename a folder that was there before, nor move "
        "a file from one of them to another. Pass --unconfined, if the game may change your files"
    ),
}
_LAST_WORDS = 6  # Lines, chosen by judgement.


@functools.cache
def _program() -> Path:
    """Builds the sandbox for ported games. Unlike the host, it needs nothing but a compiler."""
    version = hashlib.sha256()
    files = native.sandbox_files()
    for path in files:
        version.update(path.read_bytes())

    def compile_into(folder: Path) -> None:
        sources = [str(path) for path in files if path.suffix == ".c"]
        command = ["cc", "-std=c11", "-D_GNU_SOURCE", "-o", "doubletake-sandbox", *sources]
        with meanwhile("Compiling doubletake's sandbox, which is needed only once"):
            subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)

    name = f"sandbox.{platform.machine()}.{version.hexdigest()[:12]}"
    try:
        return cache.entry(name, compile_into) / "doubletake-sandbox"
    except (OSError, subprocess.CalledProcessError) as error:
        raise UserError(
            "the sandbox that protects your files cannot be built. Install a C compiler: sudo "
            "apt-get install gcc libc6-dev. Or pass --unconfined, if the game may change them.\n"
            + last_lines(getattr(error, "stderr", str(error)), 4)
        ) from None


@functools.cache
def _is_allowed(display: str) -> bool:
    """Tries the sandbox with the program that would set it up: a host, or that for ported games."""
    if display:
        start = [str(native.host(display)), f"--display={display}", "--unattended"]
    else:
        start = [str(_program())]
    with contextlib.closing(Process([*start, "--", "true"], Path("/"), os.environ)) as process:
        return process.wait(None) == 0


def is_unconfined(target: Target) -> bool:
    """Our own games are known to write only in their home, so they may do without the sandbox."""
    if target.unconfined:
        return True
    optional = target.bundled or os.environ.get(POLICY_VARIABLE) == "optional"
    return optional and not _is_allowed(target.host)


@functools.cache
def without_aslr() -> list[str]:
    """Returns the words that turn ASLR off for a command, or none where that is forbidden."""
    words = ["setarch", "--addr-no-randomize"]
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        subprocess.run([*words, "true"], check=True, capture_output=True)
        return words
    return []


def options(target: Target, shared: Iterable[Path], trace: Path | None) -> list[str]:
    """Returns the options that the host and the program for ported games have in common."""
    words = [f"--private={target.root / path}" for path in target.expand(target.private)]
    words += [f"--share={path}" for path in shared]
    words += [f"--allow={what}" for what in target.allow]
    words.append(f"--room={1024 + 2 * math.ceil(target.limits.file_mb)}")
    if is_unconfined(target):
        words.append("--unconfined")
    if trace:
        words.append(f"--trace={trace}")
    return words


def for_ported(target: Target, scratch: Path, trace: Path | None) -> list[str]:
    """Returns what goes before a ported game's command, or before its debugger."""
    if is_unconfined(target) and not trace:
        return []
    return [str(_program()), f"--folder={target.root}", *options(target, [scratch], trace), "--"]


def can_trace() -> bool:
    with contextlib.suppress(UserError):
        return bool(_program())
    return False


def refusal_before_end(log: str) -> str:
    """Returns what the sandbox denied a game just before it failed, if anything, and a remedy."""
    notices = _NOTICE.findall(log)
    if notices and notices[-1] != _WITHDRAWN:
        return str(notices[-1])
    last_words = last_lines(log, _LAST_WORDS)
    # A game may log the error and play on, or show it and end at the next key.
    if notices[:-1] and _REFUSED_CALL.search(last_words):
        return str(notices[-2])
    return next((reason for error, reason in _OWN_ERRORS.items() if error in last_words), "")
