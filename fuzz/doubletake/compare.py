"""Judges two runs: the one place that decides whether something failed."""

from dataclasses import dataclass
from typing import Any

from .driving.process import Stop
from .driving.replays import Verdict
from .driving.run import Recording
from .text import last_lines


@dataclass(frozen=True)
class Failure:
    kind: str  # desync, crash, hang, sanitizer or invariant
    point: int
    summary: str
    side: str = "b"  # Where to look: the side that stopped, or else the varied one.
    sections: tuple[str, ...] = ()  # Of the checkpoint, those that differ.
    details: str = ""
    turn: int | None = None


def differing_sections(a: Any, b: Any) -> tuple[str, ...]:
    """The parts of two looks that differ: digest sections if any do, else the other fields."""
    if a == b or a is None or b is None:
        return ()
    digests = a.get("digest"), b.get("digest")
    if digests[0] != digests[1] and all(isinstance(digest, dict) for digest in digests):
        a, b = digests
    return tuple(name for name in {**a, **b} if name != "step" and a.get(name) != b.get(name))


def turn_at(recording: Recording, point: int) -> int | None:
    """The game's turn at the last look up to `point`, if the game counts turns."""
    earlier = [p for p, look in recording.looks.items() if p <= point and look]
    turn = recording.looks[max(earlier)].get("turn") if earlier else None
    return turn if isinstance(turn, int) else None


def _stopped(stop: Stop, point: int, side: str, turn: int | None) -> Failure:
    return Failure(stop.kind, point, stop.summary, side, details=stop.log, turn=turn)


def of_run(recording: Recording, side: str) -> Failure | None:
    """A failure that one run shows by itself."""
    if recording.complaint:
        point, summary, details = recording.complaint
        return Failure("desync", point, summary, side, (), details, turn_at(recording, point))
    if recording.stop:
        point = recording.reached
        return _stopped(recording.stop, point, side, turn_at(recording, point))
    return None


def of_runs(a: Recording, b: Recording) -> Failure | None:
    """The first failure of run b, or the first point at which it differs from run a."""
    own = of_run(b, "b")
    for point in sorted(a.looks.keys() & b.looks.keys()):
        if own and own.point < point:
            break
        look = a.looks[point]
        # Closing a menu may leave other words on the screen; the next key shows what counts.
        if look and "screen" in look and point & 1 and point - 1 in b.looks:
            continue
        if sections := differing_sections(look, b.looks[point]):
            summary = f"the runs differ in {', '.join(sections)}"
            details = own.details if own and own.kind == "desync" else ""
            return Failure("desync", point, summary, "b", sections, details, turn_at(a, point))
    if own:
        return own
    for ended, other in ((a, b), (b, a)):
        if ended.ended and any(point > ended.reached for point in other.looks):
            summary = "the game ends in one run and goes on in the other"
            return Failure("desync", ended.reached, summary, turn=turn_at(ended, ended.reached))
    return None


def step_of(look: Any) -> int | None:
    step = look.get("step") if isinstance(look, dict) else None
    return step if isinstance(step, int) else None


def _point_of_step(live: Recording, step: int | None) -> int:
    if step is not None:
        for point, look in sorted(live.looks.items()):
            if (step_of(look) or 0) >= step and step_of(look) is not None:
                return point
    return live.reached


def of_replay(live: Recording, verdict: Verdict) -> Failure | None:
    """Whether the game's own recording fails to bring back the live run."""
    end, details = live.reached, verdict.details
    if verdict.stop:
        return _stopped(verdict.stop, end, "b", turn_at(live, end))
    if mismatch := details.get("mismatch"):
        point = _point_of_step(live, step_of(mismatch))
        sections = tuple(map(str, mismatch.get("sections", ())))
        summary = f"the replay differs in {', '.join(sections) or 'its checkpoint'}"
        return Failure("desync", point, summary, "b", sections, turn=mismatch.get("turn"))
    if verdict.status != "ok":
        summary = {"desync": "the replay command reports a desync"}.get(
            verdict.status, f"the replay command finds the recording {verdict.status}"
        )
        words = str(details.get("error") or last_lines(verdict.log, 6))
        return Failure("desync", end, summary, details=words, turn=turn_at(live, end))
    final = live.looks[max(live.looks)] if live.looks else None
    live_step, last_step = step_of(final), step_of(details.get("last"))
    # The replay may be longer: the keys that quit can be commands too.
    if live_step is None or last_step is None or last_step > live_step:
        return None
    sections = differing_sections(final, details["last"])
    if not sections and last_step == live_step:
        return None
    summary = "the replay does not end where the live game ended"
    return Failure("desync", end, summary, "b", sections, turn=turn_at(live, end))
