"""Has the search find a route for a case, before its first run."""

import base64
import contextlib
import io
import json
import time
from dataclasses import dataclass, field, replace
from typing import Callable, Iterator, Sequence

from ..drivers import coverage
from ..drivers.connect import open_session
from ..drivers.connection import Refused, Stopped
from ..drivers.features import Feed, open_feed
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..drivers.setup import Setup
from ..model import batch
from ..model.case import REAL_TIME, SCOUT, Case
from ..model.code_map import CodeMap, Variable
from ..model.game import Game
from ..model.keys import IDLE_KEY
from ..model.moment import Moment
from ..model.outcome import Failure, Transcript
from ..model.reach import Brief, Finds, View
from ..model.step import Hold, press
from ..model.ticks import letting_go
from ..model.trial import Trial
from ..search import island as islands
from ..search.corpus import Corpus
from ..search.furthest import summits
from ..search.island import Island
from ..search.loop import Limits, Search
from ..search.numbers import shown_name
from ..search.routes import Route
from ..search.signs import Rows, SignsOfPlay
from ..search.walking import walk
from ..support.errors import UserError
from . import opening
from .news import news_on

# These are chosen by judgement. Budgets count steps, or in real time ticks.
STEPS_FOR_EACH = 5  # A shallow search takes this many for each step of its case...
FEWEST_STEPS = 600  # ...and it needs this many to try most keys at all.
FIRST_TICKS = 3000
GROWTH = 4  # A deep search gets this many times the budget of the one before, up to these:
MOST = {False: 30_000, True: 8_000}  # By whether the game runs in real time.
# The four cases between two deep searches take about as long to check as these take to play.
MOST_WITH_HOURS = {False: 200_000, True: 500_000}
BACKSTOP_SECONDS = 120  # With --hours, a search of a slow game ends after this long...
SHARE_OF_TIME_LEFT = 0.5  # ...and it leaves the rest of the campaign's time for the checks.
MOST_BARREN = 6  # After so many searches that found nothing, an island takes another seed.
PATIENCE = {False: 250, True: 3000}  # Picks in vain at a game's start, before it takes one too.
MAX_DEPTH = 20_000  # Steps. docs/search.md promises it.
# In a terminal, reading more globals would take longer than the game's own step.
MOST_VARIABLES = 600
VIEWS_A_SEARCH = 4
VIEW_SIZE = 240, 240  # In pixels, at most.


@dataclass(frozen=True)
class Searched:
    case: Case  # With the route as its prefix.
    stops: Sequence[tuple[Trial, Failure]] = ()  # Crashes and hangs on other routes.
    tallies: dict[str, int] = field(default_factory=dict)
    has_played: bool | None = None  # Whether it got past the menus, if it can tell.
    finds: Finds | None = None


class _LeftAlone(contextlib.ExitStack):
    """The screens of a game in which no key does anything. It is played as far as it is asked."""

    def __init__(self, start: Callable[[], Session]) -> None:
        super().__init__()
        self._start = start
        self._session: Session | None = None
        self._screens: list[Rows] = []

    def after(self, count: int) -> Rows:
        """The last screen stands for all that would follow the game's end."""
        with contextlib.suppress(Stopped, Refused):
            if not self._session:
                self._session = self._start()
                self.callback(self._session.close)
            while len(self._screens) <= count and not self._session.connection.gone:
                screen = self._session.look()
                self._screens.append(screen.rows() if screen else ())
                self._session.apply([press(IDLE_KEY)])
        return self._screens[min(count, len(self._screens) - 1)] if self._screens else ()


def _variables(game: Game, code: CodeMap | None) -> Sequence[Variable] | None:
    """Returns the globals that the search reads, or None if it reads no memory."""
    variables = code.variables if code else ()
    is_affordable = game.real_time or len(variables) <= MOST_VARIABLES
    return variables if game.has_state or (code and is_affordable) else None


