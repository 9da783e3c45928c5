"""Words how far a campaign got: its coverage, its progress numbers, and whether they still rose."""

import math
import os
from typing import NamedTuple, Sequence

from ..model.code_map import LINES, Function
from ..store.out_folder import LCOV
from ..support.text import clip, plural
from . import words
from .summary import Summary, whole_if_possible

# These are chosen by judgement.
SHOWN_NUMBERS, SHOWN_FUNCTIONS = 5, 12
NAME_WIDTH = 40
RISING_SHARE = 0.25  # A figure is still rising if it rose within this last part of the cases.
FEWEST_CASES = 8  # With fewer, that part is too short to tell.


class Figure(NamedTuple):
    """The coverage or a progress number."""

    name: str
    best: float
    rises: list[tuple[float, float]]  # The seconds and the value of each new record.
    last_case: int  # The one that set the best, counted from 1.
    is_rising: bool


def spell(value: float) -> str:
    return f"{whole_if_possible(round(value, 2)):,}" if abs(value) < 1e15 else f"{value:.3g}"


def _short_names(summary: Summary) -> dict[str, str]:
    """Shortens `main::game.world.score` to `score`, unless another path ends alike."""
    names = summary.reach.progress
    ends = [name.replace("::", ".").rstrip(".").rpartition(".")[2] for name in names]
    return {
        name: clip(end if ends.count(end) == 1 and end.isidentifier() else name, NAME_WIDTH)
        for name, end in zip(names, ends)
    }


def _last_cases(summary: Summary) -> int:
    return math.ceil(RISING_SHARE * summary.cases)


def _figure(summary: Summary, name: str | None, shown: str) -> Figure:
    rises = summary.reach.rises(name)
    last, best = rises[-1]
    is_late = summary.cases >= FEWEST_CASES and last.case >= summary.cases - _last_cases(summary)
    # A number that is merely seen late has not risen, unless it counts levels.
    has_risen = len(rises) > 1 or name in summary.reach.levels
    timed = [(milestone.seconds, value) for milestone, value in rises]
    return Figure(shown, best, timed, last.case + 1, is_late and has_risen)


def _numbers(summary: Summary) -> list[Figure]:
    names = [*_short_names(summary).items()][:SHOWN_NUMBERS]
    return [_figure(summary, name, shown) for name, shown in names]


def figures(summary: Summary) -> list[Figure]:
    """Returns the coverage, and then the first few progress numbers."""
    reach = summary.reach
    coverage = [_figure(summary, None, "coverage")] if reach.reached else []
    return coverage + _numbers(summary)


def seconds(summary: Summary) -> float:
    """Returns the time until the last case, after which nothing could rise."""
    return summary.progress[-1][0] if summary.progress else summary.seconds


def other_numbers(summary: Summary) -> str:
    names = [*_short_names(summary).items()][SHOWN_NUMBERS:]
    return ", ".join(f"{shown} {spell(summary.reach.progress[name])}" for name, shown in names)


def _coverage(summary: Summary) -> str:
    reach = summary.reach
    if not reach.unit:
        return reach.unmeasured and f"not measured, because {reach.unmeasured}."
    text = f"{reach.reached:,} of the game's {reach.total:,}"
    share = f"{100 * reach.reached // reach.total}%"
    if reach.unit == LINES:
        return f"{text} lines ran ({share})."
    return f"{text} blocks of machine code ran ({share}). Build it with -g to get lines."


def _foreign(summary: Summary) -> str:
    if not (cases := summary.reach.foreign_cases):
        return ""
    return (
        f"{plural(cases, 'case')}, whose worker built other code than this machine did. "
        "Give every machine the same compiler, and rebuild the game here from scratch."
    )


def _progress(summary: Summary) -> str:
    if not (shown := _numbers(summary)):
        return ""
    text = ", ".join(f"{figure.name} {spell(figure.best)}" for figure in shown)
    more = len(summary.reach.progress) - len(shown)
    return f"the highest values were {text}" + (
        f", and {plural(more, 'more number')}." if more else "."
    )


def _trend(summary: Summary) -> tuple[str, str]:
    found = figures(summary)
    if not found:
        return "", ""
    if summary.cases < FEWEST_CASES:
        return "Trend", "too few cases to tell whether more would get further."
    if rising := [figure.name for figure in found if figure.is_rising]:
        names = " and ".join(filter(None, (", ".join(rising[:-1]), rising[-1])))
        return "Still rising", (
            f"{names} rose in the last {plural(_last_cases(summary), 'case')}. "
            "A longer run (--hours) should get further."
        )
    last = max(figure.last_case for figure in found if len(figure.rises) > 1 or figure is found[0])
    if summary.scouted:
        remedy = "name the numbers that matter under [search] in a target file"
    else:
        remedy = "offer the bot more keys under [keys], or more marks"
    return "Levelled off", (
        f"nothing rose after the first {last:,} of {plural(summary.cases, 'case')}. "
        f"If the game has more to reach, {remedy}."
    )


def _unseen(summary: Summary) -> str:
    if not (summary.reach.unseen and summary.cases):
        return ""
    names = words.some(summary.reach.unseen)
    if not summary.scouted:
        return f"{names}, under [search], had no effect, since this bot does not search."
    return (
        f"{names}, under [search], never came up. Each must be the path of a field under [state], "
        "the name of a mark, or the label of a number on screen."
    )


def lines(summary: Summary) -> list[tuple[str, str]]:
    """Returns the labelled lines that go beside the verdict."""
    found = [
        ("Coverage", _coverage(summary)),
        ("Not measured", _foreign(summary)),
        ("Progress", _progress(summary)),
        _trend(summary),
        ("Not found", _unseen(summary)),
    ]
    return [(label, text) for label, text in found if text]


def _without_common_folder(functions: Sequence[Function]) -> list[Function]:
    common = os.path.commonprefix([function.file for function in functions])
    return [own._replace(file=own.file[common.rfind("/") + 1 :]) for own in functions]


def never_run(summary: Summary) -> list[Function]:
    if not (summary.code_map and summary.points):
        return []
    return _without_common_folder(summary.code_map.never_run(summary.points, SHOWN_FUNCTIONS))


def never_run_advice(summary: Summary) -> str:
    text = "A bug in these would have been missed, unless a run that was not measured got there."
    if summary.reach.unit == LINES:
        return f"{text} For every line, give the {LCOV} beside this page to genhtml."
    return f"{text} Build the game with -g to get their names and lines."


def recordings(summary: Summary) -> str:
    reach, recorded = summary.reach, summary.recorded.code.bit_count()
    text = f"The folder recordings/ holds {plural(len(summary.recordings), 'passing game')}"
    if not recorded:
        return f"{text}."
    return f"{text}, which ran {recorded:,} of the {reach.reached:,} {reach.unit} reached."
