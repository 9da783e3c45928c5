"""Acts out one interruption: what a player does on leaving the window, and on coming back."""

from typing import Any, Mapping

from ..drivers.session import Session
from ..model.observation import digest_of, number_in
from ..model.step import Hold, press
from ..model.ticks import left_held, letting_go
from .plan import Running

FOCUSED, UNFOCUSED, MINIMISED = "focused", "unfocused", "minimised"  # As in the protocol.
RESIZED = "resized"
IDLE = "idle"  # The same keys and frames, and nothing happens to the window.
MOST_PIXELS = 1000  # Each way. The protocol has no larger window.
# These are chosen by judgement.
WATCHED_FRAMES = 4  # Enough for rules that tick 15 times a second.
COUNTDOWN_FRAMES = 240  # A game may count down before it goes on.
USUAL_RESUME_KEYS = ("Esc", "P", "Enter")

STAYS_PAUSED = "the game stayed paused after an interruption. With a 'replay' command, it is judged"

Event = Mapping[str, Any]


def _progress(session: Session) -> int | str:
    """Returns the game's clock, or else something that changes while it plays."""
    checkpoint = session.checkpoint() if session.game.can("checkpoint") else {}
    clock = number_in(checkpoint, "turn")
    return digest_of(checkpoint or {"digest": session.frame_hash()}) if clock is None else clock


def _moves(session: Session, most_frames: int = WATCHED_FRAMES) -> bool:
    before = _progress(session)
    for _ in range(most_frames // WATCHED_FRAMES):
        session.apply([Hold((), WATCHED_FRAMES)])
        if _progress(session) != before:
            return True
    return False


def _resize_and_back(session: Session, event: Event) -> None:
    session.frame_hash()  # The reply tells the size.
    usual = [min(side, MOST_PIXELS) for side in session.pixel_size]
    session.ask("window", width=event["size"][0], height=event["size"][1])
    session.apply([Hold((), event["frames"])])
    if all(usual):
        session.ask("window", width=usual[0], height=usual[1])


def _go_away(session: Session, event: Event) -> None:
    """A desktop lets go of a window's keys when the focus leaves it. The player takes them up."""
    kind, held = event["window"], left_held(session.history)
    if kind in (UNFOCUSED, MINIMISED):
        session.ask("focus", window=kind)
    session.apply([Hold(letting_go(session.history), 0 if kind == RESIZED else event["frames"])])
    if kind == RESIZED:
        _resize_and_back(session, event)
    elif kind != IDLE:
        session.ask("focus", window=FOCUSED)
    session.apply([Hold(held, 1)])


def _resume(session: Session) -> None:
    """Tries the keys that may close a pause menu. A recording must bear any key."""
    keys = session.target.keys
    known = (*keys.dismiss, *(sequence[-1] for sequence in keys.ui), *USUAL_RESUME_KEYS)
    for key in dict.fromkeys(known):
        if key not in keys.never:
            session.apply([press(key)])
            if _moves(session, 2 * WATCHED_FRAMES):
                return


def in_play(check: str, event: Event, run: Running) -> None:
    """Interrupts whatever is going on. It counts for the check only if the game was moving."""
    session = run.session
    was_moving = _moves(session)
    left_at = session.ticks
    _go_away(session, event)
    run.transcript.away.update(range(left_at + 1, session.ticks + 1))
    if was_moving:
        run.transcript.undone.pop(check, None)
        if not _moves(session, COUNTDOWN_FRAMES):
            _resume(session)


def at_rest(check: str, event: Event, run: Running) -> None:
    """Interrupts only where another live run can follow, by idling for as many ticks."""
    session = run.session
    if letting_go(session.history) or not _moves(session):
        return
    _go_away(session, event)
    if not _moves(session, COUNTDOWN_FRAMES):
        run.abandon(STAYS_PAUSED)
    run.transcript.undone.pop(check, None)
