"""Reads the stack that a game prints as it crashes, and tells its own frames from a library's.

Each runtime has a format of its own, and so a function here. All return the innermost frame first.
"""

import posixpath
import re
from dataclasses import dataclass, replace
from typing import Sequence


@dataclass(frozen=True)
class Frame:
    function: str
    file: str = ""
    line: int = 0
    statement: str = ""  # The text of the game's innermost line, as `statement_at` gives it.


# Runtimes and other people's libraries are where a bug is noticed, not where it is.
_FOREIGN_FILE = re.compile(
    r"""
      ^/usr/(local/)?(include|lib\w*|share|src/debug)/ | ^/lib\w*/ | /c\+\+/(v1|\d[\d.]*)/
    | /include/c\+\+/ | /bits/\w+\.(h|tcc)$ | /__[a-z_]+/\w+\.h$
    | ^/build/([\w.+-]+-\w{6}|reproducible-path|glibc|gcc)/       # A distribution's builder
    | (^|/)(sysdeps|libsanitizer|compiler-rt|libstdc\+\+-v3|libgcc)/
    | ^(\.\./)?(nptl|csu|stdlib|assert|malloc|string|libio|stdio-common)/\w[\w-]*\.[chS]$
    | ^/rustc/ | ^/rust/deps/ | /rustlib/ | ^library/(core|std|alloc)/ | /\.?cargo/(registry|git)/
    | /go(lang|-?[\d.]+)?/([\d.]+/\w+/)?src/\w+/.*\.(go|s)$ | /pkg/mod/
    | /lib/python3[.\d]*/ | ^<frozen\ | ^node: | /node_modules/
    | (^|/)remote/(library|shim)/(\w+/)?\w+\.[ch]$                # Ours
    """,
    re.VERBOSE,
)
_FOREIGN_FUNCTION = re.compile(
    r"__(?!\w+__$)|(runtime|javax?|jdk|sun|kotlin)\.|<?(std|core|alloc)::|rust_begin_unwind"
)


_BRACKETS = re.compile(r"(?<!operator)(?<!operator<)<[^<>]*>|\([^()]*\)")


def bare_name(function: str) -> str:
    """Returns a C++ function's name without its return type, templates and parameters."""
    if function.startswith("<"):  # Rust names a trait's method so.
        return function
    while (shorter := _BRACKETS.sub("", function)) != function:
        function = shorter
    words = re.sub(r"(operator) ", r"\1_", function).split()
    return next((word for word in reversed(words) if word not in ("const", "&", "&&")), "")


def is_library_code(frame: Frame) -> bool:
    """Whether it is of C++'s standard library or of Rust's, wherever their source lies."""
    name = bare_name(frame.function)
    is_placement = name.startswith("operator_new") and not posixpath.splitext(frame.file)[1]
    return is_placement or bool(re.match(r"<?(std|core|alloc|__gnu_cxx|__cxxabiv1)::", name))


def innermost_own(frames: Sequence[Frame]) -> Frame | None:
    """Returns the innermost frame in the game's own source."""
    for frame in frames:
        foreign_file = _FOREIGN_FILE.search(posixpath.normpath(frame.file))
        foreign_function = _FOREIGN_FUNCTION.match(bare_name(frame.function))
        if frame.file and not (foreign_file or foreign_function or is_library_code(frame)):
            return frame
    return None


def place(frame: Frame) -> str:
    """Names a frame without its line number, so that the name survives an edit above it."""
    return f"{frame.function}: {frame.statement}" if frame.statement else frame.function


def statement_at(source: str, function_line: int, line: int) -> str:
    """Returns the text of `line`, numbered if its function has had the same text before."""
    lines = [" ".join(text.split()) for text in source.split("\n")]
    text = lines[line - 1] if line <= len(lines) else ""
    if not text:
        return f"line +{line - function_line}"
    repeats = lines[function_line - 1 : line - 1].count(text)
    return f"{text} #{repeats + 1}" if repeats else text


def from_log(log: str) -> list[Frame]:
    """Returns the stack with which the game ended. It is empty if the game printed none."""
    for read in (_sanitizer, _go, _rust, _faulthandler, _python, _java, _node, _lua):
        if frames := read(log):
            return frames
    return []


