"""First runs: bots play cases side by side in one process."""

import contextlib
from dataclasses import replace
from typing import Sequence

from ..drivers.connect import open_session
from ..drivers.connection import Stopped
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..model.batch import Tell
from ..model.case import Case
from ..model.game import Game
from ..model.moment import Moment
from ..model.observation import Observation
from .ending import conclude, noting_stops
from .judge import CONFIRMING_TIMEOUT_SCALE
from .player import Player
from .record import Record
from .searching import Searched, search_for

# Once one hang is certain, waiting out each further one would take all night. Chosen by judgement.
AFTER_HANG_TIMEOUT_SCALE = 0.5


def _drive(lanes: Sequence[Session], players: Sequence[Player]) -> None:
    session, radius = lanes[0], players[0].bot.radius
    marks = bool(session.game.marks)
    observations = [Observation(lane.view(radius), lane.screen) for lane in lanes]
    busy, first = list(players), players[0]
    while busy:
        first.transcript.answered = len(first.steps)
        scripts = [() if p.done else p.next_script(seen) for p, seen in zip(busy, observations)]
        try:
            observations = session.apply_each(scripts, radius, marks)
        except Stopped as stopped:
            for player, script, seen in zip(busy, scripts, stopped.seen):
                player.take(script, seen)
            raise
        for player, script, seen in zip(busy, scripts, observations):
            if seen.checkpoints or seen.marks or seen.screen:
                player.take(script, seen)
        while busy and busy[-1].done:
            busy.pop()
    for player in players:
        player.transcript.answered = len(player.steps)


def play(
    launcher: Launcher, game: Game, cases: Sequence[Case], look_every: int, stepwise: bool = False
) -> list[Record]:
    """Plays the cases in one process. If that stops, it stops for all of them."""
    searches = [search_for(launcher, game, case) for case in cases]
    return _play_routes(launcher, game, searches, look_every, stepwise)


def _play_routes(
    launcher: Launcher, game: Game, searches: Sequence[Searched], look_every: int, stepwise: bool
) -> list[Record]:
    players = [Player(game, searched.case, look_every, stepwise) for searched in searches]
    transcripts = [player.transcript for player in players]
    with contextlib.closing(open_session(launcher, players[0].plan)) as session:
        lanes = [session, *map(session.beside, range(1, len(players)))]
        with noting_stops(*transcripts):
            for lane, player in zip(lanes, players):
                lane.begin(player.plan, launcher.new_recording(game.target) if lane.lane else None)
            _drive(lanes, players)
        conclude([*zip(lanes, transcripts)])
    trials = [player.trial() for player in players]
    for player in players:
        player.transcript.reached = Moment(len(player.steps), late=player.done)
    records = [
        Record(player, trials[n], (*trials[:n], *trials[n + 1 :]))
        for n, player in enumerate(players)
    ]
    for record, searched in zip(records, searches):
        record.scouted, record.finds = searched.tallies, searched.finds
        record.past_menus = searched.has_played
        for trial, failure in searched.stops:
            record.add_failure(trial, failure)
    return records


class FirstRuns:
    """Plays cases together, and if their process stops, finds which of them stopped it."""

    def __init__(self, launcher: Launcher, game: Game, look_every: int, tell: Tell) -> None:
        self._launcher, self._game, self._look_every = launcher, game, look_every
        self._tell, self._hung = tell, False

    def _play(self, launcher: Launcher, cases: Sequence[Searched], stepwise: bool) -> list[Record]:
        records = _play_routes(launcher, self._game, cases, self._look_every, stepwise)
        return [replace(record, tell=self._tell) for record in records]

    def _alone(self, case: Searched, timeout_scale: float) -> Record:
        launcher = self._launcher.with_timeout_scale(timeout_scale)
        for stepwise in (False, True):  # A second run must end at the very step that this did.
            (record,) = self._play(launcher, [case], stepwise)
            if not record.first.ended or record.first.answered + 1 >= len(record.trial.steps):
                break
        if failure := record.first.failure("a"):
            self._hung |= failure.kind == "hang"
            record.add_failure(record.trial, failure)
        elif record.first.refusal:
            record.cut_short[""] = record.first.refusal
        return record

    def play(self, dealt: Sequence[Case]) -> list[Record]:
        cases = [search_for(self._launcher, self._game, case) for case in dealt]
        if len(cases) == 1:
            return [self._alone(cases[0], 1.0)]
        records = self._play(self._launcher, cases, stepwise=False)
        if not (together := records[0].first).over:
            return records
        records = []
        for case in cases:
            scale = AFTER_HANG_TIMEOUT_SCALE if self._hung else CONFIRMING_TIMEOUT_SCALE
            records.append(self._alone(case, scale))
        if together.stop and not any(record.first.stop for record in records):
            longest = max(records, key=lambda record: len(record.trial.steps))
            failure = replace(together, reached=longest.trial.end).stopped_by(together.stop, "a")
            others = tuple(record.trial for record in records if record is not longest)
            longest.add_failure(longest.trial, failure, (), others)
        return records
