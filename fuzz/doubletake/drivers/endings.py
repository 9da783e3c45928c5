"""Tells from a process's exit status and its output whether it failed, and how."""

import contextlib
import re
import signal
from typing import Collection

from ..model.outcome import Kind, Stop
from ..support.text import clip

# These are failures wherever they stand, even if the game plays on.
_REPORTS: tuple[tuple[Kind, str], ...] = (
    ("sanitizer", r"(?:ERROR|WARNING): (\w+Sanitizer: [\w -]+?)(?: on |\n|:| \()"),
    ("sanitizer", r"[\d)>]: runtime error: (.*)"),
    ("invariant", r"^invariant failed: (.*)"),
    ("crash", r"^(Exception in thread) "),
    ("crash", r"^thread '.*'.* (panicked) at "),
)
ANY_REPORT = re.compile("|".join(pattern for _, pattern in _REPORTS).encode(), re.MULTILINE)
# These are failures if they are a process's last words. A script may hide its game's status.
_LAST_WORDS = re.compile(
    r"""^Traceback\ \(most\ recent\ call\ last\) | ^Fatal\ Python\ error
      | ^(?:panic|fatal\ error):\ .* | ^Unhandled\ exception | ^terminate\ called
      | ^\w*Error\b.*(?=\n\ {4}at\ ) | Assertion\ .*\ failed
      | \b(?:Segmentation\ fault|Bus\ error|Illegal\ instruction|Floating\ point\ exception)
      | (?:^|\d\ +)(?:Aborted|Killed)(?=$|\ \(core|\ {2})""",
    re.MULTILINE | re.VERBOSE,
)


def reported(log: str) -> Stop | None:
    if ANY_REPORT.search(log.encode()):
        for kind, pattern in _REPORTS:
            if match := re.search(pattern, log, re.MULTILINE):
                return Stop(kind, match[1], log)
    return None


def last_words(recent: str) -> str:
    """How the output since the last request tells of a crash; empty if it does not."""
    match = _LAST_WORDS.search(recent.partition("Exception ignored")[0])
    return clip(match[0].lstrip("0123456789 "), 100) if match else ""


def _status_words(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    with contextlib.suppress(ValueError):
        return f"killed by {signal.Signals(-status).name}"
    return f"killed by signal {-status}"


def of_exit(status: int, ok: Collection[int], log: str, recent: str) -> Stop | None:
    """None for an ordinary end."""
    report = reported(log)
    if report and (report.kind != "crash" or status in ok):
        return report
    if status not in ok:
        return Stop("crash", _status_words(status), log)
    words = last_words(recent)
    return Stop("crash", f"{_status_words(status)}, after: {words}", log) if words else None


def of_silence(summary: str, log: str, recent: str) -> Stop:
    """A game that has crashed may leave its script, or another thread, running."""
    if words := last_words(recent):
        return reported(log) or Stop("crash", f"no reply, after: {words}", log)
    return reported(log) or Stop("hang", summary, log)
