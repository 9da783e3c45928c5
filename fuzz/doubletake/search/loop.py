"""The search's loop: pick an entry, return to it, play a burst, and keep what is new."""

import contextlib
import itertools
import math
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Callable, Sequence

from ..drivers.connection import Stopped
from ..drivers.features import Feed
from ..model.game import Game
from ..model.observation import CHANGED, ENDED, READS_LINES, Features
from ..model.outcome import Stop
from ..model.step import Step, Steps
from .action_values import Prompt
from .controls import ControlMover
from .corpus import Corpus, Entry, Position, Stage
from .island import Island
from .keys import KeyMover
from .moves import Move, Mover, Played
from .numbers import Numbers
from .returning import Returner
from .routes import Route, length_of
from .signs import SignsOfPlay

BURST, BURST_IN_REAL_TIME = 80, 20  # Moves.
NOVELTY_SHARE, NOVELTY_SHARE_IN_REAL_TIME = 0.25, 0.05  # Of bursts, those from new code.
TRYING_SHARE = 0.1  # Of the bursts from a place, those that try all keys and do not travel.
NOVELTIES_A_BURST = 3
STALL = 3  # Moves in a row that change nothing.
TRIM_EVERY = 500  # Bursts.
DOOMED_MOVES, DOOMED_PICKS = 3, 2  # An entry whose game ends so soon counts as picked more often.
ENOUGH_PLACES = 16  # No menu has so many.
TRIES_TO_PLAY_ON = 12
# A move gains 1 for something new, less for a scene that has been seen, and else these.
SMALL_GAIN = 0.05  # The screen differs only in its digits or messages.
NO_EFFECT = -0.2


@dataclass
class Tally:
    """What one search has found."""

    steps: int = 0
    scenes: Counter[int] = field(default_factory=Counter)
    places: set[int] = field(default_factory=set)
    new_places: int = 0
    new_stages: int = 0
    stops: list[tuple[Steps, Stop]] = field(default_factory=list)  # Crashes and hangs.


@dataclass
class Limits:
    budget: float  # In steps, or in real time in ticks.
    depth: int  # The most steps in a route.
    is_over: Callable[[], bool] = lambda: False  # The campaign's time has run out.


