"""Tells from a process's exit status and its output whether it failed, and how."""

import contextlib
import re
import signal
from typing import Collection

from ..model.outcome import Kind, Stop
from ..support.text import clip
from . import last_message

_WENT_ON = "[the game went on]"  # The host's note, after output that may tell of a failure.
_BOX = "error message box: "  # The shim's words for SDL's, before it aborts the game.
_AT_FRAME = r"[ \t]+at (?:[\w.$/<>]+\(|.*:\d+:\d)"

# These are failures wherever they stand, even if the game plays on. The group is the summary.
# The host passes on only text that has one of the signs in remote/shim/complaints.h.
_REPORTS: tuple[tuple[Kind, str], ...] = (
    ("sanitizer", r"(?:ERROR|WARNING): (\w+Sanitizer: [\w -]+?)(?: on |\n|:| \()"),
    ("sanitizer", r"[\d)>]: runtime error: (.*)"),
    ("invariant", r"^invariant failed: (.*)"),
    ("invariant", r"Assertion failure at .*, triggered \d+ times?:\s+'(.*)'"),  # SDL_assert
    ("crash", rf"^({_BOX}.*)"),
    ("crash", r"^(Exception in thread) "),
    ("crash", r"^thread '.*'.* (panicked) at "),
    ("crash", r"Traceback \(most recent call last\):\n(?:[ |].*\n)+(\w.*)"),  # Python
    ("crash", r"^(.+)\n+stack traceback:\n\t"),  # Lua, and the error screen of LÖVE
    ("crash", r"\.lua:\d+: ((?:attempt to|bad argument|assertion failed).*)"),  # From pcall
    # Java, JavaScript and C#. The message may have several lines.
    ("crash", rf"\b([\w.$]*(?:Error|Exception)\b.*)\n(?:.*\n){{0,3}}?{_AT_FRAME}"),
    ("crash", r"\.rb:\d+:in [`'].*': (.* \([A-Z][\w:]*\))$"),  # Ruby
    # Perl's own errors, as an eval catches them.
    ("crash", r"^((?:Can't (?:call|locate object|use)|Illegal \w+|Not an? \w+) .* line \d+)"),
    ("crash", r"^(.+)\nStack trace:\n#0 "),  # PHP
    ("crash", r"^(SCRIPT ERROR: .*)"),  # Godot
    ("crash", r"^\[?((?i:(?:fatal|internal) error|assertion failed)[:\]].*)"),
)
ANY_REPORT = re.compile("|".join(pattern for _, pattern in _REPORTS).encode(), re.MULTILINE)
# Stack traces that are no failure: of the player's Ctrl+C, and of Python's clearing up.
_INTERRUPTED = re.compile(r"^KeyboardInterrupt\b|\binterrupted!$|\(Interrupt\)$", re.MULTILINE)
_IGNORED = re.compile(r"Exception ignored .*\nTraceback .*\n(?: .*\n)+.*")
# These are failures if they are a process's last words. A script may hide its game's status.
_LAST_WORDS = re.compile(
    r"""^Traceback\ \(most\ recent\ call\ last\) | ^Fatal\ Python\ error
      | ^(?:panic|fatal\ error):\ .* | ^Unhandled\ exception | ^terminate\ called
      | ^\w*Error\b.*(?=\n\ {4}at\ ) | Assertion\ .*\ failed
      | \b(?:Segmentation\ fault|Bus\ error|Illegal\ instruction|Floating\ point\ exception)
      | (?:^|\d\ +)(?:Aborted|Killed)(?=$|\ \(core|\ {2})""",
    re.MULTILINE | re.VERBOSE,
)


def _is_listed(text: str, ok_messages: Collection[str]) -> bool:
    return any(message in text for message in ok_messages)


def reported(log: str, ok_messages: Collection[str] = ()) -> Stop | None:
    """Returns the failure that a game's output tells of, whatever became of the game."""
    if not ANY_REPORT.search(log.encode()):
        return None
    text, interrupted = _IGNORED.sub("", log), _INTERRUPTED.search(log)
    for kind, pattern in _REPORTS:
        if kind == "crash" and interrupted:
            continue
        for match in re.finditer(pattern, text, re.MULTILINE):
            if not _is_listed(match[0], ok_messages):
                return Stop(kind, clip(match[1], 200), log)
    return None


def of_playing_on(fresh: str, ok_messages: Collection[str]) -> Stop | None:
    """Judges a hosted game's newest output. Its last words must wait for its exit status."""
    return reported(fresh.rpartition(_WENT_ON)[0], ok_messages)


def last_words(recent: str) -> str:
    """Returns the words in the output since the last request that tell of a crash, if any do."""
    match = _LAST_WORDS.search(recent.partition("Exception ignored")[0])
    return clip(match[0].lstrip("0123456789 "), 100) if match else ""


def _status_words(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    with contextlib.suppress(ValueError):
        return f"killed by {signal.Signals(-status).name}"
    return f"killed by signal {-status}"


def of_exit(
    status: int, ok: Collection[int], log: str, recent: str, ok_messages: Collection[str] = ()
) -> Stop | None:
    """Judges an exit, and returns None if it is normal. `recent` is the game's latest output."""
    report = reported(log, ok_messages)
    if report and (report.kind != "crash" or status in ok or report.summary.startswith(_BOX)):
        return report
    if status not in ok:
        return Stop("crash", _status_words(status), log)
    if _INTERRUPTED.search(recent):
        return None
    recent = recent.rpartition(_WENT_ON)[2]
    words = last_words(recent)
    if status and not words:
        words = last_message.error_in(recent)
    if not words or _is_listed(recent, ok_messages):
        return None
    return Stop("crash", f"{_status_words(status)}, after: {clip(words, 100)}", log)


def of_silence(summary: str, log: str, recent: str, ok_messages: Collection[str] = ()) -> Stop:
    """Judges a silence. It may hide a crash, since a game's script or thread can outlive it."""
    report = reported(log, ok_messages)
    if words := last_words(recent.rpartition(_WENT_ON)[2]):
        return report or Stop("crash", f"no reply, after: {words}", log)
    return report or Stop("hang", summary, log)