@contextlib.contextmanager
def new_search(
    launcher: Launcher,
    game: Game,
    case: Case,
    island: Island,
    code: CodeMap | None = None,
    tracker: coverage.Tracker | None = None,
) -> Iterator[Search]:
    """Gives a search of the island's corpus, or else of a new one for the case's seed."""
    if not island.corpus:
        island.corpus = Corpus(case.seed, case.cheat)
        island.corpus.begin(root := Route())
        if case.prefix and not case.is_walk:
            island.corpus.begin(Route(root, case.prefix))
    setup = Setup(game, island.corpus.seed, island.corpus.cheat, compared=False)

    def start(setup: Setup) -> Session:
        session = open_session(launcher, setup)
        try:
            session.begin(setup)
        except (Stopped, Refused):
            session.close()
            raise
        return session

    def start_feed() -> Feed:
        session = start(replace(setup, coverage=tracker.path if tracker else None))
        stack.callback(session.close)
        return open_feed(session, _variables(game, code))

    with _LeftAlone(lambda: start(setup)) as stack:
        signs = None
        if game.checkpoints_are_screens and not game.real_time:
            signs = SignsOfPlay(stack.after if game.traits.animated else None)
        if tracker:
            stack.callback(tracker.close)
        yield Search(game, island, start_feed, case.rng("search"), signs)


def _lead(game: Game, case: Case, brief: Brief) -> int:
    """How many of the case's own steps the search takes. Another bot plays on from there."""
    own = case.length - case.repeats - len(case.prefix)
    if case.bot == SCOUT:
        return own
    knows_the_opening = case.bot == "custom" and case.number % 2 == 0
    if not game.facts.unknown_controls or knows_the_opening:
        return 0
    if game.real_time:
        return own // 2 if brief.is_deep and case.bot in (REAL_TIME, "custom") else 0
    return own // 2 if case.bot in ("classic", "custom") else 0


def _patience(game: Game, island: Island) -> float:
    """It grows with each seed, since the game may be hard whatever its seed."""
    return PATIENCE[game.real_time] * (1 + island.seeds)


def _limits(game: Game, case: Case, brief: Brief, island: Island, lead: int) -> Limits:
    budget = FIRST_TICKS if game.real_time else max(FEWEST_STEPS, STEPS_FOR_EACH * lead)
    if not brief.is_deep:
        return Limits(budget, lead)
    most = (MOST_WITH_HOURS if brief.has_hours else MOST)[game.real_time]
    if brief.has_hours and game.real_time:  # Checks are slow here, so few cases come to search.
        budget = most if case.number else most // GROWTH
    elif brief.has_hours:
        budget = GROWTH * max(budget, island.budget)
    elif not island.barren:
        budget = max(budget, GROWTH * island.budget)
    island.budget = min(budget, most)
    depth = len(case.prefix) + lead if case.is_capped else MAX_DEPTH
    patience = _patience(game, island)
    if not brief.deadline:
        return Limits(island.budget, depth, patience)
    now = time.time()
    deadline = now + min(SHARE_OF_TIME_LEFT * (brief.deadline - now), BACKSTOP_SECONDS)
    return Limits(island.budget, depth, patience, lambda: time.time() > deadline)


def _views(search: Search, game: Game) -> Iterator[View]:
    """Shows the highest areas, each at the end of its most eventful route."""
    for summit in reversed(summits(search.corpus)[:VIEWS_A_SEARCH]):
        name, route = summit.name, summit.route
        feed = search.visit(route)
        with contextlib.suppress(Stopped, Refused):
            if feed and game.can("pixels"):
                picture, png = feed.session.image(), io.BytesIO()
                picture.thumbnail(VIEW_SIZE)
                picture.quantize().save(png, "PNG")
                yield View(name, route.depth, png=base64.b64encode(png.getvalue()).decode())
            elif feed and (screen := feed.session.look()):
                yield View(name, route.depth, tuple(row.rstrip() for row in screen.rows()))


