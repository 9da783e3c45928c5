"""The doctor's tests, in order."""

import enum
from dataclasses import dataclass, replace
from functools import partial
from typing import Callable, Iterator

from ...drivers import handshake
from ...drivers.connection import Stopped
from ...model.game import Game
from ...support.errors import UserError
from ...trials import canary
from ...trials.judge import Judge
from . import basics, capabilities, hosted, realtime, repeats
from .common import Concern, how_it_stopped

_Test = Callable[[Judge], str]

_TESTS: dict[str, _Test] = {
    "player": basics.one_player,
    "moves": basics.moves,
    "ui keys": basics.ui_keys,
    "bad requests": basics.bad_requests,
    "quit": basics.quits,
    "edge seeds": basics.edge_seeds,
    "bot": basics.own_bot,
    "same seed": repeats.same_seed,
    "canary": repeats.seeds_differ,
    "replay": repeats.replay,
}
_HOSTED_TESTS: dict[str, _Test] = {
    "snapshots": hosted.snapshots,
    "keys": hosted.keys,
    "state": hosted.state,
    "bot": basics.own_bot,
    "same seed": hosted.same_seed,
    "canary": repeats.seeds_differ,
    "replay": repeats.replay,
    "sequences": hosted.sequences,
}
_REAL_TIME_TESTS: dict[str, _Test] = {
    "frames": realtime.frames,
    "state": hosted.state,
    "same seed": realtime.same_seed,
    "canary": repeats.seeds_differ,
    "replay": repeats.replay,
    "sequences": hosted.sequences,
}


class Grade(enum.Enum):
    OK = "ok"
    WARN = "warn"
    FAIL = "FAIL"


@dataclass(frozen=True)
class Result:
    name: str
    grade: Grade
    words: str


@dataclass
class Suite:
    judge: Judge  # In the end, its game has those of its capabilities that work.
    reachable: bool = False

    def _learn(self, game: Game) -> None:
        self.judge = replace(self.judge, game=game)

    def _start(self, judge: Judge) -> str:
        self._learn(game := handshake.greet(judge.game, judge.scratch))
        if game.target.host:
            self.judge = canary.with_traits(self.judge)
            return "it runs under the host, and waits for a key"
        if not game.capabilities:
            return "it speaks the plain protocol"
        return f"it speaks the extended protocol, and claims {len(game.capabilities)} capabilities"

    def _controls(self, judge: Judge) -> str:
        self._learn(game := replace(judge.game, broken=repeats.broken_parts(judge)))
        if game.broken:
            raise Concern(f"our own tools break the game in {', '.join(game.broken)}.")
        return ""

    def run(self, name: str, test: _Test) -> Result:
        try:
            return Result(name, Grade.OK, test(self.judge))
        except Concern as concern:
            return Result(name, Grade.WARN, str(concern))
        except UserError as error:
            return Result(name, Grade.FAIL, str(error))
        except Stopped as stopped:
            return Result(name, Grade.FAIL, how_it_stopped(stopped))
        except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
            if self.judge.game.target.host:  # Its replies are our own.
                raise
            words = f"a reply lacks the shape that docs/protocol.md gives it ({error!r})."
            return Result(name, Grade.FAIL, words)

    def results(self) -> Iterator[Result]:
        for name, test in (("start", self._start), ("screen", basics.screen)):
            yield (result := self.run(name, test))
            if result.grade is Grade.FAIL:
                return
        self.reachable, game = True, self.judge.game
        working = set(game.capabilities)
        for name in () if game.target.host or game.real_time else sorted(game.capabilities):
            yield (result := self.run(f"op {name}", partial(capabilities.test, name)))
            if result.grade is Grade.FAIL:
                working.remove(name)
        self._learn(replace(game, capabilities=frozenset(working)))
        tests = (
            _REAL_TIME_TESTS if game.real_time else _HOSTED_TESTS if game.target.host else _TESTS
        )
        for name, each in {**tests, "controls": self._controls}.items():
            if (result := self.run(name, each)).words:
                yield result
