"""The facts of campaign.db that say what a campaign has reached.

  reach          the `Reach`
  map of code    the `CodeMap`, so that reports need no game
  code N         the points that case N was the first to reach
  footprints     those of the recordings that are kept
  recording N    that of case N, or null once others have taken its place

The functions called `of_...` return facts, which the campaign commits with the batch behind them.
"""

import base64
from dataclasses import asdict
from typing import Any, Mapping, Sequence

from ..model.code_map import CodeMap, Function, SourceFile
from ..model.reach import Reach
from ..model.recording import Footprint, Recording, to_text
from ..support import typed
from .database import Database

_REACH, _MAP, _FOOTPRINTS = "reach", "map of code", "footprints"
_CODE, _RECORDING = "code ", "recording "


def begin(database: Database, reach: Reach, code: CodeMap | None) -> None:
    """Does nothing if the campaign is being resumed."""
    if not database.fact(_REACH):
        stored = code and [code.unit, code.total, code.functions, code.files]
        database.remember(**of_reach(reach), **{_MAP: stored})


def reach(database: Database) -> Reach:
    return typed.load(Reach, database.fact(_REACH, {}))


def of_reach(reach: Reach) -> dict[str, Any]:
    return {_REACH: asdict(reach)}


def code_map(database: Database) -> CodeMap | None:
    """It lacks what is needed to set breakpoints."""
    if not (stored := database.fact(_MAP)):
        return None
    unit, total, functions, files = stored
    return CodeMap(
        unit,
        total,
        functions=tuple(Function(*row) for row in functions),
        files=tuple(SourceFile(path, first, tuple(lines)) for path, first, lines in files),
    )


def points_by_case(database: Database) -> dict[int, list[int]]:
    return database.numbered_facts(_CODE)


def points(database: Database) -> set[int]:
    return {point for own in points_by_case(database).values() for point in own}


def of_points(case: int, points: Sequence[int]) -> dict[str, Any]:
    return {f"{_CODE}{case}": points} if points else {}


def footprints(database: Database) -> list[Footprint]:
    rows = database.fact(_FOOTPRINTS, [])
    return [Footprint(case, size, int(code, 16), frozenset(of)) for case, size, code, of in rows]


def recordings(database: Database) -> list[Recording]:
    stored = (own for _, own in sorted(database.numbered_facts(_RECORDING).items()) if own)
    return [typed.load(Recording, own, {bytes: base64.b64decode}) for own in stored]


def of_recordings(
    before: Sequence[Footprint], kept: Sequence[Footprint], offered: Mapping[int, Recording]
) -> dict[str, Any]:
    """`offered` has the recordings that are new, by their case."""
    rows = [(own.case, own.size, f"{own.code:x}", sorted(own.levels)) for own in kept]
    facts: dict[str, Any] = {f"{_RECORDING}{own.case}": None for own in before if own not in kept}
    for case in offered.keys() & {own.case for own in kept}:
        facts[f"{_RECORDING}{case}"] = typed.dump(offered[case], {bytes: to_text})
    return {**facts, _FOOTPRINTS: rows}