def _frames(pattern: str, text: str) -> list[Frame]:
    return [
        Frame(match["function"] or "<anonymous>", match["file"] or "", int(match["line"] or 0))
        for match in re.finditer(pattern, text, re.MULTILINE)
    ]


def _paragraph(opening: str, log: str) -> str:
    """Returns the text from the first match of `opening` to the next empty line."""
    match = re.search(opening, log, re.MULTILINE)
    return log[match.start() :].partition("\n\n")[0] if match else ""


def _last_block(prefix: str, log: str) -> str:
    """Returns the last run of lines that start with `prefix`."""
    blocks: list[str] = re.findall(rf"(?:^{prefix}.*\n?)+", log, re.MULTILINE)
    return blocks[-1] if blocks else ""


def _sanitizer(log: str) -> list[Frame]:
    # C++ names hold spaces, and so may paths. A bare relative path is the last word.
    return _frames(
        r"^ +#\d+ (?:0x\w+ in |(?!0x))(?P<function>.+?)"
        r"(?: (?P<file>\.{0,2}/.+?|\S+?):(?P<line>\d+)(?::\d+)?| <null>| \.{0,2}/\S+)?"
        r"(?: \([^()]+\+0x\w+\))?(?: \(BuildId: \w+\))?$",
        _paragraph(r"^ +#0 ", log),
    )


def _go(log: str) -> list[Frame]:
    return _frames(
        r"^(?P<function>\S+)\(.*\)\n\t(?P<file>.+):(?P<line>\d+)",
        _paragraph(r"^goroutine \d+ .*\[running.*\]:$", log),
    )


def _rust(log: str) -> list[Frame]:
    before, _, trace = log.rpartition("stack backtrace:\n")
    frames = _frames(
        r"^ *\d+: +(?:0x\w+ - )?(?P<function>.+?)(?:::h[0-9a-f]{16})?$"
        r"(?:\n +at (?P<file>.+?):(?P<line>\d+)(?::\d+)?$)?",
        trace if before else "",
    )
    # A release build has names but no lines. Its panic still says where it was raised.
    raised = re.findall(r"panicked at (?:'.*', )?(.+?):(\d+):\d+", before)
    own = [frame for frame in frames if not _FOREIGN_FUNCTION.match(frame.function)]
    if raised and own and not own[0].file:
        file, line = raised[-1]
        frames[frames.index(own[0])] = replace(own[0], file=file, line=int(line))
    return frames


def _faulthandler(log: str) -> list[Frame]:
    return _frames(
        r'^ +File "(?P<file>.+)", line (?P<line>\d+) in (?P<function>\S+)',
        _paragraph(r"^Current thread 0x", log),
    )


def _python(log: str) -> list[Frame]:
    _, found, trace = log.rpartition("Traceback (most recent call last)")
    pattern = r'^[ |]+File "(?P<file>.+)", line (?P<line>\d+), in (?P<function>\S+)'
    return _frames(pattern, trace)[::-1] if found else []


def _java(log: str) -> list[Frame]:
    """The last trace is the root cause's."""
    return _frames(
        r"^\tat (?:\S*/)?(?P<function>[^\s/(]+)\((?:(?P<file>.+):(?P<line>\d+)|.*)\)",
        _last_block(r"\tat ", log),
    )


def _node(log: str) -> list[Frame]:
    return _frames(
        r"^    at (?:async )?(?:(?P<function>[^/\n]+?) \()?"
        r"(?:file://)?(?P<file>.+?):(?P<line>\d+):\d+\)?(?: \{)?$",
        _last_block("    at ", log),
    )


def _lua(log: str) -> list[Frame]:
    """LÖVE's own scripts have their names in brackets, as C functions do, and are left out."""
    _, found, trace = log.rpartition("stack traceback:\n")
    return _frames(
        r"^\t(?P<file>[^\[\n].*?):(?P<line>\d+): in (?:\w+ ')?(?P<function>[^'\n]+)",
        trace if found else "",
    )
