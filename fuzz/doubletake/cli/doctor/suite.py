"""Lists the doctor's tests in order, each with the games that it applies to, and runs them."""

import enum
from dataclasses import dataclass, replace
from functools import partial
from typing import Callable, Iterator

from ...diagnosis import proposal
from ...drivers import handshake
from ...drivers.connection import Stopped
from ...model.game import Game
from ...support.errors import UserError
from ...runs import canary, finding
from ...runs.judge import Judge
from . import basics, capabilities, repeats
from .common import Concern, how_it_stopped

_Test = Callable[[Judge], str]


def _moves_are_known(game: Game) -> bool:
    """Whether the target file says which keys move the player, one step at a time."""
    return not (game.real_time or game.facts.unknown_controls)


def _keys_are_explored(game: Game) -> bool:
    return game.facts.unknown_controls and not game.real_time


def _always(game: Game) -> bool:
    return True


_TESTS: tuple[tuple[str, _Test, Callable[[Game], bool]], ...] = (
    ("frames", basics.frames, lambda game: game.real_time),
    ("player", basics.one_player, _moves_are_known),
    ("moves", basics.moves, _moves_are_known),
    ("ui keys", basics.ui_keys, _moves_are_known),
    ("bad requests", basics.bad_requests, _moves_are_known),
    ("quit", basics.quits, _moves_are_known),
    ("edge seeds", basics.edge_seeds, _moves_are_known),
    ("snapshots", basics.snapshots, lambda game: _keys_are_explored(game) and game.can("snapshot")),
    ("keys", basics.keys, _keys_are_explored),
    ("state", repeats.state, lambda game: game.facts.unmodified and game.has_state),
    ("bot", basics.own_bot, lambda game: not game.real_time),
    ("same seed", repeats.same_seed, _always),
    ("canary", repeats.seeds_differ, _always),
    ("replay", repeats.replay, _always),
    ("sequences", repeats.sequences, lambda game: not _moves_are_known(game)),
)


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
        if game.facts.unmodified:
            self.judge = canary.with_traits(self.judge)
            return "it runs under the host, and waits for a key"
        if not game.capabilities:
            return "it speaks the plain protocol"
        return f"it speaks the extended protocol, and claims {len(game.capabilities)} capabilities"

    def _found_state(self, judge: Judge) -> str:
        self._learn(replace(judge.game, found=finding.find(judge)))
        lines = proposal.propose(self.judge).get("state") if self.judge.game.found else ()
        if not lines:
            return ""
        return "\n".join(
            [
                "its variables were found. To compare them all along, add:",
                *(f"| {line}" for line in ["[state]", *lines]),
            ]
        )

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
            if self.judge.game.facts.unmodified:  # Its replies are our own.
                raise
            words = f"a reply lacks the shape that docs/protocol.md gives it ({error!r})."
            return Result(name, Grade.FAIL, words)

    def results(self) -> Iterator[Result]:
        for name, test in (("start", self._start), ("screen", basics.screen)):
            yield (result := self.run(name, test))
            if result.grade is Grade.FAIL:
                return
        self.reachable = True
        if _moves_are_known(self.judge.game):  # The test of each capability makes some moves.
            yield from self._capabilities()
        own = ("state", self._found_state, _always), ("controls", self._controls, _always)
        for name, each, applies in (*_TESTS, *own):
            if applies(self.judge.game) and (result := self.run(name, each)).words:
                yield result

    def _capabilities(self) -> Iterator[Result]:
        """Tests each capability that the game claims, and takes away those that fail."""
        game, broken = self.judge.game, set()
        for name in sorted(game.capabilities):
            yield (result := self.run(f"op {name}", partial(capabilities.test, name)))
            if result.grade is Grade.FAIL:
                broken.add(name)
        self._learn(replace(game, capabilities=game.capabilities - broken))
