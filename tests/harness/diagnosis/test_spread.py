"""A difference that never reaches play is told from one that spreads."""

import pytest
from harness.pocket import diagnose, judge_of, play
from harness.pocket_game import Pocket

from doubletake.reports import facts


class Redraws(Pocket):
    """Help sets a flag that is in the checkpoint, and that the next move clears."""

    def press(self, code):
        super().press(code)
        self.state["redraw"] = int(code == "QuestionMark")


class ReadsItRarely(Pocket):
    def press(self, code):
        super().press(code)
        self.state["hp"] += self.state.get("redraw", 0) * (self.state["turn"] % 37 == 36)
        self.state["redraw"] = int(code == "QuestionMark")


class ShowsIt(Pocket):
    def press(self, code):
        super().press(code)
        self.state["hp"] += code == "QuestionMark"

    def screen(self):
        screen = super().screen()
        screen["cells"][-1] = str(self.state["hp"] % 7)
        return screen


class HasNoScreen(Redraws):
    capabilities = ("checkpoint", "dump", "view", "script")


@pytest.mark.parametrize(
    "kind, reaches_play, said",
    [
        (Redraws, False, "gameplay was not affected: for 300 steps more, only redraw differed"),
        (ReadsItRarely, True, "it shows in hp"),
        (ShowsIt, True, "it shows on screen"),
        (HasNoScreen, None, "the screens could not be compared"),
    ],
)
def test_the_diagnosis_says_which_it_is(tmp_path, kind, reaches_play, said):
    judge = judge_of(kind, tmp_path, "ui-keys")
    bug, *_ = diagnose(judge, play(judge, cases=1, turns=12))
    assert bug.spread.reaches_play is reaches_play
    assert said in dict(facts.spread(bug))["Spread"]
