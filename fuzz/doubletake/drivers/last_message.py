"""Tells a game that died of an error from one that merely exits with 1 when it is over.

Many games do the latter when the player quits or loses, so the status says nothing. The evidence is
in the last lines: their words, whether they went to standard error, and which key came before.
The host notes the last two, in remote/host/process/transcript.c.
"""

import errno
import os
import re

LAST_LINES = 4  # Chosen by judgement.
_QUITTING = "[after a key that may quit]"
_ON_STDERR = "[on standard error] "

# A programmer's words, which no game says to a player who has lost or is leaving.
_FATAL = re.compile(
    r"""\b(?:fatal|internal|runtime|unexpected|unrecoverable|critical)\ error\b
      | ^\W*(?:[\w.-]+:\ )?(?:fatal|panic|bug|oops)\ ?[:\]]
      | \bassert(?:ion)?\b | \b(?:uncaught|unhandled)\b | \w(?-i:Error|Exception)\b | \bstd::
      | \w\.(?:[ch]|cc|[ch]pp|cxx|py|lua|js|rs|go|rb|java)(?::|\(|,?\ line\ )\d
      | \b(?:out\ of\ (?:memory|sync|bounds)|desync\w*|null\ pointer|segfault|unreachable)\b
      | \b(?:can(?:not|'t)|should(?:\ not|n't|\ never))\ happen\b""",
    re.IGNORECASE | re.VERBOSE,
)
# These also come when the input ends or is interrupted.
_SYSTEM_ERRORS = "|".join(re.escape(os.strerror(number)) for number in errno.errorcode)
_ERROR = re.compile(rf"(?i:\b(?:error|exception)\ ?[:\]]|^\W*error\b)|: (?:{_SYSTEM_ERRORS})$")
# These count only in a message that is not meant for the player.
_TROUBLE = re.compile(
    r"""\b(?:error|exception|fatal|invalid|illegal|unknown|unexpected|impossible|inconsisten\w+
      | corrupt\w*|overflow\w*|underflow|mismatch\w*|abort\w*|crashing|missing|broken
      | cannot|can't|could\ not|couldn't|unable\ to|fail(?:ed|ure)|went\ wrong|not\ found|no\ such
      | too\ many|out\ of\ range|bad\ \w+)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_FOR_PLAYER = re.compile(r"\b(?:your?|game over|luck|mission|quest|again)\b", re.IGNORECASE)
_FAREWELL = re.compile(
    r"""\b(?:the\ end|(?:good)?bye|farewell|so\ long|thanks?|next\ time|(?:high)?scores?|points
      | wins?|won|victory|loses?|lost|defeat(?:ed)?|died|dead|death|killed|slain|eaten|r\.?i\.?p
      | quit\w*|interrupt(?:ed)?|saved|recorded)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def _first(pattern: re.Pattern[str], lines: list[str]) -> str:
    return next((line for line in lines if pattern.search(line)), "")


def error_in(output: str) -> str:
    """Returns the line of a game's last output that tells of an error, or "" if none does."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    quitting = _QUITTING in lines
    on_stderr = [line.removeprefix(_ON_STDERR) for line in lines if line.startswith(_ON_STDERR)]
    lines = [line for line in lines if not line.startswith((_QUITTING, _ON_STDERR))]
    lines = on_stderr + lines[-LAST_LINES:]
    if fatal := _first(_FATAL, lines):
        return fatal
    if quitting:
        return ""
    if error := _first(_ERROR, lines):
        return error
    # The lines above the last may be the game's screen, whose status line often shows a score.
    messages = on_stderr + lines[-1:]
    if _first(_FOR_PLAYER, messages):
        return ""
    if trouble := _first(_TROUBLE, messages):
        return trouble
    return on_stderr[0] if on_stderr and not _first(_FAREWELL, messages) else ""
