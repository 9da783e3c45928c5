"""A test for each capability of the extended protocol."""

from typing import Any, Callable, Sequence

from .. import keys
from ..driving.link import Link, Stopped
from ..screen import Screen
from ..text import plural
from .patient import SEED, Concern, Patient, press, require

MOVES = 8


def _wander(link: Link, chords: Sequence[str] = ()) -> None:
    try:
        press(link, chords or (link.target.keys.moves * MOVES)[:MOVES])
    except Stopped as stopped:
        if stopped.stop:
            raise
        raise Concern("not tested: the game was over within a few keys.") from None


def _state(link: Link) -> Any:
    """The best that the game shows without a key; None if it shows nothing."""
    if link.game.can("checkpoint"):
        return link.op("checkpoint")["digest"]
    if link.game.can("screen"):
        return Screen.from_reply(link.op("screen")).masked_rows(link.target)
    return None


def _screen(link: Link) -> str:
    reply = link.op("screen")
    count = len(Screen.from_reply(reply).cells)
    for name in {"fg", "bg"} & reply.keys():
        require(len(reply[name]) == count, f"'{name}' must hold one number for each cell.")
    return "it shows the screen" + (", in colour" if "fg" in reply else "")


def _checkpoint(link: Link) -> str:
    first = link.op("checkpoint")
    require(first.get("digest"), "the reply must hold a 'digest'.")
    require(link.op("checkpoint") == first, "two checkpoints differ with no key between them.")
    sections = first["digest"] if isinstance(first["digest"], dict) else ["one section"]
    return f"its digest has {', '.join(sections)}"


def _dump(link: Link) -> str:
    state = link.op("dump").get("state")
    require(state and isinstance(state, dict), "the reply must hold the object 'state'.")
    return f"the state has {plural(len(state), 'top-level field')}"


def _reset(link: Link) -> str:
    link.reset(0, SEED, None)
    first = _state(link)
    _wander(link)
    link.reset(0, SEED, None)
    require(_state(link) == first, "two resets with one seed start different games.")
    return "it starts a new game"


def _timing(link: Link) -> str:
    Screen.from_reply(link.ask({**keys.request(link.target.keys.moves[0]), "frames": 3, "ms": 16}))
    return "a key may set its frames"


def _window(link: Link) -> str:
    link.op("window", width=80, height=24, draw=True)
    press(link, link.target.keys.moves[:1])
    return "it draws after a change of size"


def _view(link: Link) -> str:
    view = link.op("view", radius=2)["view"]
    if not view:
        raise Concern("the view is empty, which says that no player is in play.")
    require(len(view) == 25, f"a view of radius 2 must have 25 cells, not {len(view)}.")
    return f"it shows the square around '{view[12]}'"


def _trace(link: Link) -> str:
    link.op("trace")
    _wander(link)
    draws = link.op("trace")["draws"]
    for key in link.target.keys.extra:  # In some games, moving leaves nothing to chance.
        if not draws:
            _wander(link, [key])
            draws = link.op("trace")["draws"]
    if not draws:
        raise Concern("a few keys drew no random number. If they should have, the hook is missing.")
    places = {(draw["file"], int(draw["line"]), draw["function"]) for draw in draws}
    return f"{plural(len(draws), 'draw')} from {plural(len(places), 'source line')}"


def _save(link: Link) -> str:
    path = link.replay.with_suffix(".save")
    link.op("save", path=str(path))
    require(path.is_file(), "it wrote no file at 'path'.")
    return f"it wrote {plural(path.stat().st_size, 'byte')}"


def _load(link: Link) -> str:
    if not link.game.can("save"):
        raise Concern("without 'save' there is nothing to load.")
    path, saved = str(link.replay.with_suffix(".save")), _state(link)
    link.op("save", path=path)
    _wander(link)
    link.op("load", path=path)
    if _state(link) != saved:
        raise Concern("a load did not bring back the saved game. `run --check save-load` says why.")
    return "it brings back a save"


def _marks(link: Link) -> str:
    values, marks = link.op("marks")["marks"], link.game.marks
    require(len(values) == len(marks), f"hello lists {len(marks)} marks, not {len(values)}.")
    for mark, value in zip(marks, values):
        require(0 <= value < len(mark.labels), f"'{mark.name}' is {value}, beyond its count.")
    return ", ".join(mark.name for mark in marks) or "hello lists none"


def _script(link: Link) -> str:
    words = [*link.target.keys.moves[:2], *["?"] * link.game.can("checkpoint")]
    reply = link.op("play", keys=[" ".join(words)])
    taken = len(reply.get("checkpoints", ()))
    require(taken == words.count("?"), "each '?' must give one entry in 'checkpoints'.")
    return "one request presses several keys"


def _lanes(link: Link) -> str:
    if link.game.lanes < 2:
        raise Concern("lanes are used only with script, reset, view and checkpoint, and over 1.")
    before = _state(link)
    link.reset(1, SEED + 1, None)
    link.play(1, [" ".join(link.target.keys.moves)])
    require(_state(link) == before, "playing in lane 1 changed lane 0. Lanes must share no state.")
    return f"{link.game.lanes} games in one process"


_TESTS: dict[str, Callable[[Link], str]] = {
    "screen": _screen,
    "checkpoint": _checkpoint,
    "dump": _dump,
    "reset": _reset,
    "timing": _timing,
    "window": _window,
    "view": _view,
    "trace": _trace,
    "save": _save,
    "load": _load,
    "marks": _marks,
    "script": _script,
    "lanes": _lanes,
}


def test(name: str, patient: Patient) -> str:
    if name not in _TESTS:
        raise Concern(f"no such capability, so it is ignored. They are: {', '.join(_TESTS)}.")
    with patient.started() as link:
        press(link, link.target.keys.moves[:1])
        return _TESTS[name](link)
