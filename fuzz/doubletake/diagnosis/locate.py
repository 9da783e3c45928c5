"""Finds the first moment at which the whole state differs, and what differs there."""

import contextlib
import dataclasses
import itertools
from typing import Callable, Collection, TypeVar

from ..checks import leading_side, make_plan
from ..drivers import replays
from ..drivers.connection import Refused, Stopped
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..model.alignment import Alignment, Parting
from ..model.difference import Difference, differences
from ..model.divergence import Divergence, Inspection
from ..model.moment import START, Moment
from ..model.observation import number_in, state_of
from ..model.outcome import Transcript
from ..model.screen import Screen
from ..model.trial import Trial
from ..trials import compare as verdicts
from ..trials.judge import Judge
from . import footage

MAX_DIFFERENCES = 5000

T = TypeVar("T")


def compare(a: Inspection, b: Inspection) -> list[Difference]:
    found: list[Difference] = []
    if a.state is not None and b.state is not None:
        found = list(itertools.islice(differences(a.state, b.state), MAX_DIFFERENCES))
    if not found and a.checkpoint and b.checkpoint:
        found = list(differences(state_of(a.checkpoint), state_of(b.checkpoint)))
    return found


def _inspect(session: Session, seen: Inspection, traced: bool) -> None:
    if traced:
        seen.draws = session.ask("trace").get("draws")
    seen.checkpoint = session.checkpoint()
    if session.game.can("dump"):
        seen.state = session.ask("dump").get("state")
    if session.game.can("screen"):
        seen.screen = session.ask("screen")
    elif session.screen:
        seen.screen = dataclasses.asdict(session.screen)
    # Where screens are all that is compared, their rows say more than their hash.
    if seen.screen and not (session.game.has_state or seen.screen.get("frame")):
        rows = Screen.from_reply(seen.screen).masked_rows(session.target)
        if session.game.checkpoints_are_screens:
            seen.state = {"screen": [row.rstrip() for row in rows]}
        else:
            seen.checkpoint = {"screen": rows}


