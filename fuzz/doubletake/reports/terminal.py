"""Prints a campaign's result, and a bug's diagnosis, to the terminal."""

import itertools
import re
import textwrap
from pathlib import Path
from typing import NamedTuple, Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from ..model.bug import Bug, Screenshot
from ..model.target import Rectangle
from ..store import failure_folder
from ..support.console import console, say
from ..support.text import clip, plural
from . import commands, facts, reach, screens, words
from .facts import Lines
from .screens import Cell
from .summary import Summary

MIN_MAP_ROWS, MAX_MAP_ROWS = 5, 21
GAP = "   "
LABEL_WIDTH, MAX_LINE = 9, 400
MAX_FRAMES, MAX_OUTPUT_LINES = 6, 8
NEVER_BROKEN = "Rerun", "Keys"  # Users copy these lines, so they are never wrapped.


class Detail(NamedTuple):
    """How much of a diagnosis to print. The first of `DETAILS` that fits the terminal is used."""

    fields: int
    source_reach: int
    extras: bool  # The other suspects, the draws and the commit.
    left_out: tuple[str, ...] = ()  # Labels.


DETAILS = (
    Detail(5, 2, True),
    Detail(2, 1, True),
    Detail(2, 1, False),
    Detail(1, 0, False),
    Detail(1, 0, False, left_out=("Spread", "Screens")),
)


def print_summary(summary: Summary) -> None:
    rate = summary.steps / summary.seconds if summary.seconds else 0
    say("")
    say(words.verdict(summary), "bold green" if summary.exit_code == 0 else "bold red")
    if remedy := words.remedy(summary):
        say(remedy)
    say(f"{plural(summary.steps, 'step')} in {summary.seconds:.1f} s, {rate:,.0f} a second.")
    if summary.checks:
        say("Checked: " + ", ".join(f"{name} {count:,}" for name, count in summary.checks.items()))
    for label, text in [*reach.lines(summary), *words.tested(summary)]:
        say(f"{label}: {text}")
    for reason, names in words.by_reason(summary.skipped).items():
        say(f"Skipped {', '.join(names)}: {reason}", "dim")
    if note := words.against(summary):
        say(note)
    for name, status in summary.kept.items():
        say(f"Known bug {name}, which no case hit: {status}")
    for row in summary.rows:
        say("")
        standing = "" if row.fails else f" ({row.standing})"
        say(f"{row.bug.id}{standing}, in {plural(row.count, 'case')}", "bold")
        say(f"  {words.headline(row.bug)}")
        say(f"  {words.command('show', summary.out / row.path)}", "cyan")
    say("")
    if summary.recordings:
        kept = plural(len(summary.recordings), "recording")
        say(f"To test a later build with {kept}: {words.command(*commands.verify_words(summary))}")
    if not summary.finished:
        say(f"To go on: {words.command('run', '--resume', '--out', summary.out)}")
    say(f"Report: {summary.out / 'index.html'}")


