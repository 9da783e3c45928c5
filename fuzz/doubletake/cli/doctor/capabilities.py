"""A test for each capability of the extended protocol."""

from typing import Any, Callable, Sequence

from ...checks import saves
from ...drivers.connection import Stopped
from ...drivers.session import Session
from ...model.screen import Screen
from ...model.step import Pace, Press, presses
from ...support.text import plural
from ...runs.judge import Judge
from .common import Concern, require, started, type_keys

MOVES = 8  # Chosen by judgement: enough to change any game, and too few to end most.


def _wander(session: Session, chords: Sequence[str] = ()) -> None:
    try:
        type_keys(session, chords or (session.target.keys.moves * MOVES)[:MOVES])
    except Stopped as stopped:
        if stopped.stop:
            raise
        raise Concern("not tested: the game was over within a few steps.") from None


def _state(session: Session) -> Any:
    """Returns the best that the game shows without a key, or None if it shows nothing."""
    if session.game.can("checkpoint"):
        return session.ask("checkpoint")["digest"]
    if session.game.can("screen"):
        return Screen.from_reply(session.ask("screen")).masked_rows(session.target)
    return None


def _screen(session: Session) -> str:
    reply = session.ask("screen")
    count = len(Screen.from_reply(reply).cells)
    for name in {"fg", "bg"} & reply.keys():
        require(len(reply[name]) == count, f"'{name}' must hold one number for each cell.")
    return "it shows the screen" + (", in colour" if "fg" in reply else "")


def _checkpoint(session: Session) -> str:
    first = session.ask("checkpoint")
    require(first.get("digest"), "the reply must hold a 'digest'.")
    require(session.ask("checkpoint") == first, "two checkpoints differ with no step between them.")
    sections = first["digest"] if isinstance(first["digest"], dict) else ["one section"]
    return f"its digest has {', '.join(sections)}"


def _dump(session: Session) -> str:
    state = session.ask("dump").get("state")
    require(state and isinstance(state, dict), "the reply must hold the object 'state'.")
    return f"the state has {plural(len(state), 'top-level field')}"


def _reset(session: Session) -> str:
    session.reset(session.target.fit_seed(1))
    first = _state(session)
    _wander(session)
    session.reset(session.target.fit_seed(1))
    require(_state(session) == first, "two resets with one seed start different games.")
    return "it starts a new game"


def _timing(session: Session) -> str:
    session.take(Press(session.target.keys.moves[0], Pace(3, 16)))
    return "a step may set its frames"


def _window(session: Session) -> str:
    session.ask("window", width=80, height=24, draw=True)
    type_keys(session, session.target.keys.moves[:1])
    return "it draws after a change of size"


def _view(session: Session) -> str:
    view = session.ask("view", radius=2)["view"]
    if not view:
        raise Concern("the view is empty, which says that no player is in play.")
    require(len(view) == 25, f"a view of radius 2 must have 25 cells, not {len(view)}.")
    return f"it shows the square around '{view[12]}'"


def _trace(session: Session) -> str:
    session.ask("trace")
    _wander(session)
    draws = session.ask("trace")["draws"]
    for key in session.target.keys.extra:  # In some games, moving leaves nothing to chance.
        if not draws:
            _wander(session, [key])
            draws = session.ask("trace")["draws"]
    if not draws:
        raise Concern(
            "a few steps drew no random number. If they should have, the hook is missing."
        )
    places = {(draw["file"], int(draw["line"]), draw["function"]) for draw in draws}
    return f"{plural(len(draws), 'draw')} from {plural(len(places), 'source line')}"


def _save(session: Session) -> str:
    session.save(path := session.connection.recording.with_suffix(".save"))
    require((saved := saves.contents(path)) is not None, "it wrote no file at 'path'.")
    return f"it wrote {plural(len(saved or b''), 'byte')}"


def _load(session: Session) -> str:
    if not session.game.can("save"):
        raise Concern("without 'save' there is nothing to load.")
    path, saved = session.connection.recording.with_suffix(".save"), _state(session)
    session.save(path)
    _wander(session)
    session.load(path)
    if _state(session) != saved:
        raise Concern("a load did not bring back the saved game. `run --check save-load` says why.")
    return "it brings back a save"


def _marks(session: Session) -> str:
    values, marks = session.ask("marks")["marks"], session.game.marks
    require(len(values) == len(marks), f"hello lists {len(marks)} marks, not {len(values)}.")
    for mark, value in zip(marks, values):
        require(0 <= value < len(mark.labels), f"'{mark.name}' is {value}, beyond its count.")
    return ", ".join(mark.name for mark in marks) or "hello lists none"


def _script(session: Session) -> str:
    words = [*session.target.keys.moves[:2]]
    if session.game.can("checkpoint"):
        words.append("?")
    reply = session.ask("play", keys=[" ".join(words)])
    taken = len(reply.get("checkpoints", ()))
    require(taken == words.count("?"), "each '?' must give one entry in 'checkpoints'.")
    return "one request takes several steps"


def _lanes(session: Session) -> str:
    if session.game.lanes < 2:
        raise Concern("lanes are used only with script, reset, view and checkpoint, and over 1.")
    before = _state(session)
    (other := session.beside(1)).reset(session.target.fit_seed(2))
    other.apply(presses(session.target.keys.moves))
    require(
        _state(session) == before, "playing in lane 1 changed lane 0. Lanes must share no state."
    )
    return f"{session.game.lanes} games in one process"


def _snapshot(session: Session) -> str:
    session.snapshot(0)
    before = _state(session)
    _wander(session)
    session.restore(0)
    require(_state(session) == before, "'restore' did not bring back the game of 'snapshot'.")
    return "it goes back to a snapshot"


def _watch(session: Session) -> str:
    screens = session.game.can("screen")
    reply = session.ask("play", keys=[session.target.keys.moves[0]], watch=True, screens=screens)
    if screens:
        for _, screen in reply["screens"]:
            Screen.from_reply(screen)
    return "a script may be watched step by step"


def _rollback(session: Session) -> str:
    before = _state(session)
    session.predict(presses(session.target.keys.moves[:1]))
    session.effects()
    if _state(session) != before:
        raise Concern("a rollback did not bring back the game. `run --check rollback` says why.")
    return "it takes back a prediction"


def _seat(session: Session) -> str:
    session.ask("seat", player=session.game.seats - 1)
    return f"it has {session.game.seats} seats"


_TESTS: dict[str, Callable[[Session], str]] = {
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
    "snapshot": _snapshot,
    "watch": _watch,
    "rollback": _rollback,
    "seat": _seat,
}


def test(name: str, judge: Judge) -> str:
    if name not in _TESTS:
        raise Concern(f"no such capability, so it is ignored. They are: {', '.join(_TESTS)}.")
    with started(judge) as session:
        type_keys(session, session.target.keys.moves[:1])
        return _TESTS[name](session)
