"""The canary and the controls, on games in memory."""

import pytest
from harness.pocket import judge_of
from harness.pocket_game import SCRIPTED, Pocket

from doubletake import UserError, checks
from doubletake.runs import canary


def test_a_seed_that_does_nothing_is_refused(tmp_path):
    class Seedless(Pocket):
        def __init__(self, seed, *rest):
            super().__init__(1, *rest)

    with pytest.raises(UserError, match="{seed} do nothing"):
        canary.prove(judge_of(Seedless, tmp_path))


def test_a_seed_that_shows_only_late_will_do(tmp_path):
    class Slow(Pocket):
        capabilities = Pocket.capabilities + SCRIPTED

        def checkpoint(self):
            return super().checkpoint() if self.state["turn"] > 100 else {"digest": "town"}

    assert not canary.prove(judge_of(Slow, tmp_path)).broken


@pytest.mark.parametrize(
    "variable, part",
    [("DOUBLETAKE_DATE", "environment:date"), ("DOUBLETAKE_SHUFFLE", "heap:addresses")],
)
def test_a_tool_that_breaks_the_game_is_skipped_with_the_reason(tmp_path, variable, part):
    class Allergic(Pocket):
        def after_turn(self, turn):
            assert variable not in self.environment, "allergic"

    game = canary.prove(judge_of(Allergic, tmp_path, "heap", "environment"))
    assert [*game.broken] == [part]
    assert "even if that changes nothing" in checks.select(game, None).skipped[part]


def test_a_game_that_moves_whatever_is_pressed_is_doubted(tmp_path):
    class Ticking(Pocket):
        def move(self, dx, dy):
            super().move(0, 0)

    assert canary.prove(judge_of(Ticking, tmp_path)).doubts == (canary.SAME_FOR_ANY_KEYS,)
    assert canary.prove(judge_of(Pocket, tmp_path)).doubts == ()
