"""The plain protocol, and whether the target file's glyphs and keys fit the game."""

import contextlib
import json
from random import Random
from typing import Any, Sequence

from .. import keys
from ..bots import custom
from ..driving.link import Link, Stopped
from ..errors import UserError
from ..screen import Screen
from ..text import clip
from .patient import Concern, Patient, how_it_stopped, look, press, require, resume_play, shown

TRIES_OF_A_MOVE = 12
MAX_GAMES = 4
BAD_REQUESTS = (b"not json", b"[]", b"{}", b'{"code":"NoSuchKey"}')
REFUSE = 'Answer {"error": "..."}, change nothing, and keep serving.'


def _picture(screen: Screen) -> str:
    return "\n".join(f"| {clip(row.rstrip(), 100)}" for row in screen.rows()[:50] if row.strip())


def screen(patient: Patient) -> str:
    target = patient.game.target
    with patient.started() as link:
        reply = link.ask(keys.request(target.keys.moves[0]))
    drawn = Screen.from_reply(reply)
    size = f"{drawn.width}x{drawn.height}"
    rectangles = [("map", target.screen.map), *(("masks", mask) for mask in target.screen.masks)]
    for name, rectangle in rectangles:
        if rectangle and not drawn.at(*rectangle[:2]):
            raise Concern(f"'screen.{name}': {list(rectangle)} lies off the {size} screen.")
    if odd := [cell for cell in reply["cells"] if len(cell) != 1]:
        raise Concern(f"a cell holds {odd[0]!r}. Send one character for each.")
    return f"a key gives a {size} screen"


def one_player(patient: Patient) -> str:
    target = patient.game.target
    with patient.playing() as link:
        drawn, in_play = shown(link), link.view(0, 0)
    require(
        in_play,
        f"no '{target.glyphs.player}' came into view. Set 'player' under [glyphs], or under [keys] "
        f"the 'start' keys that get past a title screen. The game shows:\n{_picture(drawn)}",
    )
    left, top, width, height = target.screen.map or (0, 0, drawn.width, drawn.height)
    places = [
        (x, y)
        for y in range(top, min(top + height, drawn.height))
        for x in range(left, min(left + width, drawn.width))
        if drawn.at(x, y) in target.glyphs.player
    ]
    if len(places) > 1 and not patient.game.can("view"):
        raise Concern(
            f"there are {len(places)} players, at {', '.join(map(str, places[:4]))}, and the bot "
            "follows the first. Under [screen], set map = [x, y, width, height] to hold just one."
        )
    return f"'{target.glyphs.player}' is in view" + (f" at {places[0]}" if len(places) == 1 else "")


def _try_moves(link: Link, rng: Random, idle: set[str]) -> None:
    """Takes the keys that change anything out of `idle`."""
    moves = link.target.keys.moves
    press(link, moves[:1])
    for key in rng.sample(moves * TRIES_OF_A_MOVE, len(moves) * TRIES_OF_A_MOVE):
        if not idle or not resume_play(link):
            return
        before = look(link)
        press(link, [key])
        if look(link) != before:
            idle.discard(key)


def moves(patient: Patient) -> str:
    every = patient.game.target.keys.moves
    idle = set(every)
    for seed in range(1, MAX_GAMES + 1):
        try:
            with patient.started(seed) as link:
                _try_moves(link, Random(seed), idle)
        except Stopped as stopped:
            if stopped.stop:
                raise
        if not idle:
            return f"all {len(every)} directions change the game"
    remedy = 'Under [keys], name each direction\'s key, as in north = "K"; "" disables one.'
    require(len(idle) < len(set(every)), f"no direction changed the game. {remedy}")
    raise Concern(f"{', '.join(key for key in every if key in idle)} changed nothing. {remedy}")


def ui_keys(patient: Patient) -> str:
    sequences = patient.game.target.keys.ui
    for sequence in sequences:
        with patient.playing() as link:
            if not link.view(0, 0):
                return ""
            press(link, sequence)
            require(
                link.view(0, 0),
                f"no player is in view after {' '.join(sequence)}. Each 'ui' sequence must end "
                "back in play.",
            )
    return "each sequence ends back in play" if sequences else ""


def _look_after(patient: Patient, requests: Sequence[bytes]) -> tuple[Any, list[str]]:
    """The game one move after the requests, and those of them that got no error."""
    accepted = []
    with patient.playing() as link:
        for request in requests:
            try:
                reply = link.exchange(request)
            except Stopped as stopped:
                why = how_it_stopped(stopped)
                raise UserError(f"after the request {request.decode()}, {why}\n{REFUSE}") from None
            with contextlib.suppress(ValueError, KeyError, TypeError):
                if json.loads(reply)["error"]:
                    continue
            accepted.append(request.decode())
        press(link, link.target.keys.moves[-1:])
        return look(link), accepted


def bad_requests(patient: Patient) -> str:
    before = _look_after(patient, ())[0]
    seen, accepted = _look_after(patient, BAD_REQUESTS)
    if accepted:
        raise Concern(f"the request {accepted[0]} got no error. {REFUSE}")
    # A game that differs from run to run anyway is left to the test of the same seed.
    if seen != before and _look_after(patient, ())[0] == before:
        raise UserError(f"a bad request changed the game. {REFUSE}")
    return "each gets an error, and the game keeps serving"


def quits(patient: Patient) -> str:
    chords = " ".join(patient.game.target.keys.quit)
    if not chords:
        return "it has no 'quit' keys, so it is killed: it must record as it goes"
    with patient.playing() as link:
        require(
            link.quit(),
            f"the game runs on after {chords}. Under [keys], set 'quit' to the keys that make it "
            "exit with 0, or to [] if there are none.",
        )
    return f"{chords} makes it exit with 0"


def own_bot(patient: Patient) -> str:
    if not patient.game.target.bot:
        return ""
    bot = custom.Custom(patient.game, Random(0))
    with patient.playing() as link:
        bot.see(shown(link), 1)
        return f"{patient.game.target.bot} chose {bot.choose(link.view(0, bot.radius))}"
