"""The search's loop: pick an entry, return to it, play a burst, and keep what is new."""

import contextlib
import itertools
import math
from dataclasses import dataclass, replace
from random import Random
from typing import Callable, Iterator, Sequence

from ..drivers.connection import Stopped
from ..drivers.features import Feed
from ..model.game import Game
from ..model.observation import CHANGED, ENDED, READS_LINES, Features
from ..model.step import Change, Steps
from . import shortcuts
from .action_values import Prompt
from .controls import ControlMover
from .corpus import Corpus, Entry, Position
from .island import Island
from .keeping import Keeper, Tally
from .keys import KeyMover
from .moves import Guide, Move, Mover, Played
from .numbers import Numbers
from .obstacles import attempt_in
from .returning import Returner
from .routes import Route, length_of
from .signs import SignsOfPlay
from .terrain import STRAIGHT
from .touring import Tour

BURST, TRAVEL_BURST, BURST_IN_REAL_TIME = 64, 40, 30  # Moves.
LEG = 6  # Moves. In real time, a burst ends once so many have come to no new place.
BURSTS_A_RETURN = 3  # Such bursts are short, and a return without a snapshot costs more than one.
BLOCKED, FORCING_SHARE = 15, 0.7  # After so many picks in vain, this share of them use a tool.
SHORTCUT_SHARE = 0.7  # Of the picks of a place that has one.
TOUR_SHARE = 0.75  # Of the other travels, where the screen shows the map.
NOVELTY_SHARE, NOVELTY_SHARE_IN_REAL_TIME = 0.25, 0.05  # Of bursts, those from new code.
TRYING_SHARE = 0.1  # Of the bursts from a place, those that try all keys and do not travel.
LIVELY_SHARE = 0.3  # Until a place is known, those that press only keys which change the screen.
STALL, FROZEN = 3, 6  # Moves in a row that change nothing. The second is for real time.
FEWEST_MORE_BURSTS, MOST_MORE_BURSTS = 4, 12  # After a return without a snapshot.
REVISE_EVERY, TRIM_EVERY = 10, 500  # Bursts.
DOOMED_MOVES, DOOMED_PICKS = 3, 2  # An entry whose game ends so soon counts as picked more often.
HOPELESS_PICKS = 6  # In real time, it gives way to another route after so many.
ENOUGH_PLACES = 16  # No menu has so many.
TRIES_TO_PLAY_ON, TRAVEL_ON_SHARE = 12, 0.75
# A move gains 1 for new code, new words or a new prompt, and else one of these.
SCENE_GAIN = 0.9, 0.2  # For a new scene, and less if code is measured: any typing makes one.
SMALL_GAIN = 0.05  # The screen differs only in its digits or messages.
NO_EFFECT = -0.2


