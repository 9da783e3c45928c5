"""Whether two runs of the game can be compared: they agree when they should, and only then."""

import re
import time
from pathlib import Path
from typing import Any, Iterator

from .. import probe
from ..compare import differing_sections
from ..driving import replays
from ..driving.launcher import Launcher
from ..driving.link import Stopped
from ..driving.plan import Plan
from ..errors import UserError
from ..target import MAIN
from ..text import clip, last_lines, plural
from .patient import SEED, Concern, Patient, look, press, require

CLOCK_TICK_SECONDS = 1.05
MAX_CLOCKS = 3
_NUMBER = re.compile(r"\d+(?:[:./-]\d+)*")


def _looks(patient: Patient, pause: float) -> list[Any]:
    looks: list[Any] = []
    try:
        with patient.started() as link:
            for key in probe.canary_keys(patient.game):
                press(link, [key])
                looks.append(look(link))
                if len(looks) == 1:
                    time.sleep(pause)
    except Stopped as stopped:
        if stopped.stop:
            raise
    return looks


def _clocks(a: list[str], b: list[str]) -> Iterator[tuple[int, int, int]]:
    """The row, start and end of each number that differs. ValueError if anything else does."""
    for y, (first, second) in enumerate(zip(a, b, strict=True)):
        spans = [match.span() for row in (first, second) for match in _NUMBER.finditer(row)]
        for x, pair in enumerate(zip(first, second, strict=True)):
            if pair[0] != pair[1]:
                starts, ends = zip(*(span for span in spans if span[0] <= x < span[1]))
                yield y, min(starts), max(ends)


def _masks_for(pairs: list[tuple[Any, Any]]) -> list[list[int]]:
    """Rectangles that hide all that differs, if that is no more than a few numbers."""
    rows: dict[int, list[int]] = {}
    try:
        for a, b in pairs:
            for y, start, end in _clocks(a, b):
                rows.setdefault(y, []).extend((start, end))
    except ValueError:
        return []
    masks = [[min(xs), y, max(xs) - min(xs), 1] for y, xs in sorted(rows.items())]
    return masks if len(masks) <= MAX_CLOCKS else []


def same_seed(patient: Patient) -> str:
    game = patient.game
    if not game.comparable:
        return ""
    # The pause shows up a clock of either kind, and a seed taken from the time.
    a, b = _looks(patient, CLOCK_TICK_SECONDS), _looks(patient, 0)
    what = "checkpoints" if game.can("checkpoint") else "screens"
    if a == b:
        return f"two processes gave the same {what} for {plural(len(a), 'key')}"
    pairs = list(zip(a, b))
    first = next((n for n, (x, y) in enumerate(pairs) if x != y), len(pairs))
    words = f"two processes with one seed gave different {what} at key {first + 1}."
    if what == "screens" and (masks := _masks_for(pairs)):
        masks = [list(mask) for mask in game.target.screen.masks] + masks
        raise UserError(
            f"{words} Only numbers differ.\nIf that is a clock, put under [screen]: masks = {masks}"
        )
    if not any("{seed}" in word for word in game.target.builds[MAIN].play):
        raise UserError(f"{words} Pass {{seed}} in 'play', and seed the game's RNG with it alone.")
    words += (
        " Either {seed} is not the only source of chance, or this is a first desync, which "
        "`run` will explain."
    )
    for x, y in pairs[first : first + 1]:
        if what == "checkpoints":
            words += f"\nThey differ in {', '.join(differing_sections(x, y))}."
        elif rows := next(((one, other) for one, other in zip(x, y) if one != other), None):
            words += "".join(f"\n| {clip(row.rstrip(), 100)}" for row in rows)
    raise UserError(words)


def canary(patient: Patient) -> str:
    probe.canary(patient.game, patient.scratch)
    return "games with different seeds are told apart"


def _record(patient: Patient, plan: Plan) -> Path:
    with patient.started() as link:
        try:
            press(link, plan.keys)
            finished = link.quit()
        except Stopped as stopped:
            if stopped.stop:
                raise
            finished = True
    if not finished:
        raise Concern("not tested, since the game does not quit.")
    require(link.replay.exists(), "the game wrote no recording. Pass it {replay} in 'play'.")
    return link.replay


def replay(patient: Patient) -> str:
    target = patient.game.target
    if not target.builds[MAIN].replay:
        return ""
    launcher = Launcher(patient.scratch)
    plan = Plan(patient.game, SEED, False, probe.canary_keys(patient.game))
    recording = _record(patient, plan)
    verdict = replays.verify(launcher, plan, recording)
    outcome = verdict.stop.summary if verdict.stop else verdict.status
    require(
        verdict.status == "ok",
        f"the 'replay' command must exit with 0 on the game's own recording, but gave: {outcome}."
        f"\n{verdict.details.get('error') or last_lines(verdict.log, 8)}".rstrip(),
    )
    noise = patient.scratch.new_path(".replay")
    noise.write_text("This is no recording.\n")
    if replays.verify(launcher, plan, noise).status == "ok":
        raise Concern("the 'replay' command also passes a file of nonsense. Can it fail at all?")
    if target.inspect_args and "state" not in replays.inspect(launcher, plan, recording, 1):
        raise Concern("with 'inspect_args', the verdict should hold 'state', but does not.")
    extra = "" if verdict.details else "; a JSON verdict would earn a better diagnosis"
    return f"the game's own recording verifies, and nonsense does not{extra}"
