"""What the doctor's tests share.

A test returns what it saw, or "" if it does not apply. It raises UserError for what would spoil a
campaign, and Concern for what would only weaken one.
"""

import contextlib
import enum
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Iterator

from .. import keys
from ..driving.launcher import Launcher
from ..driving.link import MAX_DISMISSALS, Link, Stopped
from ..driving.plan import Plan
from ..driving.scratch import Scratch
from ..errors import UserError
from ..game import Game
from ..screen import Screen
from ..target import MAIN
from ..text import last_lines

SEED = 1


class Grade(enum.Enum):
    OK = "ok"
    WARN = "warn"
    FAIL = "FAIL"


@dataclass(frozen=True)
class Finding:
    name: str
    grade: Grade
    words: str


class Concern(Exception):
    """Something that a campaign survives, but that the user should put right."""


def how_it_stopped(stopped: Stopped) -> str:
    if not stopped.stop:
        return "the game exited"
    return f"the game stopped: {stopped.stop.summary}\n{last_lines(stopped.stop.log, 8)}".rstrip()


def attempt(name: str, test: Callable[[], str]) -> Finding:
    try:
        return Finding(name, Grade.OK, test())
    except Concern as concern:
        return Finding(name, Grade.WARN, str(concern))
    except UserError as error:
        return Finding(name, Grade.FAIL, str(error))
    except Stopped as stopped:
        return Finding(name, Grade.FAIL, how_it_stopped(stopped))
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        words = f"a reply lacks the shape that docs/protocol.md gives it ({error!r})."
        return Finding(name, Grade.FAIL, words)


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise UserError(otherwise)


def press(link: Link, chords: Iterable[str]) -> None:
    """By the plain protocol, whatever else the game speaks."""
    for chord in chords:
        link.screen = Screen.from_reply(link.ask(keys.request(chord)))


def shown(link: Link) -> Screen:
    assert link.screen, "a key comes first"
    return link.screen


def resume_play(link: Link) -> bool:
    """Gets past prompts as the bot would. False if no player comes into view."""
    ways = link.target.keys.dismiss + link.target.keys.restart
    for key in (ways * MAX_DISMISSALS)[:MAX_DISMISSALS]:
        if link.view(0, 0):
            break
        press(link, [key])
    return bool(link.view(0, 0))


def look(link: Link) -> Any:
    """What a campaign would compare."""
    if link.game.can("checkpoint"):
        return {name: value for name, value in link.op("checkpoint").items() if name != "step"}
    return shown(link).masked_rows(link.target)


@dataclass(frozen=True)
class Patient:
    game: Game
    scratch: Scratch

    @contextlib.contextmanager
    def started(self, seed: int = SEED) -> Iterator[Link]:
        """A fresh process, past its `start` keys."""
        plan = Plan(self.game, seed, False)
        with contextlib.closing(Link(Launcher(self.scratch), plan, MAIN)) as link:
            press(link, self.game.target.keys.start)
            yield link

    @contextlib.contextmanager
    def playing(self) -> Iterator[Link]:
        """The same after one move, and past any prompt."""
        with self.started() as link:
            press(link, self.game.target.keys.moves[:1])
            resume_play(link)
            yield link
