"""The bot and the shrinker in real time, with no process."""

import statistics
from dataclasses import replace
from random import Random

import pytest

from doubletake.bots.realtime import RealTime
from doubletake.diagnosis.shrink import Shrinker
from doubletake.model import script
from doubletake.model.game import Game
from doubletake.model.observation import Observation
from doubletake.model.outcome import Failure
from doubletake.model.screen import Screen
from doubletake.model.target import KeyMap, State, Target
from doubletake.model.ticks import spans
from doubletake.model.trial import Trial

STILL = Observation(screen=Screen(4, 2, "   %    "), size=(400, 200))


def game(players=1, **keys):
    return Game(
        Target(keys=KeyMap(**keys)), capabilities=frozenset(["script", "ticks"]), players=players
    )


def played(game, count=600):
    bot = RealTime(game, Random(1))
    return tuple(bot.choose(STILL) for _ in range(count))


def test_it_holds_and_combines_the_named_keys_as_people_do():
    held = spans(played(game(players=2, hold=("Left", "Space", "Up"), never=("Up",))))
    assert {span.control for span in held} == {"Left", "Space", "1:Left", "1:Space"}
    lengths = [span.stop - span.start for span in held]
    assert min(lengths) == 0 and 8 < statistics.median(lengths) < 25 and max(lengths) > 60
    assert any(a.start < b.start < a.stop for a in held for b in held)


def test_it_takes_a_still_picture_for_a_menu():
    steps = played(game())
    assert {"Enter", "MouseLeft", "Esc"} <= {span.control for span in spans(steps)}
    xs = [change.value for step in steps for change in step.changes if change.control == "MouseX"]
    assert max(xs) < 400 and statistics.mode(x // 100 for x in xs) in (0, 3)


def test_it_prefers_the_key_that_leads_to_new_places():
    bot, steps, x = RealTime(game(hold=tuple("ABCDEFGH")), Random(1)), [], 0
    for _ in range(3000):
        steps.append(step := bot.choose(Observation(checkpoints=[{"scene": x}])))
        x += ("H", 1, 0) in step.changes
    used = [span.control for span in spans(steps)]
    assert used.count("H") > 2 * len(used) / 8


def test_shrinking_drops_inputs_shortens_holds_and_removes_ticks():
    def fails(trial):
        held = spans(trial.steps)
        charged = [s for s in held if s.control == "Space" and s.stop - s.start >= 17]
        fired = any(s.control == "Up" and s.start >= c.start + 17 for s in held for c in charged)
        return Failure("desync", trial.end, "") if fired else None

    duelists = game(hold=("Left", "Right", "Up", "Space"))
    trial = Trial(1, False, played(duelists, 100))
    small, _ = Shrinker(trial, fails(trial), fails, duelists, 60).run()
    assert script.spell(small.steps) == "+Space *17 +Up *1"


def test_shrinking_keeps_a_combo_whole():
    def fails(trial):
        typed = "".join(span.control for span in spans(trial.steps) if len(span.control) == 1)
        return Failure("desync", trial.end, "") if "IDFA" in typed.replace("K", "") else None

    cheater = game(hold=("Left", "Up"), combos=(tuple("IDKFA"),))
    trial = Trial(1, False, played(cheater, 300))
    small, _ = Shrinker(trial, fails(trial), fails, cheater, 60).run()
    assert "".join(span.control for span in spans(small.steps)) == "IDKFA"


@pytest.mark.parametrize("ticking, taps", [(False, True), (True, False)])
def test_a_game_whose_state_waits_is_tapped_and_restarted(ticking, taps):
    keys = KeyMap(hold=tuple("ABCD"), restart=("N",))
    target = Target(host="sdl", keys=keys, state=State(("world",)))
    bot, steps, turn = RealTime(replace(game(), target=target), Random(1)), [], 0
    for n in range(300):
        steps.append(bot.choose(Observation(checkpoints=[{"digest": (turn, ticking and n)}])))
        pressed = {change.control for change in steps[-1].changes if change.value}
        turn = 0 if "N" in pressed else min(20, turn + bool(pressed))  # It is over at 20.
    late = spans(steps[100:])
    assert all(span.start == span.stop for span in late) == taps
    assert not taps or sum(span.control == "N" for span in late) > 4
