"""Lays out a real-time bug's inputs for the page, with one row for each control."""

from dataclasses import dataclass

from ..model.bug import Bug

MAX_CONTROLS = 16  # The page has room for about this many.


@dataclass(frozen=True)
class Timeline:
    ticks: int
    holds: dict[str, list[tuple[int, int]]]  # By control: each hold's first tick and its length.


def of(bug: Bug) -> Timeline | None:
    if bug.tick is None:
        return None
    holds: dict[str, list[tuple[int, int]]] = {}
    for span in sorted(bug.inputs, key=lambda span: span.start):
        holds.setdefault(span.control, []).append((span.start, span.stop - span.start))
    ticks = max(shot.tick or 0 for shot in bug.screenshots) if bug.screenshots else bug.tick
    return Timeline(max(1, ticks), dict([*holds.items()][-MAX_CONTROLS:]))
