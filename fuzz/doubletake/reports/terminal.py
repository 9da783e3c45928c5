"""A campaign's result and a bug's diagnosis, for the terminal."""

import itertools

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from ..model.bug import Bug, Row, Screenshot
from ..support.console import console, say
from ..support.text import clip, last_lines, plural
from . import words
from .summary import Summary

Cell = tuple[str, int | None, int | None]

MIN_MAP_ROWS, MAX_MAP_ROWS = 5, 21
GAP = "   "


def print_summary(summary: Summary) -> None:
    rate = summary.turns / summary.seconds if summary.seconds else 0
    say("")
    say(words.verdict(summary), "bold green" if summary.exit_code == 0 else "bold red")
    if remedy := words.remedy(summary):
        say(remedy)
    say(f"{plural(summary.turns, 'turn')} in {summary.seconds:.1f} s, {rate:,.0f} a second.")
    if summary.checks:
        say("Checked: " + ", ".join(f"{name} {count:,}" for name, count in summary.checks.items()))
    for label, text in words.coverage(summary):
        say(f"{label}: {text}")
    for reason in dict.fromkeys(summary.skipped.values()):
        names = ", ".join(name for name, why in summary.skipped.items() if why == reason)
        say(f"Skipped {names}: {reason}", "dim")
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
    if not summary.finished:
        say(f"To go on: {words.command('run', '--resume', '--out', summary.out)}")
    say(f"Report: {summary.out / 'index.html'}")


def _grid(rows: list[Row]) -> list[list[Cell]]:
    return [[(glyph, fg, bg) for text, fg, bg in row for glyph in text] for row in rows]


def _glyph_at(grid: list[list[Cell]], x: int, y: int) -> str | None:
    return grid[y][x][0] if y < len(grid) and x < len(grid[y]) else None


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


def print_screenshot(shot: Screenshot, sides: str, height: int) -> None:
    """The screens side by side, cut to the terminal around what differs, or else the player."""
    grids = {name: _grid(rows) for name, rows in zip("ab", (shot.a, shot.b)) if rows}
    first, last = (list(grids.values()) or [[]])[0], (list(grids.values()) or [[]])[-1]
    places = [(x, y) for y, row in enumerate(first) for x in range(len(row))]
    same_size = [len(row) for row in first] == [len(row) for row in last]
    marked = {p for p in places if same_size and _glyph_at(first, *p) != _glyph_at(last, *p)}
    shown = {name: grid for name, grid in grids.items() if name in sides}
    width = (console.width - len(GAP) * (len(shown) - 1)) // max(1, len(shown))
    columns = []
    for name, grid in shown.items():
        # Without a player, or on another size of screen, the middle is the best guess.
        known = shot.player and (grid is first or same_size)
        near = shot.player if known and shot.player else (len(grid[0]) // 2, len(grid) // 2)
        x, y = min(marked, key=lambda p: abs(p[0] - near[0]) + abs(p[1] - near[1]), default=near)
        xs = _window(x, width, min(map(len, grid)))
        lines = [Text(f"run {name}".ljust(len(xs)), "bold")]
        for row in _window(y, height, len(grid)):
            lines.append(Text().join(_paint(grid[row][at], (at, row) in marked) for at in xs))
        columns.append(lines)
    for parts in itertools.zip_longest(*columns, fillvalue=Text(" " * width)):
        console.print(Text(GAP).join(parts))


def _evidence(bug: Bug) -> list[tuple[str, str]]:
    lines = [("Differs", words.difference(found)) for found in bug.differences[:5]]
    if bug.difference_count > 5:
        lines.append(("Differs", f"and {bug.difference_count - 5:,} more; see the two state files"))
    if bug.first_draw is not None:
        number = bug.draws_skipped + bug.first_draw + 1
        for name, draws in (("a", bug.draws_a), ("b", bug.draws_b)):
            draw = next(iter(draws[bug.first_draw :]), None)
            drawn = f"{draw.value} in {words.place(draw)}" if draw else "no such draw"
            lines.append((f"Draw {number}", f"{name}: {drawn}"))
    with_source = [frame for frame in bug.stack if frame.file]
    lines += [("Stack", words.place(frame)) for frame in with_source[:6] or bug.stack[:12]]
    if not with_source:
        lines += [("Output", line) for line in last_lines(bug.details, 8).splitlines()]
    return lines


def print_labelled(lines: list[tuple[str, str]]) -> int:
    """Returns how many of the terminal's rows they took."""
    rows = 0
    for label, group in itertools.groupby(lines, key=lambda line: line[0]):
        for index, (_, text) in enumerate(group):
            line = clip(f"{'' if index else label:<8} {text}", 3 * console.width)
            say(line)
            rows += -(-len(line) // console.width)
    return rows


def print_bug(bug: Bug, folder: str) -> None:
    say(f"{bug.id}: {bug.kind} in {bug.origin.target_name}, found by {bug.check}", "bold red")
    lines = [*words.facts(bug), *_evidence(bug), ("Rerun", words.rerun(bug, folder))]
    used = print_labelled(lines)
    if bug.screenshots:
        height = max(MIN_MAP_ROWS, min(MAX_MAP_ROWS, console.height - used - 3))
        print_screenshot(bug.nearest_screenshot(), "ab" if bug.side == "b" else "a", height)
