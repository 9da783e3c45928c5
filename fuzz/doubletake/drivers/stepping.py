"""The three ways to send a script of steps to a game. A session picks one by what the game offers.

- `by_keys` sends one request for each key. Every game understands that.
- `by_scripts` sends whole scripts in one request, for many lanes at once.
- `by_ticks` is for a game in real time. It sends holds in pieces, and can pause after any tick.

If the game stops on the way, each raises `Stopped`, whose `seen` holds what it showed until then.
"""

import functools
from dataclasses import dataclass, field
from typing import Any, Callable, Container, Sequence

from ..model.observation import Observation
from ..model.script import spell_step
from ..model.step import Hold, Look, Script, Step
from ..model.ticks import as_holds
from .client import Client
from .connection import Stopped

# Both were chosen by judgement.
SECONDS_PER_TICK = 1 / 16  # Times the limit of one reply, since a frame may be drawn in software.
TICKS_AT_ONCE = 64  # A hang is then noticed as soon in a long script as in a short one.


@functools.lru_cache(maxsize=4096)
def _word(part: Step | Look) -> str:
    return "?" if isinstance(part, Look) else spell_step(part)


def _with_screens(client: Client, request: dict[str, Any]) -> dict[str, Any]:
    """Saves a round trip for the screen, if the game can send it with its reply."""
    return {**request, "screens": True} if client.game.can("watch", "screen") else request


def by_keys(client: Client, script: Script, radius: int | None, marks: bool) -> Observation:
    seen, taken = Observation(), 0
    checkpoints = seen.checkpoints = []
    try:
        for part in script:
            if not isinstance(part, Look):
                taken += 1
                client.take(part)
                if marks:
                    client.note_marks(taken, seen)
            elif client.game.can("checkpoint"):
                checkpoints.append(client.ask("checkpoint"))
            else:
                screen = client.screen
                checkpoints.append({"screen": screen.digest(client.target)} if screen else None)
    except Stopped as stopped:
        stopped.seen = [seen]
        raise
    seen.view = "" if radius is None else client.view(radius)
    seen.screen = client.screen
    return seen


def by_scripts(
    client: Client,
    scripts: Sequence[Script],
    radius: int | None,
    marks: bool,
    watches: bool,
    screens: bool,
) -> list[Observation]:
    """With `watches`, the game reads its view after every step. `screens` asks for its screen."""
    texts = [" ".join(map(_word, script)) for script in scripts]
    request: dict[str, Any] = {"op": "play", "lane": client.lane, "keys": texts, "marks": marks}
    if radius is None:
        return client.play(request)
    if has_view := client.game.can("view"):
        request["view"] = radius
    if watches and client.game.can("watch"):
        request["watch"] = True
    if has_view and not screens:
        return client.play(request)
    seen = client.play(_with_screens(client, request))
    try:
        seen[0].screen = client.look() if texts[0] else None
        seen[0].view = seen[0].view if has_view else client.view(radius)
    except Stopped as stopped:  # The script's last step ended the game.
        stopped.seen = seen
        raise
    return seen


@dataclass
class TickLog:
    """What a game in real time has been sent, and at which ticks it is to pause."""

    holds: list[Hold] = field(default_factory=list)
    ticks: int = 0
    pauses: Container[int] = ()


class _TickSender:
    """Gathers the words of one script, and sends them whenever a pause or a reply is due."""

    def __init__(self, client: Client, log: TickLog, on_pause: Callable[[], None]) -> None:
        self.seen = Observation()
        self._client, self._log, self._on_pause = client, log, on_pause
        self._words: list[str] = []
        self._ticks = 0  # Of those words.

    def hold(self, hold: Hold) -> None:
        log = self._log
        log.holds.append(hold)
        changes, ticks = hold.changes, 0
        for left in reversed(range(hold.ticks)):
            log.ticks += 1
            self._ticks += 1
            ticks += 1
            pauses = log.ticks in log.pauses
            is_due = pauses or self._ticks == TICKS_AT_ONCE
            if is_due or not left:
                self._words.append(_word(Hold(changes, ticks, hold.ms)))
                changes, ticks = (), 0
            if is_due:
                self.flush()
            if pauses:
                self._on_pause()
        if changes:  # The hold has no ticks at all.
            self._words.append(_word(Hold(changes, 0)))

    def look(self) -> None:
        if self._client.game.can("checkpoint"):
            self._words.append("?")
        else:
            self.flush()
            self.seen.checkpoints = [*self.seen.checkpoints, {"screen": self._client.frame_hash()}]

    def flush(self, with_screen: bool = False) -> None:
        if not self._words:
            return
        client, request = self._client, {"op": "play", "keys": [" ".join(self._words)]}
        grace = self._ticks * SECONDS_PER_TICK * client.target.limits.reply_seconds
        self._words, self._ticks = [], 0
        (more,) = client.play(_with_screens(client, request) if with_screen else request, grace)
        self.seen.checkpoints = [*self.seen.checkpoints, *more.checkpoints]


def by_ticks(
    client: Client,
    script: Script,
    radius: int | None,
    marks: bool,
    log: TickLog,
    on_pause: Callable[[], None],
) -> Observation:
    sender, taken = _TickSender(client, log, on_pause), 0
    seen = sender.seen
    try:
        for part in script:
            if isinstance(part, Look):
                sender.look()
                continue
            taken += 1
            for hold in as_holds(part):
                sender.hold(hold)
            if marks:
                sender.flush()
                client.note_marks(taken, seen)
        sender.flush(with_screen=radius is not None)
        if radius is not None:
            seen.view, seen.screen = client.view(radius), client.look()
            seen.size = client.pixel_size
    except Stopped as stopped:
        for last in stopped.seen:
            seen.checkpoints = [*seen.checkpoints, *last.checkpoints]
        stopped.seen = [seen]
        raise
    return seen