class Search:
    """`start` gives a process that is ready for its first step, the same game each time."""

    def __init__(
        self,
        game: Game,
        island: Island,
        start: Callable[[], Feed],
        rng: Random,
        signs: SignsOfPlay | None,
    ) -> None:
        assert island.corpus
        self.corpus: Corpus = island.corpus
        self.tally, self.signs = Tally(), signs
        self.numbers = Numbers(island.numbers, game.target.search, game.real_time, island.is_deep)
        self.returner = Returner(self._start_process, game.real_time, game.snapshots)
        self._game, self._start, self._rng = game, start, rng
        self._keys = KeyMover(game.target.keys, island.action_values, rng)
        self._controls = ControlMover(game, rng)
        movers: dict[bool, Mover] = {False: self._keys, True: self._controls}
        self._mover = movers[game.real_time]
        self._code = 0  # How much has run.
        self._found: list[tuple[Route, Position]] = []  # The last find of each burst.
        self._has_hung = False

    def _start_process(self) -> Feed:
        self.numbers.start_process()
        feed = self._start()
        if self._game.can("pixels") and feed.session.look():
            self._controls.size = feed.session.pixel_size
        return feed

    def run(self, limits: Limits) -> None:
        """Raises Stopped if the game does not even start."""
        self.returner.go_to(next(self.corpus.entries()).route.root())
        for count in itertools.count(1):
            if self._spent >= limits.budget or self._has_hung or limits.is_over():
                break
            entry, position, travels = self._pick()
            burst = self._burst(entry.route, travels, limits.depth - entry.route.depth, position)
            if burst and not burst[-1].then and len(burst) <= DOOMED_MOVES:
                entry.picks += DOOMED_PICKS
            self._keep(entry.route, position, burst)
            self._mover.learn(burst)
            if self.numbers.finish_survey():
                self.corpus.forget_places()
            if not count % TRIM_EVERY:
                self.corpus.trim()
        self.corpus.trim()

    def follow(self, mover: Mover, start: Route, at: Position, steps: int) -> list[Played]:
        """Plays and keeps one burst of another mover's: see walking.py."""
        own, self._mover = self._mover, mover
        burst, self._mover = self._burst(start, False, steps, None), own
        self._keep(start, at, burst)
        own.learn(burst)
        if self.numbers.finish_survey():
            self.corpus.forget_places()
        return burst

    @property
    def _spent(self) -> float:
        return self.tally.steps + self.returner.spent

    @property
    def has_steered(self) -> bool:
        return len(self.tally.places) >= ENOUGH_PLACES

    def _pick(self) -> tuple[Entry, Position, bool]:
        rng, is_placed = self._rng, bool(self.numbers.known.axes)
        share = NOVELTY_SHARE_IN_REAL_TIME if self._game.real_time else NOVELTY_SHARE
        if self.corpus.novelties and rng.random() < (share if is_placed else 0.5):
            entry, position = self.corpus.pick_novelty(rng)
            return entry, position, is_placed and self._game.real_time
        entry, position = self.corpus.pick_place(rng)
        may_travel = is_placed or self._game.real_time
        return entry, position, may_travel and rng.random() >= TRYING_SHARE

    # Playing.

    def _burst(self, start: Route, travels: bool, room: int, at: Position | None) -> list[Played]:
        """Returns what was played. If the game ended, then the last move has no `then`."""
        self.returner.spent += 1  # So that a search ends even if no burst has any room.
        burst: list[Played] = []
        try:
            feed = self.returner.go_to(start)
            if noise := self.numbers.newly_muted():
                feed.mute(noise)
            (features,) = feed.play([()])
        except Stopped:  # The game does not repeat, or it has changed since the route was found.
            return burst
        self.numbers.begin_burst(features)
        self._code = features[3]
        if at and any(self.numbers.value_of(n) not in (None, v) for n, v in at.area.levels):
            self.corpus.drop(at)
        if features[0] & ENDED:
            return burst
        most = BURST_IN_REAL_TIME if self._game.real_time else BURST
        if not self.returner.is_quick:  # The way here is not worth playing for a few moves.
            most *= 2 + min(8, start.depth // most)
        self._play(feed, start, features, travels, min(most, room), room, burst)
        self.numbers.mark_levels([played.reading for played in burst])
        return burst

    def _play(
        self,
        feed: Feed,
        start: Route,
        last: Features,
        travels: bool,
        most: int,
        room: int,
        burst: list[Played],
    ) -> None:
        prompt, idle, depth = Prompt(last[1], bool(last[0] & READS_LINES), False), 0, start.depth
        signs = self.signs if self.signs and not self.signs.are_certain else None
        if signs and (screen := feed.session.look()):
            signs.start_from(screen.rows(), depth)
        while len(burst) < most and depth < start.depth + room:
            moves = self._mover.plan(prompt, start.held, travels, 1 if signs else most - len(burst))
            moves = _within(moves, start.depth + room - depth)
            self.returner.here = None
            answers = self._send(feed, start, burst, moves)
            for move, features in zip(moves, answers):
                flags = features[0]
                idle = 0 if flags & CHANGED else idle + 1
                then = Prompt(features[1], bool(flags & READS_LINES), idle >= STALL)
                burst.append(played := self._judge(feed, move, prompt, then, last, features))
                depth += len(move.steps)
                if not played.then:
                    return
                if signs and (screen := feed.session.look()):
                    signs.note(screen.rows(), move.steps, depth, prompt.lines or then.lines)
                prompt, last = then, features

    def _send(
        self, feed: Feed, start: Route, burst: Sequence[Played], moves: Sequence[Move]
    ) -> Sequence[Features]:
        """Returns the features for as long as the game lasted, and then those of its end."""
        answers: Sequence[Features] = ()
        try:
            answers = feed.play([move.steps for move in moves])
            if answers[-1][0] & ENDED:
                feed.session.ask("hello")  # A game may answer its last key, and then crash.
            return answers
        except Stopped as stopped:
            answers = answers or [own for seen in stopped.seen for own in seen.features]
            alive = [features for features in answers if not features[0] & ENDED]
            if stopped.stop:
                made = [*(played.move for played in burst), *moves[: len(answers) or len(moves)]]
                made += moves[len(answers) : len(alive) + 1] if answers else ()
                steps = (*start.all_steps(), *(step for move in made for step in move.steps))
                self.tally.stops.append((steps, stopped.stop))
                self._has_hung = stopped.stop.kind == "hang"  # Each more would take as long.
            return [*alive[: len(moves) - 1], [ENDED, 0, 0, self._code]]

    def _judge(
        self, feed: Feed, move: Move, at: Prompt, then: Prompt, last: Features, features: Features
    ) -> Played:
        self.tally.steps += length_of(move.steps)
        reading, scene = self.numbers.read(move.name, features), features[2]
        has_changed, has_ended = (
            bool(features[0] & CHANGED),
            features[0] & ENDED or reading.has_ended,
        )
        is_novel, self._code = features[3] > self._code, features[3]
        played = Played(move, at, None, reading, scene, has_changed, scene != last[2], is_novel)
        if has_ended:
            return played
        played.then = then
        visits = self.tally.scenes[scene] = self.tally.scenes[scene] + 1
        # Where lines scroll by, every screen is different, so only new words count as new.
        if then.lines:
            screen = None if feed.session.connection.gone else feed.session.look()
            played.is_novel |= bool(screen and self._keys.typist.read(" ".join(screen.rows())))
        elif then.cue != at.cue:
            played.is_novel |= then not in self._keys.values
        if played.is_novel or (visits == 1 and not then.lines):
            played.gain = 1
        elif then.lines or not played.has_new_scene:
            played.gain = SMALL_GAIN if has_changed else NO_EFFECT
        else:
            played.gain = max(SMALL_GAIN, 0.7 / math.sqrt(visits))
        return played

    # Keeping.

    def _keep(self, start: Route, at: Position, burst: Sequence[Played]) -> None:
        alive = [played for played in burst if played.then]
        # A player who has died stays where they are, so the last place proves nothing.
        moved_until = max((n for n, own in enumerate(alive) if own.reading.has_moved), default=0)
        novel = [n for n, played in enumerate(alive) if played.is_novel]
        novel = self._rng.sample(novel, min(len(novel), NOVELTIES_A_BURST))
        route, steps, news, length = start, list[Step](), start.news, start.length
        for count, played in enumerate(alive):
            reading = played.reading
            steps += played.move.steps
            length += length_of(played.move.steps)
            news += played.gain == 1
            has_begun = bool(reading.events) and self.corpus.advance(at, reading.events)
            self.tally.new_stages += has_begun
            if reading.is_placed:
                place = reading.place if count < moved_until else None
            else:
                place = None if played.at.lines else played.scene
            if reading.place is not None:
                self.tally.places.add(reading.place)
            if has_begun and place is None:
                place = -1
            is_kept = bool(
                at.stage and place is not None and _wants(at.stage, place, length, reading.supplies)
            )
            if not (is_kept or count in novel):
                continue
            route = Route(route, tuple(steps), news)
            steps = []
            if count in novel:
                self.corpus.add_novelty(route, at)
            if is_kept and at.stage and place is not None:
                self._put(at, place, Entry(route, reading.supplies))
        if route is not start:
            self._found.append((route, at))

    def _put(self, at: Position, place: int, entry: Entry) -> None:
        assert at.stage
        if earlier := at.stage.places.get(place):
            entry.picks = earlier.picks
        else:
            self.tally.new_places += 1
            at.stage.in_vain = 0
            if not any(place in stage.places for stage in at.area.stages()):
                at.area.in_vain = 0
        at.stage.places[place] = entry

    # Afterwards.

    def best_route(self) -> Route:
        """Returns the new route that got furthest, and among those the one that showed the most."""
        ranks = {area: -rank for rank, area in enumerate(self.corpus.ranked_areas())}
        if self._found:
            return max(self._found, key=lambda f: (ranks.get(f[1].area, -math.inf), f[0].news))[0]
        return self.corpus.pick_place(self._rng)[0].route

    def play_on(self, route: Route, depth: int) -> Route:
        """Lengthens a route to about `depth` steps, by moves that do not end the game."""
        tries = 0
        while route.depth < depth and tries < TRIES_TO_PLAY_ON and not self._has_hung:
            travels = bool(self.numbers.known.axes) and self._rng.random() < 0.5
            burst = self._burst(route, travels, depth - route.depth, None)
            self._mover.learn(burst)
            has_ended = not (burst and burst[-1].then)
            tries += has_ended
            if kept := burst[: len(burst) // 2] if has_ended else burst:
                route = Route(route, tuple(step for own in kept for step in own.move.steps))
                self.returner.here = None if has_ended else route
        return route

    def visit(self, route: Route) -> Feed | None:
        with contextlib.suppress(Stopped):
            return self.returner.go_to(route)
        return None


def _within(moves: list[Move], room: int) -> list[Move]:
    """Cuts the moves down to `room` steps."""
    if sum(len(move.steps) for move in moves) <= room:
        return moves
    kept = []
    for move in moves:
        if room > 0:
            kept.append(move._replace(steps=move.steps[:room]))
        room -= len(move.steps)
    return kept


def _wants(stage: Stage, place: int, length: int, supplies: float) -> bool:
    entry = stage.places.get(place)
    return not entry or entry.is_beaten_by(length, supplies)
