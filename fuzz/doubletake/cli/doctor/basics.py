"""Tests of a game's screen and keys, and of whether its target file describes them rightly."""

import contextlib
import json
from collections import Counter
from random import Random
from typing import Any, Sequence

from ...bots import custom
from ...bots.repertoire import FORMS
from ...drivers.client import key_request
from ...drivers.connection import Refused, Stopped
from ...drivers.session import Session
from ...model.batch import AT_A_QUESTION
from ...model.case import SCOUT, USUAL_STEPS, Case
from ...model.observation import Observation
from ...model.screen import Screen
from ...model.script import spell_step
from ...support.errors import UserError
from ...support.text import clip, plural
from ...runs.judge import Judge
from ...runs.searching import new_search
from ...search import island as islands
from ...search.loop import Limits
from .common import (
    Concern,
    compared,
    how_it_stopped,
    playing,
    require,
    resume_play,
    shown,
    started,
    type_keys,
)

# These were chosen by judgement, to keep each test within a few seconds.
TRIES_OF_A_MOVE = 12
MAX_GAMES = 4
SEARCHED_STEPS = 4000
KEYS_SHOWN = 16

BAD_REQUESTS = (b"not json", b"[]", b"{}", b'{"code":"NoSuchKey"}')
REFUSE = 'Answer {"error": "..."}, change nothing, and keep serving.'


def _picture(screen: Screen) -> str:
    return "\n".join(f"| {clip(row.rstrip(), 100)}" for row in screen.rows()[:50] if row.strip())


def screen(judge: Judge) -> str:
    target, avoids_keys = judge.game.target, judge.game.facts.unknown_controls
    with started(judge) as session:
        request = {"op": "screen"} if avoids_keys else key_request(target.keys.moves[0])
        reply = session.connection.ask(request)
    drawn = Screen.from_reply(reply)
    if judge.game.can("pixels"):
        return "it shows pixels"
    size = f"{drawn.width}x{drawn.height}"
    rectangles = [("map", target.screen.map), *(("masks", mask) for mask in target.screen.masks)]
    for name, rectangle in rectangles:
        if rectangle and not drawn.at(*rectangle[:2]):
            raise Concern(f"'screen.{name}': {list(rectangle)} lies off the {size} screen.")
    if odd := [cell for cell in reply["cells"] if len(cell) != 1]:
        raise Concern(f"a cell holds {odd[0]!r}. Send one character for each.")
    return f"it shows a {size} screen" if avoids_keys else f"a key gives a {size} screen"


def frames(judge: Judge) -> str:
    with started(judge) as session:
        if not judge.game.can("pixels"):
            return f"it has ticks, for {plural(judge.game.players, 'player')}"
        width, height = session.image().size
    return f"it has ticks, and frames of {width}x{height} pixels"


def snapshots(judge: Judge) -> str:
    with started(judge) as session:
        try:
            session.snapshot(0)
        except Refused as refusal:
            raise Concern(f"{refusal.reason}. The bot does so, which is slower.") from None
        session.restore(0)
    return "the bot can go back to where it has been"


def keys(judge: Judge) -> str:
    """Lets the bot find out which keys do something."""
    with judge.launcher() as launcher:
        case = Case(0, 0, SCOUT, judge.game.target.fit_seed(1), False, USUAL_STEPS)
        island = islands.read(None, judge.game.target.keys)
        with new_search(launcher, judge.game, case, island) as search:
            search.run(Limits(SEARCHED_STEPS, USUAL_STEPS))
    tally = search.tally
    changes: Counter[str] = Counter()
    quits = set()
    for bandit in island.action_values.values():
        for move, effect in bandit.effects.items():
            changes[move] += effect.changes - effect.quits
            if effect.quits * 2 > effect.tries and move not in FORMS:
                quits.add(move)
    best = ", ".join(move for move, count in changes.most_common(KEYS_SHOWN) if count)
    words = f"{plural(len(tally.scenes), 'distinct screen')} in {plural(tally.steps, 'step')}."
    if best:
        words += f"\nMost came from: {best}"
    if quits:
        words += f"\nIt ended after: {clip(', '.join(sorted(quits)), 200)}"
    if search.signs and not (search.signs.are_enough or tally.stops):
        raise UserError(f"{AT_A_QUESTION}.\n{words}")
    if tally.stops:
        raise Concern(f"{words}\nIt crashed or hung too, which `run` will explain.")
    return words


