"""Finds out what a batch's cases reached, by playing some of them once more with breakpoints.

These runs come after all the checks, and decide nothing: whatever goes wrong in one is ignored.
"""

import contextlib
import itertools
from dataclasses import replace
from typing import Iterator, Mapping, Sequence

from ..checks import CHECKS
from ..drivers import coverage
from ..model import recording
from ..model.case import SCOUT
from ..model.code_map import CodeMap
from ..model.game import Game
from ..model.reach import Extent
from ..model.recording import Footprint, Recording
from ..model.trial import Trial, Variation
from ..support.errors import Unavailable, UserError
from ..support.redaction import redact_bytes
from .judge import Judge
from .record import Record
from .where import SharedProcess

# A measured run costs about a quarter of what its case did, so most cases get none. These periods
# keep the cost under a tenth in comedown and in an SDL game. They are odd, since bots take turns.
FIRST_CASES, PERIOD = 3, 9  # The first cases are measured, and then one in each period.
VARIED_PERIOD = 129  # One case in so many is measured under the checks too, which save and draw.


def _mark_values(game: Game, record: Record) -> dict[str, set[int]]:
    columns = zip(*(values for _, values in record.player.timeline))
    return {mark.name: {*values} for mark, values in zip(game.marks, columns)}


def _unmeasured_extent(game: Game, record: Record) -> Extent:
    marks = _mark_values(game, record)
    levels = {f"{name}={value}" for name, values in marks.items() for value in values}
    climbing = (mark.name for mark in game.marks if mark.climbs and mark.name in marks)
    return Extent(
        record.player.case.number,
        highest={name: max(marks[name]) for name in climbing},
        levels=frozenset(levels.union(record.finds.route_levels if record.finds else ())),
    )


def _most_varied(extents: Sequence[Extent]) -> set[int]:
    """Returns the numbers of a few cases that have all the batch's values of marks between them."""
    footprints = (Footprint(own.case, 0, 0, own.levels) for own in extents)
    return {own.case for own in recording.greedy_cover(footprints)}


def _is_sampled(game: Game, record: Record) -> bool:
    case, finds = record.player.case, record.finds
    if finds and game.records and finds.code:
        return True  # Its recording may be the only one to hold that new code.
    if finds and not game.records and case.bot == SCOUT:
        return False  # Its search took the same steps, and has measured them.
    return case.number < FIRST_CASES or not case.number % PERIOD


def _as_played(record: Record, more: Variation) -> Trial:
    """Returns the first run, without the views that its bot read or the step that stopped it."""
    trial = replace(record.trial, a={**record.player.habits, **more}, replayed=False)
    return trial.up_to(record.first.answered if record.first.stop else len(trial.steps))


@contextlib.contextmanager
def _tracking(judge: Judge, code: CodeMap) -> Iterator[coverage.TrackedLauncher]:
    with judge.with_usual_timeouts().launcher() as launcher:
        with contextlib.suppress(UserError, Unavailable):
            yield coverage.TrackedLauncher(launcher, code)


def _in_one_process(judge: Judge, code: CodeMap, records: Sequence[Record]) -> list[list[int]]:
    """Returns the points that each case added to those before it, while the process lasted."""
    added: list[list[int]] = []
    with _tracking(judge, code) as launcher:
        with contextlib.closing(SharedProcess(launcher, records=False)) as process:
            judge, tracker = replace(judge, where=process), launcher.tracker
            for record in records:
                trial = _as_played(record, {})
                with judge.start(launcher, trial, "a", compared=False) as run:
                    run.advance(trial.end)
                added.append(tracker.hits()[sum(map(len, added)) :])
                if process.is_gone:
                    break
            else:
                process.quit([], by_keys=True)
                added[0] += tracker.hits()[sum(map(len, added)) :]
    return added or [[]]


def _in_first_runs(judge: Judge, code: CodeMap, records: Sequence[Record]) -> dict[int, list[int]]:
    """Returns points by the case's number. The longest cases go first, so that few get the most."""
    found = {}
    ranked = sorted(records, key=lambda own: (own.trial.cheat, -len(own.trial.steps)))
    for _, alike in itertools.groupby(ranked, key=lambda own: own.trial.cheat):
        waiting = [*alike]
        while waiting:
            for points in _in_one_process(judge, code, waiting[: judge.game.cases_at_once]):
                found[waiting.pop(0).player.case.number] = points
    return found


def _under_checks(judge: Judge, code: CodeMap, record: Record, variation: Variation) -> list[int]:
    """Returns the points of a varied run and of a playback, which plain play does not reach."""
    hits: list[int] = []
    with _tracking(judge, code) as launcher:
        if variation:
            with judge.start(launcher, _as_played(record, variation), "a") as run:
                run.finish()
        if _has_passed_playback(judge.game, record):
            judge.replay(launcher, record.trial, record.first)
        hits = launcher.tracker.hits()
    return hits


def _has_passed_playback(game: Game, record: Record) -> bool:
    was_replayed = game.records and any(not CHECKS[name].varies for name in record.checked)
    return was_replayed and not record.symptoms and bool(record.first.recording)


def _recording(game: Game, record: Record) -> Recording | None:
    """Returns None unless the recording has passed, is one file, and is fit to be shared."""
    case, live, file = record.player.case, record.first, record.first.recording
    if not (file and _has_passed_playback(game, record) and file.is_file()):
        return None
    if game.target.hides_recordings or file.stat().st_size > recording.MOST_BYTES:
        return None
    if (data := file.read_bytes()) != redact_bytes(data):
        return None
    name = game.target.replay_name or "game.replay"
    # The game may have added a suffix. The name before it is random if we chose it.
    name = file.name if file.name.startswith(name) else "game" + "".join(file.suffixes)
    length, captures = live.length(len(record.trial.steps)), recording.pack(live.captures)
    return Recording(case.number, name, case.seed, case.cheat, length, live.killed, data, captures)


def measure(
    judge: Judge, records: Sequence[Record], variations: Mapping[int, Variation]
) -> list[Extent]:
    """`variations` are for the cases whose number is a multiple of `VARIED_PERIOD`."""
    game, by_number = judge.game, {record.player.case.number: record for record in records}
    extents = [_unmeasured_extent(game, record) for record in records]
    notable = _most_varied(extents) if len(records) > 1 else set()
    chosen = {n: own for n, own in by_number.items() if n in notable or _is_sampled(game, own)}
    played, checked = {}, {}
    with judge.launcher() as launcher:
        code = coverage.code_map(launcher, game) if game.code_layout else None
    if code:
        played = _in_first_runs(judge, code, [*chosen.values()])
        checked = {n: _under_checks(judge, code, by_number[n], variations[n]) for n in variations}
    offered = by_number if len(records) == 1 else chosen  # The rest would add nothing.
    recordings = {number: _recording(game, record) for number, record in offered.items()}
    return [
        replace(
            own,
            played=played.get(own.case, ()),
            checked=checked.get(own.case, ()),
            recording=recordings.get(own.case),
            is_foreign=bool(game.code_layout) and not code,
        )
        for own in extents
    ]
