"""A pocket game with marks, for the tests of the explorer's search and of shortcuts."""

from dataclasses import replace

from harness import pocket
from harness.pocket_game import SCRIPTED, Pocket

from doubletake.model.game import Mark

FLOORS = 60
MARKS = (Mark("floor", tuple(map(str, range(FLOORS))), True),)


class Tower(Pocket):
    """Each move is a stair, up or down by the gold. So no key can be cut from a way up."""

    capabilities = (*Pocket.capabilities, *SCRIPTED, "marks")
    keys = 0  # That all games have been given.

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.state["stairs"] = 0

    def after_turn(self, turn):
        Tower.keys += 1
        state = self.state
        state["stairs"] = max(0, state["stairs"] + (1 if state["gold"] % 16 < 9 else -1))

    @property
    def floor(self):
        return min(FLOORS - 1, self.state["stairs"] // 3)

    def marks(self):
        return {"marks": [self.floor]}


def judge_of(kind, folder, *checks):
    judge = pocket.judge_of(kind, folder, *checks)
    slots = 4 if "snapshot" in kind.capabilities else 0
    return replace(judge, game=replace(judge.game, marks=MARKS, snapshots=slots))