@dataclass
class Limits:
    budget: float  # In steps, or in real time in ticks.
    depth: int  # The most steps in a route.
    patience: float = math.inf  # Picks in vain, after which another seed is the better hope.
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
        self._keys = KeyMover(
            game.target.keys, island.action_values, island.numbers, rng, self._rows
        )
        self._controls = ControlMover(game, rng)
        movers: dict[bool, Mover] = {False: self._keys, True: self._controls}
        self._mover = movers[game.real_time]
        self._code = 0  # How much has run.
        self._keeper = Keeper(self.corpus, self.tally, game.real_time, self._keys.is_play, rng)
        self._terrain = island.terrain
        self._has_hung = False
        self._way: Guide | None = None  # The next burst begins with it.

    def _start_process(self) -> Feed:
        self.numbers.start_process()
        feed = self._start()
        if self._game.can("pixels") and feed.session.look():
            self._controls.size = feed.session.pixel_size
        return feed

    def _rows(self) -> Sequence[str]:
        feed = self.returner.feed
        with contextlib.suppress(Stopped):
            if feed and not feed.session.connection.gone and (screen := feed.session.look()):
                return screen.rows()
        return ()

    def run(self, limits: Limits) -> None:
        """Raises Stopped if the game does not even start."""
        self.returner.go_to(next(self.corpus.entries()).route.root())
        picks = self._picks()
        for count in itertools.count(1):
            if self._spent >= limits.budget or self._has_hung or limits.is_over():
                break
            if self.corpus.is_stuck_at_start(limits.patience):
                break
            self._try(*next(picks), limits.depth)
            if not count % REVISE_EVERY:
                self._revise()
            if not count % TRIM_EVERY:
                self.corpus.trim()
        self.corpus.trim()

    def _try(self, entry: Entry, at: Position, travels: bool, depth: int) -> None:
        """Plays one burst, and learns from it."""
        self._way = way = self._guide(entry, at) if travels else None
        entry = way.start if way else entry
        self._controls.goes_to_and_fro = self.numbers.tests_heading
        if self._game.real_time:
            self._controls.begin_burst()
        self._keys.begin_burst(not way and entry.picks == 1 and at.stage is at.map)
        burst = self._burst(entry.route, travels, depth - entry.route.depth, at)
        is_frozen = self._is_frozen(burst)
        has_ended = is_frozen or bool(burst and not burst[-1].then)
        if has_ended and (_count_lively(burst) if is_frozen else len(burst)) <= DOOMED_MOVES:
            entry.picks += DOOMED_PICKS
            if is_frozen and len(at.area.levels) == 1 and entry.picks > HOPELESS_PICKS:
                for stage in at.stages():  # Play may first be noticed in the fall to a death.
                    stage.remove(entry)
        if way:
            way.judge(burst)
        if not self._game.real_time:
            self._terrain.note_moves(burst)
        end = self._keeper.keep(entry.route, at, burst)
        self.returner.here = None if has_ended else end
        self._mover.learn(burst)
        if self.numbers.finish_survey():
            self.corpus.forget_places()

    def _is_frozen(self, burst: Sequence[Played]) -> bool:
        """A game in real time that stands still whatever is held is probably over."""
        return self._game.real_time and len(burst) - _count_lively(burst) >= FROZEN

    def follow(self, mover: Mover, start: Route, at: Position, steps: int) -> list[Played]:
        """Plays and keeps one burst of another mover's: see walking.py."""
        own, self._mover = self._mover, mover
        burst, self._mover = self._burst(start, False, steps, None), own
        self._keeper.keep(start, at, burst)
        own.learn(burst)
        if self.numbers.finish_survey():
            self.corpus.forget_places()
        return burst

    def _revise(self) -> None:
        for name in self.corpus.fatal_levels():
            self.numbers.call_fatal(name)
        if self.corpus.revise(self.numbers.is_level, self.numbers.is_noise):
            self._keys.forget_climbs()
            self._terrain.forget_climbs()

    @property
    def _spent(self) -> float:
        return self.tally.steps + self.returner.spent

    @property
    def has_steered(self) -> bool:
        return len(self.tally.places) >= ENOUGH_PLACES

    def _picks(self) -> Iterator[tuple[Entry, Position, bool]]:
        while True:
            entry, position, travels = self._pick()
            for _ in range(BURSTS_A_RETURN if self._plays_in_legs else 1):
                yield entry, (at := replace(position)), travels
            # Without a snapshot, the way here is not worth playing for one burst.
            for _ in range(0 if self.returner.is_quick else _bursts_after(entry.route)):
                if end := self.returner.here:
                    yield Entry(end), at, self._travels(is_first=False)

    def _travels(self, is_first: bool) -> bool:
        if not (self.numbers.known.axes or self._game.real_time):
            return self._rng.random() < LIVELY_SHARE
        return is_first or self._rng.random() >= TRYING_SHARE

    @property
    def _plays_in_legs(self) -> bool:
        return self._game.real_time and self.returner.is_quick and self.numbers.is_settled

    def _pick(self) -> tuple[Entry, Position, bool]:
        rng, is_placed = self._rng, bool(self.numbers.known.axes)
        share = NOVELTY_SHARE_IN_REAL_TIME if self._game.real_time else NOVELTY_SHARE
        share = share if is_placed else 0.5
        if self._game.real_time:  # The only one may be the game's end.
            share /= 1 + min((own.picks for own, _ in self.corpus.novelties), default=0)
        if self.corpus.novelties and rng.random() < share:
            entry, position = self.corpus.pick_novelty(rng)
            return entry, position, is_placed and self._game.real_time
        entry, position = self.corpus.pick_place(rng, self._game.real_time)
        return entry, position, self._travels(entry.picks == 1)

    def _guide(self, entry: Entry, at: Position) -> Guide | None:
        rng, steering = self._rng, self._terrain.keys()
        is_blocked = at.area.in_vain > BLOCKED and entry.picks > 1
        if at.map and is_blocked and rng.random() < FORCING_SHARE:
            if attempt := attempt_in(at.map, self._keys.values, steering, self._rows, rng):
                at.stage, at.changed = at.map, frozenset()
                return attempt
        if at.map and at.stage is at.map and rng.random() < SHORTCUT_SHARE:
            if shortcut := shortcuts.shortcut_to(at.map, entry):
                entry.picks -= 1  # Its turn comes again.
                return shortcut
        can_tour = self.numbers.known.is_on_screen and len(steering) >= len(STRAIGHT)
        if can_tour and rng.random() < TOUR_SHARE:
            known = at.stage.places if at.stage else ()
            return Tour(entry, known, self._terrain, self._keys, self._rows, rng)
        return None

    # Playing.

    def _burst(self, start: Route, travels: bool, room: int, at: Position | None) -> list[Played]:
        """Returns what was played. If the game ended, then the last move has no `then`."""
        self.returner.spent += 1  # So that a search ends even if no burst has any room.
        burst: list[Played] = []
        way, self._way = self._way, None
        try:
            feed = self.returner.go_to(start)
            if noise := self.numbers.newly_muted():
                feed.mute(noise)
            feed.wants_screens = bool(way or (self.signs and not self.signs.are_certain))
            (features,) = feed.play([()])
        except Stopped:  # The game does not repeat, or it has changed since the route was found.
            return burst
        self.numbers.begin_burst(features)
        self._code = features[3]
        if at and any(self.numbers.value_of(n) not in (None, v) for n, v in at.area.levels):
            self.corpus.drop(at)
        if features[0] & ENDED:
            return burst
        most = BURST_IN_REAL_TIME if self._game.real_time else TRAVEL_BURST if travels else BURST
        unguided = most // 4  # The moves that follow those of the guide.
        known = at.stage.places if self._plays_in_legs and at and at.stage else None

        def held() -> tuple[Change, ...]:
            return Route(start, tuple(step for own in burst for step in own.move.steps)).held

        def plan(prompt: Prompt, left: int) -> list[Move]:
            nonlocal unguided
            if self._is_frozen(burst):
                return []
            if known is not None:
                is_spent = burst and all(own.reading.place in known for own in burst[-LEG:])
                return [] if is_spent else self._mover.plan(prompt, held(), travels, min(left, LEG))
            if self._game.real_time:
                return self._mover.plan(prompt, held(), travels, min(left, FROZEN))
            if not (way and self._keys.is_play(prompt)):
                return self._mover.plan(prompt, start.held, travels, left)
            leg = way.next_leg(prompt, self.numbers.place, burst)
            if not leg and unguided > 0:
                leg = self._mover.plan(prompt, start.held, travels, min(left, unguided))
                unguided -= len(leg)
            return leg

        most = way.length + unguided if way else most
        self._play(feed, start, features, plan, min(most, room), room, burst)
        self.numbers.mark_levels([played.reading for played in burst])
        return burst

    def _play(
        self,
        feed: Feed,
        start: Route,
        last: Features,
        plan: Callable[[Prompt, int], list[Move]],
        most: int,
        room: int,
        burst: list[Played],
    ) -> None:
        prompt, idle, depth = Prompt(last[1], bool(last[0] & READS_LINES), False), 0, start.depth
        signs = self.signs if self.signs and not self.signs.are_certain else None
        if signs and (screen := feed.session.look()):
            signs.start_from(screen.rows(), depth)
        while len(burst) < most and depth < start.depth + room:
            moves = plan(prompt, 1 if signs else most - len(burst))
            if not (moves := _within(moves, start.depth + room - depth)):
                return
            self.returner.here = None
            if feed.session.connection.gone:  # A ported game's end may first show at a look.
                return
            answers = self._send(feed, start, burst, moves)
            for move, features in zip(moves, answers):
                flags = features[0]
                idle = 0 if flags & CHANGED else idle + 1
                then = Prompt(features[1], bool(flags & READS_LINES), idle >= STALL)
                burst.append(played := self._judge(move, prompt, then, last, features))
                depth += len(move.steps)
                if not played.then:
                    return
                if signs and (rows := self._rows()):
                    signs.note(rows, move.steps, depth, prompt.lines or then.lines)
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
        self, move: Move, at: Prompt, then: Prompt, last: Features, features: Features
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
            played.is_novel |= bool(self._keys.typist.read(" ".join(self._rows())))
        elif then.cue != at.cue:
            played.is_novel |= then not in self._keys.values
        if played.is_novel:
            played.gain = 1
        elif then.lines or not played.has_new_scene:
            played.gain = SMALL_GAIN if has_changed else NO_EFFECT
        else:
            played.gain = max(SMALL_GAIN, SCENE_GAIN[bool(self._code)] / math.sqrt(visits))
        played.is_news = played.gain >= SCENE_GAIN[bool(self._code)]
        return played

    # Afterwards.

    def best_route(self, opening: Steps = ()) -> Route:
        """Returns the new route that got furthest, and among those the one that showed the most.

        It begins with `opening`, unless the search has got into play by its own evidence.
        """
        ranks = {area: -rank for rank, area in enumerate(self.corpus.ranked_areas())}
        opening = () if self.has_steered else opening
        if found := [own for own in self._keeper.found if own[0].begins_with(opening)]:
            return max(found, key=lambda own: (ranks.get(own[1].area, -math.inf), own[0].news))[0]
        route = self.corpus.pick_place(self._rng)[0].route
        return route if route.begins_with(opening) else Route(route.root(), opening)

    def play_on(self, route: Route, depth: int) -> Route:
        """Lengthens a route to about `depth` steps, by moves that do not end the game."""
        tries = 0
        while route.depth < depth and tries < TRIES_TO_PLAY_ON and not self._has_hung:
            travels = self._rng.random() < TRAVEL_ON_SHARE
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


def _count_lively(burst: Sequence[Played]) -> int:
    """Counts the moves up to the last one that changed the picture or the place."""
    changes = (n for n, own in enumerate(burst, 1) if own.has_changed or own.reading.has_moved)
    return max(changes, default=0)


def _bursts_after(route: Route) -> int:
    return min(MOST_MORE_BURSTS, FEWEST_MORE_BURSTS + route.depth // BURST)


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