def _with_route(game: Game, case: Case, search: Search, lead: int, is_deep: bool) -> Case:
    route = search.best_route(game.opening_steps)
    own = case.length - len(case.prefix)
    is_long = is_deep and not case.is_capped
    if game.real_time:  # The next bot begins with nothing held.
        route = Route(route, (Hold(letting_go([Hold(route.held, 0)]), 1),))
    else:
        route = search.play_on(route, max(lead, route.depth + lead // 4 if is_long else 0))
    length = case.length
    if is_long:
        length = route.depth + (own if game.real_time else own - lead)
    seed, cheat = search.corpus.seed, search.corpus.cheat
    prefix = route.all_steps()
    case = replace(case, news=news_on(route, search.corpus))
    return replace(case, seed=seed, cheat=cheat, prefix=prefix, length=length, is_deep=is_deep)


def _levels_on(route: Route, corpus: Corpus) -> list[str]:
    """Returns the values of the level numbers in each area that the route has an entry in."""
    way, levels = {*route.ancestry()}, set()
    for area in corpus.areas.values():
        if any(entry.route in way for stage in area.stages() for entry in stage.places.values()):
            levels |= {f"{shown_name(name)}={value}" for name, value in area.levels}
    return sorted(levels)


def _is_in_doubt(game: Game, search: Search) -> bool:
    """Says whether the verdict may yet depend on the search getting into play."""
    if search.signs:
        return not search.signs.are_enough
    return opening.is_needed(game) and not (game.opening or search.has_steered)


def _settle_doubt(game: Game, search: Search, limits: Limits, is_deep: bool) -> None:
    """Searches on for a while. A deep search goes further still if there is hope: it has found what
    it steers, or crashes have used up its budget.
    """
    if _is_in_doubt(game, search):
        search.run(replace(limits, budget=GROWTH * limits.budget))
    has_hope = len(search.numbers.known.axes) > 1 or search.tally.stops
    if _is_in_doubt(game, search) and is_deep and has_hope:
        search.run(replace(limits, budget=2 * GROWTH * limits.budget))


def search_for(launcher: Launcher, game: Game, case: Case) -> Searched:
    brief = case.brief or Brief(covers=False)
    lead = _lead(game, case, brief)
    if not (lead or (case.is_walk and case.brief)):
        return Searched(case)
    if not game.can("checkpoint"):
        raise UserError("the search needs a game that offers 'checkpoint'. Name another --bot.")

    island = islands.read(json.loads(brief.island), game.target.keys)
    island.is_deep = brief.is_deep
    is_stuck = island.corpus and island.corpus.is_stuck_at_start(_patience(game, island))
    retired: tuple[float, ...] = ()
    if is_stuck or island.barren >= MOST_BARREN or not brief.is_deep:
        retired = summits(island.corpus)[0].height if island.corpus else ()
        island.corpus, island.barren = None, 0
        island.seeds += brief.is_deep
    if case.is_walk and (own := island.corpus) and (own.seed, own.cheat) != (case.seed, case.cheat):
        island.corpus = None
    code = coverage.code_map(launcher, game) if brief.covers else None
    tracker = coverage.Tracker(launcher, code, brief.known_code) if code else None
    with new_search(launcher, game, case, island, code, tracker) as search:
        try:
            limits = _limits(game, case, brief, island, lead)
            if case.is_walk:
                walk(search, case.prefix, limits)
            search.run(limits)
            _settle_doubt(game, search, limits, brief.is_deep)
        except Stopped:  # The case will meet that by itself.
            return Searched(case)
        tally = search.tally
        routed = case if case.is_walk else _with_route(game, case, search, lead, brief.is_deep)
        views = [*_views(search, game)] if brief.is_deep else []
        hits = tracker.hits() if tracker else []

    island.barren = 0 if hits or tally.new_stages or not tally.steps else island.barren + 1
    numbers, hints = search.numbers, game.target.search
    finds = Finds(
        case.number,
        json.dumps(islands.write(island), separators=(",", ":")),
        hits,
        numbers.highest(),
        numbers.levels(),
        [shown_name(axis.name) for axis in numbers.known.axes],
        sorted(numbers.seen() & {*hints.progress, *hints.place}),
        views,
        _levels_on(search.best_route(), search.corpus),
        retired,
    )
    # One shallow bug is met again and again; the last stop may well be another.
    stops = [
        (
            Trial(routed.seed, routed.cheat, steps),
            Transcript(reached=Moment(len(steps))).stopped_by(stop, "a"),
        )
        for steps, stop in tally.stops[:1] + tally.stops[1:][-1:]
    ]
    has_played = search.signs.are_enough if search.signs else search.has_steered or None
    tallies = {batch.STEPS: tally.steps, batch.SCREENS: len(tally.scenes)}
    return Searched(routed, stops, tallies, has_played, finds)
