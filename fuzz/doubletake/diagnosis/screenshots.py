"""Takes screenshots of both runs around a failure, for the report's slider.

A game that shows pixels in real time gets one for each tick near the failure, with its picture.
Any other game gets one for each step near it, with the cells of its screen.
"""

import base64
import contextlib
import io
import itertools
import time
from dataclasses import replace
from typing import Any, NamedTuple

from PIL import Image, ImageChops, ImageFilter

from ..checks import CHECKS, can_play_b
from ..drivers.session import Session
from ..model.bug import Bug, Row, Screenshot
from ..model.difference import representative
from ..model.divergence import Inspection
from ..model.moment import Moment
from ..model.observation import number_in
from ..model.outcome import DIFFERENCES, VISUAL
from ..model.screen import Screen
from ..model.script import spell_step
from ..model.ticks import spans
from ..model.trial import Trial
from ..support.errors import UserError
from ..runs.judge import Judge
from .inspector import inspect
from .locate import Locator, compare

# These were chosen by judgement, to keep a report quick to make and small enough to mail.
MAX_SCREENSHOTS = 16
MAX_SECONDS = 4.0
TICKS_AROUND = 6  # On each side of the failure.
DIFFERENCES_SHOWN = 12
LARGEST_PICTURE = 480, 480
MAX_PNG_BYTES = 60_000

HIGHLIGHT = 255, 79, 195  # The colour of pixels that differ.


def _colours(reply: Any, name: str, count: int) -> list[int | None]:
    colours = reply.get(name)
    if not isinstance(colours, list) or len(colours) != count:
        return [None] * count
    return [colour & 0xFFFFFF if type(colour) is int else None for colour in colours]


def rows_of(reply: Any) -> list[Row]:
    """Splits each row of a screen into stretches of one colour."""
    try:
        screen = Screen.from_reply(reply)
    except UserError:
        return []
    count = len(screen.cells)
    cells = list(zip(screen.cells, _colours(reply, "fg", count), _colours(reply, "bg", count)))
    rows = []
    for start in range(0, count, screen.width):
        stretches = itertools.groupby(cells[start : start + screen.width], lambda cell: cell[1:])
        rows.append([("".join(cell[0] for cell in same), fg, bg) for (fg, bg), same in stretches])
    return rows


def _player(reply: Any, glyphs: str) -> tuple[int, int] | None:
    with contextlib.suppress(UserError):
        screen = Screen.from_reply(reply)
        for index, glyph in enumerate(screen.cells):
            if glyph in glyphs:
                return index % screen.width, index // screen.width
    return None


def _label(trial: Trial, moment: Moment) -> str:
    if moment.tick is not None:
        return f"tick {moment.tick}"
    count = moment.steps
    step = f"step {count}: {spell_step(trial.steps[count - 1])}" if count else "the start"
    events = {
        name
        for _, name, setting in trial.settings()
        if count in setting.events and CHECKS[name].interrupts
    }
    return f"{step}, then {' and '.join(sorted(events))}" if moment.late and events else step


def _screenshot(trial: Trial, moment: Moment, a: Inspection, b: Inspection) -> Screenshot:
    return Screenshot(
        moment.at_tick(None),
        _label(trial, moment),
        number_in(a.checkpoint, "turn"),
        rows_of(a.screen),
        rows_of(b.screen),
        representative(compare(a, b), DIFFERENCES_SHOWN),
        tick=moment.tick,
    )


# At steps.


def at(locator: Locator, moment: Moment) -> Screenshot:
    seen = locator.at(moment)
    player = _player(seen.a.screen, locator.game.target.glyphs.player)
    return replace(_screenshot(locator.trial, moment, seen.a, seen.b), player=player)


def _at_steps(locator: Locator, focus: Moment) -> list[Screenshot]:
    """Takes those nearest to `focus`, as many as time allows."""
    deadline, trial = time.monotonic() + MAX_SECONDS, locator.trial
    shots: list[Screenshot] = []
    for moment in sorted(locator.moments, key=focus.distance_to)[:MAX_SCREENSHOTS]:
        if len(shots) > 1 and time.monotonic() > deadline:
            break
        has_no_event = moment.late and _label(trial, moment) == _label(trial, moment.earlier)
        if moment == focus or not has_no_event:
            shots.append(at(locator, moment))
    return sorted((shot for shot in shots if shot.a or shot.b), key=lambda shot: shot.moment)