class Locator:
    """Inspects a trial's moments. Each gets a run of its own, as looking may disturb."""

    def __init__(
        self, judge: Judge, launcher: Launcher, trial: Trial, until: Moment | None = None
    ) -> None:
        self._judge, self._launcher, self.trial = judge, launcher, trial
        self.moments = [moment for moment in trial.moments() if moment <= (until or trial.end)]
        self._seen: dict[Moment, Divergence] = {}
        self._led: Transcript | None = None
        self._recorded = live = judge.play(launcher, trial, "a") if trial.replayed else None
        self.alignment: Alignment | None = None  # With a playback that the host saw too.
        self.parting: Parting | None = None
        if live and live.film and live.recording:
            playback = judge.replay(launcher, trial, live)
            self.alignment = verdicts.align(live, playback, judge.game)
            if self.alignment:
                self.parting = self.alignment.parting()
                if judge.visual and not self.parting:
                    self.parting = verdicts.frames_part(live, playback, judge.game)

    def twins(self, ticks: Collection[int], look: Callable[[Session], T]) -> dict[int, T]:
        """For ticks of run a: what `look` gives at the ticks of the playback that go with them."""
        if not (ticks and self.alignment and self._recorded and (file := self._recorded.recording)):
            return {}
        twins = {tick: self.alignment.twin(tick) for tick in ticks}
        game, wanted = self._judge.game, {*twins.values()}
        seen = footage.of_playback(game, self._launcher, self.trial, file, wanted, look)
        return {tick: seen[twin] for tick, twin in twins.items() if twin in seen}

    def _at_tick(self, moment: Moment, tick: int) -> Divergence:
        game, look = self._judge.game, footage.inspect
        live, _ = footage.of_run(game, self._launcher, self.trial, "a", [tick], look)
        a, b = (seen.get(tick, Inspection()) for seen in (live, self.twins([tick], look)))
        return Divergence(moment, a, b, compare(a, b))

    def _in_terminal(self, live: Transcript, take: int) -> Inspection:
        """The state of a playback in a terminal, where the live game had that take."""
        if not (self.alignment and live.recording):
            return Inspection()
        plan, twin = make_plan(self._judge.game, self.trial, "b"), self.alignment.twin(take)
        plan.dump_at = twin
        playback = replays.verify(self._launcher, plan, live.recording, len(plan.steps))
        is_parting = self.parting and self.parting.tick == take
        if twin >= len(playback.film) or not (is_parting or self.alignment.by_clock):
            return Inspection()
        if not is_parting and playback.film[twin].clock != live.film[take].clock:
            return Inspection()
        return Inspection(None, playback.state)

    def _before(self, moment: Moment) -> Moment:
        return self.moments[max(0, self.moments.index(moment) - 1)]

    def _leader(self, side: str) -> Transcript | None:
        """The run whose clock that side keeps to, which is played only once."""
        leader = leading_side(self.trial)
        if not self._judge.game.traits.clock_runs or leader in ("", side):
            return None
        self._led = self._led or self._judge.play(self._launcher, self.trial, leader)
        return self._led

    def live(self, side: str, moment: Moment) -> Inspection:
        judge, seen = dataclasses.replace(self._judge, stepwise=False), Inspection()
        run = judge.begin(self._launcher, self.trial, side, {*self.moments}, self._leader(side))
        with contextlib.closing(run):
            with contextlib.suppress(Stopped, Refused):
                run.advance(self._before(moment))
                traced = run.session if moment != START and run.session.game.can("trace") else None
                if traced and not run.transcript.over:
                    traced.ask("trace")
                run.advance(moment)
                if not run.transcript.over:
                    _inspect(run.session, seen, traced is run.session)
        return seen

    def _replayed(self, live: Transcript, moment: Moment) -> Inspection:
        step = number_in(live.checkpoints.get(moment), "step")
        if step is None or not live.recording:
            return Inspection()
        if self._judge.game.facts.ticks_are_frames:
            return self.twins([step], footage.inspect).get(step, Inspection())
        if self.alignment:
            return self._in_terminal(live, step)
        plan = make_plan(self._judge.game, self.trial, "b")
        told = replays.inspect(self._launcher, plan, live.recording, len(plan.steps), step)
        stepped = step != number_in(live.checkpoints.get(self._before(moment)), "step")
        draws = told.get("draws") if stepped or "draws" not in told else []
        return Inspection(None, told.get("state"), draws, told.get("screen"))

    def _runs_on(self, moment: Moment) -> bool:
        """Whether the game's clock went on during the leader's keys that end at this moment."""
        if not self._led:
            return False
        return self._led.turn_at(moment) != self._led.turn_at(moment.earlier) or moment == START

    def at(self, moment: Moment) -> Divergence:
        if moment not in self._seen:
            a = self.live("a", moment)
            b = self._replayed(self._recorded, moment) if self._recorded else self.live("b", moment)
            self._seen[moment] = Divergence(moment, a, b, compare(a, b), self._runs_on(moment))
        return self._seen[moment]

    def _from_checkpoints(self, seen: Divergence) -> Divergence:
        """Without dumps, the values that a replay's verdict gives in clear."""
        if seen.fields or not self._recorded or not self._recorded.recording:
            return seen
        told = self._judge.replay(self._launcher, self.trial, self._recorded).details
        pair = seen.a.checkpoint, told.get("last")
        if isinstance(mismatch := told.get("mismatch"), dict):
            pair = mismatch.get("expected"), mismatch.get("actual")
        return dataclasses.replace(seen, fields=list(differences(*pair)) if all(pair) else [])

    def locate(self, noticed: Moment) -> Divergence:
        """The start of the difference that was noticed at a moment, which may be long before."""
        if self.parting and self._judge.game.facts.ticks_are_frames:
            return self._at_tick(Moment(noticed.steps), self.parting.tick)
        if self.parting:
            return self.at(Moment(noticed.steps))
        moments = self.moments
        high = max(i for i, moment in enumerate(moments) if moment <= noticed)
        if not self._judge.game.can("dump") or not self.at(moments[high]).fields:
            return self._from_checkpoints(self.at(moments[high]))
        # It is usually recent, so the search gallops back before it bisects.
        stride, low = 1, high - 1
        while low >= 0 and self.at(moments[low]).fields:
            high, stride = low, stride * 2
            low = max(-1, high - stride)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self.at(moments[middle]).fields else (middle, high)
        return self.at(moments[high])

    def lasts(self, moment: Moment) -> bool | None:
        """Whether the sides still differ at the end; None if that cannot be told."""
        if moment.steps >= len(self.trial.steps):
            return None
        end = self.at(self.moments[-1])
        comparable = (end.a.checkpoint and end.b.checkpoint) or (end.a.state and end.b.state)
        return bool(end.fields) if comparable else None
