"""A bug's inputs in real time, as lanes for the page: one for each control."""

from dataclasses import dataclass

from ..model.bug import Bug

MAX_LANES = 16


@dataclass(frozen=True)
class Timeline:
    ticks: int
    lanes: dict[str, list[tuple[int, int]]]  # The first tick of each hold, and its length.


def of(bug: Bug) -> Timeline | None:
    if bug.tick is None:
        return None
    lanes: dict[str, list[tuple[int, int]]] = {}
    for span in sorted(bug.inputs, key=lambda span: span.start):
        lanes.setdefault(span.control, []).append((span.start, span.stop - span.start))
    ticks = max(shot.tick or 0 for shot in bug.screenshots) if bug.screenshots else bug.tick
    return Timeline(max(1, ticks), dict([*lanes.items()][-MAX_LANES:]))