# At ticks.


class _Picture(NamedTuple):
    seen: Inspection
    image: Image.Image


def _picture(session: Session) -> _Picture:
    return _Picture(inspect(session), session.image())


def _data_url(image: Image.Image) -> str:
    """Encodes the image as PNG, or as JPEG if that would be too large, as painted art is."""
    (small := image.copy()).thumbnail(LARGEST_PICTURE)
    for kind in ("png", "jpeg"):
        small.save(file := io.BytesIO(), kind, quality=85)
        if file.tell() <= MAX_PNG_BYTES:
            break
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"


def _contrast(a: Image.Image, b: Image.Image) -> tuple[Image.Image, int]:
    """Returns `a`, dimmed, with the pixels highlighted in which `b` differs; and their number."""
    red, green, blue = ImageChops.difference(a, b.crop((0, 0, *a.size))).split()
    mask = ImageChops.lighter(ImageChops.lighter(red, green), blue).point([0] + [255] * 255)
    count = mask.histogram()[255]
    if a.width > LARGEST_PICTURE[0] or a.height > LARGEST_PICTURE[1]:
        mask = mask.filter(ImageFilter.MaxFilter(5))  # A single pixel must survive the scaling.
    dimmed = a.convert("L").point([value // 3 for value in range(256)]).convert("RGB")
    return Image.composite(Image.new("RGB", a.size, HIGHLIGHT), dimmed, mask), count


def _with_pictures(trial: Trial, moment: Moment, a: _Picture, b: _Picture | None) -> Screenshot:
    images, count = {"a": a.image}, 0
    if b:
        images["b"] = b.image
        images["contrast"], count = _contrast(a.image, b.image)
    return replace(
        _screenshot(trial, moment, a.seen, b.seen if b else Inspection()),
        pictures={name: _data_url(image) for name, image in images.items()},
        differing_pixels=count,
    )


def _ticks_around(tick: int) -> range:
    return range(max(0, tick - TICKS_AROUND), tick + TICKS_AROUND + 1)


def _at_ticks(locator: Locator, bug: Bug) -> Bug:
    """Also notes the tick of the failure, and which controls were held until then."""
    trial, differs = locator.trial, bug.kind in DIFFERENCES
    side = "a" if differs else bug.side
    focus = (
        locator.first_difference.index
        if locator.first_difference
        else locator.tick_at(side, bug.moment)
    )
    a = locator.observe(side, _ticks_around(focus), _picture)
    inputs = spans(locator.held)
    b: dict[int, _Picture] = {}
    if trial.replayed:
        b = locator.observe("b", a, _picture)
    elif differs:
        focus_of_b = locator.tick_at("b", bug.moment)
        seen = locator.observe("b", _ticks_around(focus_of_b), _picture)
        b = {tick - focus_of_b + focus: picture for tick, picture in seen.items()}
    shots = {n: _with_pictures(trial, bug.moment.at_tick(n), a[n], b.get(n)) for n in a}
    if not trial.replayed:  # The runs may have diverged some ticks before the step's end.
        for tick, shot in shots.items():
            if shot.differences or (bug.kind == VISUAL and shot.differing_pixels):
                focus = tick
                break
    return replace(bug, screenshots=[*shots.values()], tick=focus, inputs=inputs)


def with_screenshots(judge: Judge, bug: Bug, trial: Trial) -> Bug:
    """Returns `bug` with screenshots of `trial`, which is the shrunk one."""
    focus, until = bug.moment, None
    if bug.kind not in DIFFERENCES:  # A game that has stopped draws nothing, so they end before.
        trial, focus, until = replace(trial, replayed=False), focus.earlier, focus.earlier
        trial = trial if can_play_b(judge.game, trial) else replace(trial, b={})
    with judge.launcher() as launcher:
        locator = Locator(judge, launcher, trial, until)
        if judge.game.shows_moving_pictures:
            return _at_ticks(locator, bug)
        return replace(bug, screenshots=_at_steps(locator, focus))
