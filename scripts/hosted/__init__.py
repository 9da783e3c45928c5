"""The sections of `make games`. Each works in a folder, and says whether its goals are met."""

from pathlib import Path
from typing import Iterable

from doubletake.model.game import Game
from doubletake.model.step import LOOK, Look, Script, Step, press
from doubletake.support.scratch import Scratch
from doubletake.targets import program
from doubletake.trials.prepare import Order, prepare


def installed(name: str, scratch: Scratch) -> Game:
    return prepare(
        program.target_for([name], Path()), Order(), scratch.root, scratch, lambda _: None
    )


def watched(keys: Iterable[str]) -> Script:
    """With a checkpoint after each."""
    script: list[Step | Look] = []
    for key in keys:
        script += press(key), LOOK
    return script
