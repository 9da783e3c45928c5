"""Lists what to try on a screen that may be a menu, and how to steer on one that may be play.

runs/opening.py makes these tries. Each is a list of moves, and the picture is looked at after
each move. A move is some holds that end with nothing held.
"""

import enum
import itertools
import string
from random import Random
from typing import Iterator, NamedTuple, Sequence

from PIL import Image, ImageFilter

from ..model.game import Game
from ..model.script import is_axis
from ..model.step import Change, Hold, Steps
from ..model.target import KeyMap
from ..model.ticks import holds_of, without
from .gestures import FULL_TILT, KEYSTROKE

ARROWS, LETTERS, MOUSE = ("Left", "Right", "Up", "Down"), ("A", "D", "W", "S"), ("MouseLeft",)
ACTIONS = "Space", "Z", "X", "Comma", "Period", "Slash"
CONFIRMING = "Enter", "Space", "Z", "X", "Ctrl"
# The first are the likeliest to start a game. Q would quit it.
SHORTCUTS = (*"SNPGC", "D1", *(key for key in string.ascii_uppercase if key not in "SNPGCQXZ"))
MOVES, MOVE_TICKS = 24, 18  # The most in one try, and the length of each.
LONGEST_STEER = 14
COLUMNS = 16  # Of the places to click on. There is a row of them for each move.


class Aim(enum.Enum):
    STEER = enum.auto()  # See whether this is play.
    INSIST = enum.auto()  # Get as far as one key leads.
    CHOOSE = enum.auto()  # Find the one move, of many, that leads elsewhere.


class Try(NamedTuple):
    aim: Aim
    moves: Sequence[Steps]
    controls: tuple[str, ...] = ()  # Those that it steers with.


def _move(*holds: Hold) -> Steps:
    """Pads a move to MOVE_TICKS, so that one idle run can be compared with every try."""
    *early, last = holds
    return *early, last._replace(ticks=MOVE_TICKS - sum(hold.ticks for hold in early))


WAIT = _move(Hold((), 0))
SETTLE = (Hold((), 3 * MOVE_TICKS),)  # For a screen to fade in.


def _holding(control: str, ticks: int = KEYSTROKE, value: int = 1) -> tuple[Hold, Hold]:
    return Hold((Change(control, value),), ticks), Hold((Change(control, 0),), KEYSTROKE)


def _typing(*keys: str) -> Steps:
    return _move(*itertools.chain(*map(_holding, keys)))


def _pointing(x: float, y: float) -> Hold:
    return Hold((Change("MouseX", int(x)), Change("MouseY", int(y))), KEYSTROKE)


def _clicking(x: float, y: float) -> Steps:
    """Clicks and then moves the pointer away, so that a highlight is not taken for a change."""
    return _move(_pointing(x, y), *_holding("MouseLeft"), _pointing(0, 0))


def _clicks_on_words(frame: Image.Image) -> Iterator[Try]:
    """Clicks down the screen on the sharpest spot of each row, and then on the next sharpest."""
    edges = frame.convert("L").filter(ImageFilter.FIND_EDGES).point(lambda edge: 255 * (edge > 48))
    sharpness = edges.resize((COLUMNS, MOVES), Image.Resampling.BOX).tobytes()
    rows = (sharpness[y * COLUMNS :][:COLUMNS] for y in range(MOVES))
    ranked = (sorted(range(COLUMNS), key=row.__getitem__, reverse=True) for row in rows)
    width, height = frame.width / COLUMNS, frame.height / MOVES
    for xs in itertools.cycle(zip(*ranked)):
        clicks = [_clicking((x + 0.5) * width, (y + 0.5) * height) for y, x in enumerate(xs)]
        yield Try(Aim.CHOOSE, clicks)


def _steer(control: str, size: tuple[int, int], rng: Random) -> Steps:
    if control in ("MouseLeft", "MouseX", "MouseY"):
        x, y = (rng.uniform(0.15, 0.85) * side for side in size)
        return _clicking(x, y) if control == "MouseLeft" else _move(_pointing(x, y))
    value = rng.choice((-FULL_TILT, FULL_TILT)) if is_axis(control) else 1
    return _move(*_holding(control, rng.randint(KEYSTROKE, LONGEST_STEER), value))


def steering(controls: Sequence[str], size: tuple[int, int]) -> Try:
    """Steers with every control a few times. The moves depend only on the screen's size."""
    rng, moves = Random(1), list[Steps]()
    while len(moves) < MOVES:
        for control in rng.sample(controls, len(controls)):
            moves += [_steer(control, size, rng) for _ in range(rng.randint(1, 3))]
    return Try(Aim.STEER, moves[:MOVES], tuple(controls))


def may_confirm(controls: Sequence[str]) -> bool:
    """Says whether one of them may lead to another menu. Directions only move within one."""
    return not {*controls}.isdisjoint([*CONFIRMING, *MOUSE, "PadA", "PadStart"])


def unsteered(moves: Sequence[Steps], controls: Sequence[str]) -> list[Steps]:
    """Returns the moves of the run that a steering try is compared with. Mostly, it just waits.

    An action key or a letter may start a cutscene, which would look like play. So these are tapped
    in the other run: only real play depends on how long one is held.
    """
    if controls != LETTERS and {may_confirm([control]) for control in controls} != {True, False}:
        return [WAIT] * len(moves)
    return [_move(*(hold._replace(ticks=KEYSTROKE) for hold in holds_of(move))) for move in moves]


def _steerings(controls: Sequence[str], size: tuple[int, int]) -> Iterator[Try]:
    """Steers first with directions alone, since only then is a scrolling view a sign of play."""
    directions = tuple(control for control in controls if not may_confirm([control]))
    return (steering(own, size) for own in dict.fromkeys([directions, (*controls,)]) if own)


def _guesses(keys: KeyMap, frame: Image.Image) -> Iterator[Try]:
    clicks = _clicks_on_words(frame)
    yield from _steerings(keys.hold or ARROWS, frame.size)
    yield Try(Aim.INSIST, [_typing("Enter")] * 8)
    yield Try(Aim.CHOOSE, [*map(_typing, CONFIRMING[1:] + SHORTCUTS)][:MOVES])
    yield steering(MOUSE, frame.size)
    yield next(clicks)
    yield Try(Aim.INSIST, [_typing("Space", "Z", "X")] * MOVES)  # Through a dialogue.
    yield steering(ACTIONS, frame.size)
    yield steering(LETTERS, frame.size)
    yield next(clicks)
    yield Try(Aim.CHOOSE, [_typing(arrow, "Enter") for arrow in ("Down", "Right", "Up")])
    yield Try(Aim.INSIST, [_typing("A", "Enter")] * 4)  # Past a question for a name.
    yield Try(Aim.INSIST, [_typing("Esc")])
    yield from clicks


def tries(game: Game, frame: Image.Image) -> Iterator[Try]:
    """Yields the tries for one screen, the likeliest first."""
    keys = game.target.keys
    guesses = _guesses(keys, frame)
    if keys.hold and game.records:  # Any other control may be missing from its recordings.
        insisting = Try(Aim.INSIST, steering(keys.hold, frame.size).moves)
        guesses = iter([*_steerings(keys.hold, frame.size), insisting])
    for aim, moves, controls in guesses:
        allowed = [without(move, lambda change: change.control in keys.never) for move in moves]
        yield Try(aim, allowed, tuple(name for name in controls if name not in keys.never))