def _window(focus: int, size: int, total: int) -> range:
    start = max(0, min(focus - size // 2, total - size))
    return range(start, start + min(size, total))


def _paint(cell: Cell, differs: bool) -> Text:
    glyph, *colours = cell
    fg, bg = (None if colour is None else f"#{colour & 0xFFFFFF:06x}" for colour in colours)
    style = (
        Style(color="black", bgcolor="bright_magenta") if differs else Style(color=fg, bgcolor=bg)
    )
    return Text(glyph if glyph.isprintable() and cell_len(glyph) == 1 else "?", style)


def print_screenshot(shot: Screenshot, sides: str, height: int, masks: Sequence[Rectangle]) -> None:
    """Prints the screens side by side, cropped around what differs or else around the player."""
    found = screens.compare(shot, masks)
    centres = screens.centres(shot, found)
    shown = [name for name in sides if name in centres]
    width = (console.width - len(GAP) * (len(shown) - 1)) // max(1, len(shown))
    used = max((screens.extent(getattr(shot, name))[1].stop for name in shown), default=0)
    columns = []
    for name in shown:
        rows, (x, y) = getattr(shot, name), centres[name]
        cells, marked = screens.cells(rows), {pair["ab".index(name)] for pair in found.marked}
        xs = _window(x, width, min(map(screens.width_of, rows)))
        lines = [Text(f"run {name}".ljust(len(xs)), "bold")]
        for row in _window(y, height, min(used, len(rows))):
            lines.append(Text().join(_paint(cells[at, row], (at, row) in marked) for at in xs))
        columns.append(lines)
    for parts in itertools.zip_longest(*columns, fillvalue=Text(" " * width)):
        console.print(Text(GAP).join(parts))


def _differences(bug: Bug, most: int) -> Lines:
    lines = [("Differs", words.difference(found)) for found in bug.differences[:most]]
    more = bug.difference_count - most
    if more > 0:
        lines.append(("Differs", f"and {more:,} more; see the two state files"))
    return lines


def _draws(bug: Bug) -> Lines:
    if bug.first_draw is None:
        return []
    lines, number = [], bug.draws_skipped + bug.first_draw + 1
    for name, draws in (("a", bug.draws_a), ("b", bug.draws_b)):
        draw = next(iter(draws[bug.first_draw :]), None)
        drawn = f"{draw.value} in {words.place(draw)}" if draw else "no such draw"
        lines.append((f"Draw {number}", f"{name}: {drawn}"))
    return lines


def _stack(bug: Bug) -> Lines:
    """Lists the stack from the game's innermost frame. Library frames inside it get one line."""
    inner, outer = facts.stack(bug)
    shown = [frame for frame in outer if frame.file] or [f for f in outer if "+0x" in f.function]
    texts = [words.place(frame) for frame in shown[:MAX_FRAMES] or outer[: 2 * MAX_FRAMES]]
    if inner:
        texts.insert(0, facts.in_brief(inner))
    return [("Stack", text) for text in texts]


def _diagnosis(bug: Bug, folder: str, masks: Sequence[Rectangle], detail: Detail) -> Lines:
    lines = [*facts.symptom(bug, masks), *_differences(bug, detail.fields), *facts.spread(bug)]
    lines += [*facts.source(bug, detail.source_reach, detail.extras), *facts.hints(bug)]
    if detail.extras:
        lines += _draws(bug)
    lines += _stack(bug)
    if facts.last_words(bug) or not any(frame.file for frame in bug.stack):
        lines += [("Output", line) for line in facts.output(bug)[-MAX_OUTPUT_LINES:]]
    lines += [*facts.keys(bug, 2 * console.width), *facts.runs(bug)]
    if detail.extras:
        lines += facts.commit(bug)
    return [*lines, ("Rerun", words.rerun(bug, folder))]


def _wrapped(text: str, room: int) -> list[str]:
    """Wraps a text. A line of source is continued under its code, not under its number."""
    margin = re.match(r"[> ] +\d+ \| *", text)
    hang = " " * min(room // 2, len(margin[0]) if margin else 0)
    return textwrap.wrap(text, room, subsequent_indent=hang, break_on_hyphens=False)


def _laid_out(lines: Lines) -> list[str]:
    """Puts each label in the margin. Long lines are wrapped for a terminal, but not for a pipe."""
    rows, room = [], max(20, console.width - LABEL_WIDTH)
    for label, group in itertools.groupby(lines, key=lambda line: line[0]):
        texts = [text if label in NEVER_BROKEN else clip(text, MAX_LINE) for _, text in group]
        if console.is_terminal and label not in NEVER_BROKEN:
            texts = [row for t in texts for row in _wrapped(t, room)]
        rows += [f"{'' if n else label:<{LABEL_WIDTH - 1}} {text}" for n, text in enumerate(texts)]
    return rows


def _height(lines: Lines) -> int:
    return sum(-(-len(row) // console.width) for row in _laid_out(lines))


def print_labelled(lines: Lines) -> int:
    """Prints the lines, and returns how many of the terminal's rows they took."""
    for row in _laid_out(lines):
        say(row)
    return _height(lines)


def print_bug(bug: Bug, folder: str) -> None:
    masks = screens.masks_in(failure_folder.target_text(Path(folder)))
    title = f"{bug.id}: {bug.kind} in {bug.origin.target_name}, found by {words.finder(bug)}"
    say(title, "bold red")
    shot = bug.nearest_screenshot() if bug.screenshots else None
    sides = bug.sides
    caption = [("Screens", screens.compare(shot, masks).words)] if shot and sides == "ab" else []
    if shot and shot.pictures:
        caption.append(("Screens", "index.html and repro --watch show the frames"))
        shot = None
    room = console.height - 3  # The title, the screens' heading and the prompt.
    room_for_lines = room - MIN_MAP_ROWS if shot else room
    for detail in DETAILS:
        lines = _diagnosis(bug, folder, masks, detail) + caption
        lines = [line for line in lines if line[0] not in detail.left_out]
        if not console.is_terminal or _height(lines) <= room_for_lines:
            break
    used = print_labelled(lines)
    if shot:
        fitting = max(MIN_MAP_ROWS, min(MAX_MAP_ROWS, room - used))
        print_screenshot(shot, sides, fitting if console.is_terminal else len(shot.a), masks)
