"""Tests a built game against the protocol, and its target file against the game."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Callable, Iterator

from .. import probe
from ..driving.scratch import Scratch
from ..game import Game
from . import basics, capabilities, repeats
from .patient import Finding, Grade, Patient, attempt

__all__ = ["Examination", "Finding", "Grade"]

_Test = Callable[[Patient], str]

_BASICS: dict[str, _Test] = {
    "player": basics.one_player,
    "moves": basics.moves,
    "ui keys": basics.ui_keys,
    "bad requests": basics.bad_requests,
    "quit": basics.quits,
    "bot": basics.own_bot,
}
_REPEATS: dict[str, _Test] = {
    "same seed": repeats.same_seed,
    "canary": repeats.canary,
    "replay": repeats.replay,
}


@dataclass
class Examination:
    game: Game  # In the end, it has those of its capabilities that work.
    scratch: Scratch
    reachable: bool = False

    def _hello(self) -> str:
        self.game = game = probe.greet(self.game, self.scratch)
        if not game.capabilities:
            return "it speaks the plain protocol"
        return f"it speaks the extended protocol, and claims {len(game.capabilities)} capabilities"

    def _run(self, name: str, test: _Test) -> Finding:
        return attempt(name, partial(test, Patient(self.game, self.scratch)))

    def findings(self) -> Iterator[Finding]:
        for name, test in (("start", lambda _: self._hello()), ("screen", basics.screen)):
            yield (finding := self._run(name, test))
            if finding.grade is Grade.FAIL:
                return
        self.reachable = True
        broken = set()
        for name in sorted(self.game.capabilities):
            yield (finding := self._run(f"op {name}", partial(capabilities.test, name)))
            if finding.grade is Grade.FAIL:
                broken.add(name)
        self.game = replace(self.game, capabilities=self.game.capabilities - broken)
        for name, test in {**_BASICS, **_REPEATS}.items():
            if (finding := self._run(name, test)).words:
                yield finding