def one_player(judge: Judge) -> str:
    target = judge.game.target
    with playing(judge) as session:
        drawn, in_play = shown(session), session.in_play()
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
    if len(places) > 1 and not judge.game.can("view"):
        raise Concern(
            f"there are {len(places)} players, at {', '.join(map(str, places[:4]))}, and the bot "
            "follows the first. Under [screen], set map = [x, y, width, height] to hold just one."
        )
    return f"'{target.glyphs.player}' is in view" + (f" at {places[0]}" if len(places) == 1 else "")


def _try_moves(session: Session, rng: Random, idle: set[str]) -> None:
    """Takes the keys that change anything out of `idle`."""
    moves = session.target.keys.moves
    type_keys(session, moves[:1])
    for key in rng.sample(moves * TRIES_OF_A_MOVE, len(moves) * TRIES_OF_A_MOVE):
        if not idle or not resume_play(session):
            return
        before = compared(session)
        type_keys(session, [key])
        if compared(session) != before:
            idle.discard(key)


def moves(judge: Judge) -> str:
    every = judge.game.target.keys.moves
    idle = set(every)
    for seed in range(1, MAX_GAMES + 1):
        try:
            with started(judge, seed) as session:
                _try_moves(session, Random(seed), idle)
        except Stopped as stopped:
            if stopped.stop:
                raise
        if not idle:
            return f"all {len(every)} directions change the game"
    remedy = 'Under [keys], name each direction\'s key, as in north = "K"; "" disables one.'
    require(len(idle) < len(set(every)), f"no direction changed the game. {remedy}")
    raise Concern(f"{', '.join(key for key in every if key in idle)} changed nothing. {remedy}")


def ui_keys(judge: Judge) -> str:
    sequences = judge.game.target.keys.ui
    for sequence in sequences:
        with playing(judge) as session:
            if not session.in_play():
                return ""
            type_keys(session, sequence)
            require(
                session.in_play(),
                f"no player is in view after {' '.join(sequence)}. Each 'ui' sequence must end "
                "back in play.",
            )
    return "each sequence ends back in play" if sequences else ""


def _look_after(judge: Judge, requests: Sequence[bytes]) -> tuple[Any, list[str]]:
    """Sends the requests and one move. Returns what the game shows, and those that got no error."""
    accepted = []
    with playing(judge) as session:
        for request in requests:
            try:
                reply = session.connection.exchange(request)
            except Stopped as stopped:
                why = how_it_stopped(stopped)
                raise UserError(f"after the request {request.decode()}, {why}\n{REFUSE}") from None
            with contextlib.suppress(ValueError, KeyError, TypeError):
                if json.loads(reply)["error"]:
                    continue
            accepted.append(request.decode())
        type_keys(session, session.target.keys.moves[-1:])
        return compared(session), accepted


def bad_requests(judge: Judge) -> str:
    before = _look_after(judge, ())[0]
    seen, accepted = _look_after(judge, BAD_REQUESTS)
    if accepted:
        raise Concern(f"the request {accepted[0]} got no error. {REFUSE}")
    # A game that differs from run to run anyway is left to the test of the same seed.
    if seen != before and _look_after(judge, ())[0] == before:
        raise UserError(f"a bad request changed the game. {REFUSE}")
    return "each gets an error, and the game keeps serving"


def quits(judge: Judge) -> str:
    chords = " ".join(judge.game.target.keys.quit)
    if not chords:
        return "it has no 'quit' keys, so it is killed: it must record as it goes"
    with playing(judge) as session:
        require(
            session.quit(),
            f"the game runs on after {chords}. Under [keys], set 'quit' to the keys that make it "
            "exit with 0, or to [] if there are none.",
        )
    return f"{chords} makes it exit with {judge.game.target.ok_exit[0]}"


def _trouble_with(judge: Judge, seed: int) -> str:
    try:
        with playing(judge, seed) as session:
            return "" if session.in_play() else "no player came into view"
    except Stopped as stopped:
        return how_it_stopped(stopped)


def edge_seeds(judge: Judge) -> str:
    low, high = judge.game.target.seeds
    if _trouble_with(judge, 1):  # Other tests have said why.
        return ""
    for seed in (low, high):
        if trouble := _trouble_with(judge, seed):
            raise UserError(
                f"with seed {seed}, which every campaign tries, {trouble}\nIf the game takes only "
                "some seeds, give their range in the target file, as in seeds = [1, 2147483647]."
            )
    return f"it plays with seeds {low} and {high}"


def own_bot(judge: Judge) -> str:
    if not judge.game.target.bot:
        return ""
    bot = custom.Custom(judge.game, Random(0))
    with playing(judge) as session:
        step = bot.choose(Observation(session.view(bot.radius), shown(session)))
    return f"{judge.game.target.bot} chose {spell_step(step)}"
