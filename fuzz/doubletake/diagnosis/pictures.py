"""Both runs' frames around the tick at which they part, for a game that shows pixels."""

import base64
import io
from dataclasses import dataclass, replace

from PIL import Image, ImageChops, ImageFilter

from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..model.bug import Bug, Screenshot
from ..model.difference import representative
from ..model.divergence import Inspection
from ..model.observation import number_in
from ..model.outcome import DIFFERENCES, VISUAL
from ..model.ticks import spans
from ..model.trial import Trial
from ..trials.judge import Judge
from . import footage
from .locate import Locator, compare
from .screenshots import DIFFERENCES_SHOWN, rows_of

TICKS_BEFORE, TICKS_AFTER = 6, 6
LARGEST = 480, 480
MAX_PNG_BYTES = 60_000
MARKED = 255, 79, 195


@dataclass(frozen=True)
class _Frame:
    seen: Inspection
    image: Image.Image


def _frame(session: Session) -> _Frame:
    return _Frame(footage.inspect(session), session.image())


def _address(image: Image.Image) -> str:
    """The image as a data URL. Painted art would be too large without loss."""
    (small := image.copy()).thumbnail(LARGEST)
    for kind in ("png", "jpeg"):
        small.save(file := io.BytesIO(), kind, quality=85)
        if file.tell() <= MAX_PNG_BYTES:
            break
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"


def _contrast(a: Image.Image, b: Image.Image) -> tuple[Image.Image, int]:
    """`a`, dimmed, with the pixels marked in which `b` differs; and their number."""
    red, green, blue = ImageChops.difference(a, b.crop((0, 0, *a.size))).split()
    mask = ImageChops.lighter(ImageChops.lighter(red, green), blue).point([0] + [255] * 255)
    count = mask.histogram()[255]
    if a.width > LARGEST[0] or a.height > LARGEST[1]:  # One pixel must survive the scaling.
        mask = mask.filter(ImageFilter.MaxFilter(5))
    dimmed = a.convert("L").point([value // 3 for value in range(256)]).convert("RGB")
    return Image.composite(Image.new("RGB", a.size, MARKED), dimmed, mask), count


def _screenshot(bug: Bug, tick: int, a: _Frame, b: _Frame | None) -> Screenshot:
    images, count, fields = {"a": a.image}, 0, []
    if b:
        images["b"] = b.image
        images["contrast"], count = _contrast(a.image, b.image)
        fields = representative(compare(a.seen, b.seen), DIFFERENCES_SHOWN)
    return Screenshot(
        bug.moment,
        f"tick {tick}",
        number_in(a.seen.checkpoint, "turn"),
        rows_of(a.seen.screen),
        rows_of(b.seen.screen) if b else [],
        fields,
        tick=tick,
        pictures={name: _address(image) for name, image in images.items()},
        differing_pixels=count,
    )


def _around(tick: int) -> range:
    return range(max(0, tick - TICKS_BEFORE), tick + TICKS_AFTER + 1)


def with_pictures(judge: Judge, launcher: Launcher, bug: Bug, trial: Trial) -> Bug:
    game, locator = judge.game, Locator(judge, launcher, trial)
    first = bug.side if bug.kind not in DIFFERENCES and not trial.replayed else "a"
    parting = locator.parting
    focus = parting.tick if parting else footage.tick_at(game, launcher, trial, first, bug.moment)
    a, history = footage.of_run(game, launcher, trial, first, _around(focus), _frame)
    b: dict[int, _Frame] = {}
    if trial.replayed:
        b = locator.twins(a, _frame)
    elif bug.kind in DIFFERENCES:
        twin = footage.tick_at(game, launcher, trial, "b", bug.moment)
        seen, _ = footage.of_run(game, launcher, trial, "b", _around(twin), _frame)
        b = {tick - twin + focus: frame for tick, frame in seen.items()}
    shots = [_screenshot(bug, tick, frame, b.get(tick)) for tick, frame in a.items()]
    if not trial.replayed:  # Within the last step, they may have parted earlier.
        parted = (s for s in shots if s.differences or (bug.kind == VISUAL and s.differing_pixels))
        focus = next((shot.tick or 0 for shot in parted), focus)
    return replace(bug, screenshots=shots, tick=focus, inputs=spans(history))
