"""Plays one case: it takes a bot's steps, and adds the pauses, menus and whims of a person."""

from collections import deque
from random import Random
from typing import Sequence

from ..bots import make_bot
from ..bots.fidget import fidget
from ..checks import CHECKS, Circumstances, make_plan, recreating, why_unused
from ..checks.base import scattered
from ..model.case import SCOUT, Case
from ..model.game import Game
from ..model.keys import COMPASS
from ..model.moment import Moment
from ..model.observation import Observation
from ..model.outcome import Transcript
from ..model.step import LOOK, Look, Script, Step, paced, presses
from ..model.trial import Trial, Variation

# These are chosen by judgement. A whim is a step that the bot did not choose.
MAX_STEPS_WITHOUT_PLAYER = 60
WHIM_ONE_IN = 50  # Steps.
WHIMS = ("item", "item", "item", "item", "bump", "bump", "burst")


def _habits(game: Game, case: Case, rng: Random) -> Variation:
    """Returns the pauses, menus and the like of a first run, whichever checks were asked for."""
    usable = (check for check in CHECKS.values() if check.cosmetic and not why_unused(check, game))
    habits = {check.name: check.habit(game, case.length, rng) for check in usable}
    return {name: habit for name, habit in habits.items() if habit}


class Player:
    """Turns one bot's choices into scripts, and keeps what comes back."""

    def __init__(self, game: Game, case: Case, look_every: int, stepwise: bool = False) -> None:
        self.game, self.case = game, case
        self.bot = make_bot(game, case, case.rng("bot"))
        self.steps: list[Step] = []
        self.transcript = Transcript()
        self.timeline: list[tuple[int, Sequence[int]]] = []
        ways_back = {*presses(game.target.keys.dismiss + game.target.keys.restart)}
        self.pauses = [count for count, step in enumerate(case.prefix) if step in ways_back]
        self.in_play, self.done = case.bot == SCOUT, False
        self._rng = rng = case.rng("person")
        self.habits = {} if case.is_deep else _habits(game, case, rng)
        self.plan = make_plan(game, Trial(case.seed, case.cheat, (), self.habits), "a")
        self.plan.screens = self.bot.reads_screens
        if game.can("checkpoint"):
            counts = range(rng.randrange(look_every), case.length, look_every)
            self.looks = {Moment(count, True) for count in (0, *counts)}
        else:
            self.looks = {*map(Moment, range(case.length + 1))}
        self._whims = set(scattered(rng, case.length, WHIM_ONE_IN) if self.bot.whimsical else ())
        self._fidget_at = self._place_fidget()
        self._queue = deque(case.prefix)
        self._awaited: deque[Moment] = deque()
        self._unseen, self._stepwise = 0, stepwise or not game.scripted
        self._choose = self.bot.choose
        # After any other number of steps, the next script is just the bot's next step.
        self._eventful = {0, case.length, *self._whims, *self.plan.extra_steps}
        self._eventful.update(self._fidget_at)
        self._eventful.update(
            (n - 1 for n in self.plan.paces), (m.earlier.steps for m in self.looks)
        )

    def _place_fidget(self) -> tuple[int, ...]:
        """After how many steps the case's repeats come, if it has any."""
        case = self.case
        start, last = len(case.prefix), case.length - case.repeats
        if not case.repeats or start > last:
            return ()
        return (start if case.bot == SCOUT else self._rng.randint(start, (start + last) // 2),)

    def next_script(self, seen: Observation) -> Script:
        if seen.view and len(self.steps) not in self._eventful and not self._queue:
            self.in_play = True
            if step := self._choose(seen):
                self.steps.append(step)
                return (step,)
            return self._last_script([])
        return self._eventful_script(seen)

    def _eventful_script(self, seen: Observation) -> Script:
        plan, count, length = self.plan, len(self.steps), self.case.length
        self.in_play |= bool(seen.view)
        script: list[Step | Look] = [] if count else [*self._look(0, late=False)]
        if seen.view and count in plan.extra_steps:
            script += plan.extra_steps[count][1]
        if count < length and not self._queue:
            self._queue.extend(self._intentions(seen, count))
        if count == length or not self._queue:
            return self._last_script(script)
        while True:
            self.steps.append(step := self._queue.popleft())
            count += 1
            if count - 1 in self._eventful:
                script += self._look(count - 1, late=True)
                script += [paced(step, plan.paces.get(count)), *self._look(count, late=False)]
            else:
                script.append(step)
            # Extra steps are taken only if a player is in view, so the script ends before them.
            if not self._queue or count == length or count in plan.extra_steps or self._stepwise:
                return script

    def _last_script(self, script: list[Step | Look]) -> Script:
        self.done = True
        self.looks.add(Moment(len(self.steps), late=True))
        return [*script, *self._look(len(self.steps), late=True)]

    def _look(self, count: int, late: bool) -> tuple[Look, ...]:
        if (moment := Moment(count, late)) not in self.looks:
            return ()
        self._awaited.append(moment)
        return (LOOK,)

    def _intentions(self, seen: Observation, count: int) -> Sequence[Step]:
        if not seen.view:
            return presses(self._ways_back_into_play(count))
        if self._fidget_at and count >= self._fidget_at[0]:
            self._fidget_at = ()
            if repeats := fidget(self.game, self._rng, self.steps, self.case.repeats):
                return repeats
        if count in self._whims and (keys := self._whim(seen.view, self._rng)):
            return presses(keys)
        return [step] if (step := self._choose(seen)) else ()

    def _ways_back_into_play(self, count: int) -> tuple[str, ...]:
        keys = self.game.target.keys
        if self.case.bot == SCOUT:
            return ()
        if not count and not keys.start and not self.game.scripted:
            return (self._rng.choice(keys.moves),)  # No screen has been seen yet.
        self._unseen = self._unseen + 1 if self.pauses[-1:] == [count - 1] else 0
        self.pauses.append(count)
        ways = keys.dismiss + (keys.restart if self.bot.plays_on else ())
        if not ways or self._unseen > MAX_STEPS_WITHOUT_PLAYER:
            return ()
        return (ways[self._unseen % len(ways)],)

    def _whim(self, view: str, rng: Random) -> tuple[str, ...]:
        target, radius = self.game.target, self.bot.radius
        whim = rng.choice(WHIMS)
        if whim == "item" and target.keys.extra:
            return (rng.choice(target.keys.extra),)
        if whim == "burst":
            return (rng.choice(target.keys.moves),) * rng.randint(6, 24)
        for key, (dx, dy) in zip(target.keys.directions, COMPASS.values()):
            cell = view[(radius + dy) * (2 * radius + 1) + radius + dx]
            if key and cell in target.glyphs.blocked:
                return (key,)
        return ()

    def take(self, script: Script, seen: Observation) -> None:
        """Keeps what came of its last script."""
        for checkpoint in seen.checkpoints:
            self.transcript.checkpoints[self._awaited.popleft()] = checkpoint
        before = len(self.steps) - len(script) + script.count(LOOK) if seen.marks else 0
        for taken, values in seen.marks:
            self.timeline.append((max(0, before + taken), values))
            self.bot.note(values, self.timeline[-1][0])
        if seen.screen:
            self.bot.see(seen.screen, len(self.steps))

    def trial(self) -> Trial:
        """The case as it was played, with a second run that varies nothing."""
        watching = Circumstances(self.bot.radius, self.bot.reads_screens)
        a = {**self.habits, **recreating(self.game, watching)}
        trial = Trial(self.case.seed, self.case.cheat, tuple(self.steps), a, {}, self.game.records)
        return trial.up_to(len(self.steps))
