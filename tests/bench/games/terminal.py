"""What the benchmarks of terminal games share."""

from pathlib import Path
from typing import Iterable

from doubletake.model.game import Game
from doubletake.model.step import LOOK, Look, Script, Step, press
from doubletake.support.scratch import Scratch
from doubletake.targets import program

from ..common import prepared


def installed(name: str, scratch: Scratch) -> Game:
    return prepared(program.target_for([name], Path()), scratch)


def watched(keys: Iterable[str]) -> Script:
    """A script that presses the keys, with a checkpoint after each."""
    script: list[Step | Look] = []
    for key in keys:
        script += press(key), LOOK
    return script
