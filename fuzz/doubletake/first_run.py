"""A case's first run: a bot plays, with the pauses, menus and whims of a person."""

import contextlib
from collections import deque
from random import Random
from typing import Sequence

from .bots import make_bot
from .cases import Case
from .checks import CHECKS, make_plan
from .checks.base import scattered
from .checks.observer import Observer
from .driving.launcher import Launcher
from .driving.link import Link, Stopped
from .driving.run import Recording
from .game import Game
from .keys import COMPASS
from .trial import Trial

MAX_KEYS_WITHOUT_PLAYER = 60
WHIMS = ("item", "item", "item", "item", "bump", "bump", "burst")


class Player:
    """Turns one bot's choices into scripts, and keeps what comes back."""

    def __init__(self, game: Game, case: Case, look_every: int) -> None:
        self.game, self.case = game, case
        self.bot = make_bot(game, case, case.rng("bot"))
        self.keys: list[str] = []
        self.recording = Recording()
        self.timeline: list[tuple[int, Sequence[int]]] = []
        ways_back = {*game.target.keys.dismiss, *game.target.keys.restart}
        self.pauses = [count for count, key in enumerate(case.prefix) if key in ways_back]
        self.done = False
        self._rng = rng = case.rng("person")
        self.variation = {
            name: habit
            for name, check in CHECKS.items()
            if check.has_habit(game) and (habit := check.habit(game, case.length, rng))
        }
        self.plan = make_plan(game, case.seed, case.cheat, (), self.variation)
        if game.can("checkpoint"):
            counts = range(rng.randrange(look_every), case.length, look_every)
            self.points = {2 * count + 1 for count in (0, *counts)}
        else:
            self.points = set(range(0, 2 * case.length + 1, 2))
        self._whims = set(scattered(rng, case.length, 50) if self.bot.whimsical else ())
        self._queue = deque(case.prefix)
        self._awaited: deque[int] = deque()
        self._unseen = 0
        self._counted = "", 0  # A script, and how many keys it has.
        self._choose = self.bot.choose
        self._one_by_one = not game.scripted
        # After any other number of keys, the next script is just the bot's next key.
        self._eventful = {0, case.length, *self._whims, *self.plan.asides}
        self._eventful.update((n - 1 for n in self.plan.paces), ((p - 1) >> 1 for p in self.points))

    def next_script(self, view: str) -> str:
        keys = self.keys
        if view and len(keys) not in self._eventful and not self._queue:
            if key := self._choose(view):
                keys.append(key)
                return key
            return self._last_script([])
        return self._eventful_script(view)

    def _eventful_script(self, view: str) -> str:
        plan, count = self.plan, len(self.keys)
        words = [] if count else self._look(0)
        if view and count in plan.asides:
            words.append(plan.asides[count])
        if count < self.case.length and not self._queue:
            self._queue.extend(self._intentions(view, count))
        if count == self.case.length or not self._queue:
            return self._last_script(words)
        while True:
            self.keys.append(key := self._queue.popleft())
            count += 1
            if count - 1 in self._eventful:
                words += self._look(2 * count - 1)
                words += [key + plan.paces.get(count, ""), *self._look(2 * count)]
            else:
                words.append(key)
            # An aside needs to know that a player is in play.
            if self._one_by_one or count in plan.asides or count == self.case.length:
                break
            if not self._queue:
                break
        return " ".join(words)

    def _last_script(self, words: list[str]) -> str:
        self.done = True
        self.points.add(2 * len(self.keys) + 1)
        return " ".join(words + self._look(2 * len(self.keys) + 1))

    def _look(self, point: int) -> list[str]:
        if point not in self.points:
            return []
        self._awaited.append(point)
        return ["?"]

    def _intentions(self, view: str, count: int) -> Sequence[str]:
        if not view:
            return self._ways_back_into_play(count)
        if count in self._whims and (keys := self._whim(view, self._rng)):
            return keys
        return self._choose(view).split()

    def _ways_back_into_play(self, count: int) -> Sequence[str]:
        keys = self.game.target.keys
        if not count and not keys.start and self._one_by_one:
            return [self._rng.choice(keys.moves)]  # No screen has been seen yet.
        self._unseen = self._unseen + 1 if self.pauses[-1:] == [count - 1] else 0
        self.pauses.append(count)
        ways = keys.dismiss + (keys.restart if self.bot.plays_on else ())
        if not ways or self._unseen > MAX_KEYS_WITHOUT_PLAYER:
            return ()
        return [ways[self._unseen % len(ways)]]

    def _whim(self, view: str, rng: Random) -> Sequence[str]:
        target, radius = self.game.target, self.bot.radius
        whim = rng.choice(WHIMS)
        if whim == "item" and target.keys.extra:
            return [rng.choice(target.keys.extra)]
        if whim == "burst":
            return [rng.choice(target.keys.moves)] * rng.randint(6, 24)
        for key, (dx, dy) in zip(target.keys.directions, COMPASS.values()):
            if (
                key
                and view[(radius + dy) * (2 * radius + 1) + radius + dx] in target.glyphs.blocked
            ):
                return [key]
        return ()

    def take_look(self, look: object) -> None:
        self.recording.looks[self._awaited.popleft()] = look

    def take_marks(self, script: str, pressed: int, values: Sequence[int]) -> None:
        if script is not self._counted[0]:  # A long script changes the marks many times.
            self._counted = script, script.count(" ") + 1 - script.count("?")
        self.timeline.append((max(0, len(self.keys) - self._counted[1] + pressed), values))
        self.bot.note(values, self.timeline[-1][0])

    def trial(self) -> Trial:
        """The case as it was played, to be replayed."""
        trial = Trial(self.case.seed, self.case.cheat, tuple(self.keys), self.variation, {}, True)
        watched = Observer.of_bot(self.game, self.bot.radius)
        return trial.with_setting("a", Observer.name, watched).up_to(trial.last_point)


def _drive(link: Link, players: Sequence[Player]) -> None:
    game, radius = link.game, players[0].bot.radius
    views = [link.view(lane, radius) for lane in range(len(players))]
    marks = bool(game.marks)
    while not all(player.done for player in players):
        scripts = ["" if p.done else p.next_script(view) for p, view in zip(players, views)]
        while not scripts[-1]:
            scripts.pop()
        reply = link.play(0, scripts, radius, marks)
        views = reply["views"]
        for lane, look in reply.get("checkpoints", ()):
            players[lane].take_look(look)
        for lane, pressed, values in reply.get("marks", ()):
            players[lane].take_marks(scripts[lane], pressed, values)
        if link.screen and not game.scripted:
            players[0].bot.see(link.screen, len(players[0].keys))


def play(launcher: Launcher, players: Sequence[Player]) -> None:
    """Plays the cases side by side in one process. If it stops, it stops for all of them."""
    with contextlib.closing(Link(launcher, players[0].plan, "")) as link:
        complete, stopped = False, None
        try:
            for lane, player in enumerate(players):
                file = launcher.scratch.new_path(".replay") if lane else link.replay
                player.recording.replay = file
                link.open(player.plan, lane, file)
            _drive(link, players)
            complete = link.quit()
        except Stopped as error:
            complete, stopped = not error.stop, error
    for player in players:
        recording = player.recording
        recording.reached = 2 * len(player.keys) + player.done
        if stopped:
            recording.stop, recording.ended = stopped.stop, not stopped.stop
        if not complete:
            recording.replay = None
