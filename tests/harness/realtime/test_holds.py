"""The bot and the shrinker in real time, with no process."""

import statistics
from random import Random

import pytest

from doubletake.bots.realtime import RealTime
from doubletake.diagnosis.shrink import Shrinker
from doubletake.model import script
from doubletake.drivers.facts import facts_of
from doubletake.model.case import REAL_TIME, make_case
from doubletake.model.game import Game
from doubletake.model.observation import Observation
from doubletake.model.outcome import Failure
from doubletake.model.screen import Screen
from doubletake.model.step import LOOK
from doubletake.model.target import KeyMap, State, Target
from doubletake.model.ticks import lengthened, spans
from doubletake.model.trial import Trial
from doubletake.runs.player import Player
from doubletake.runs.work import Budget, Work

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
    small, _ = Shrinker(trial, fails(trial), fails, duelists, Budget(Work(), 60)).run()
    assert script.spell(small.steps) == "+Space *17 +Up *1"


def test_shrinking_keeps_a_combo_whole():
    def fails(trial):
        typed = "".join(span.control for span in spans(trial.steps) if len(span.control) == 1)
        return Failure("desync", trial.end, "") if "IDFA" in typed.replace("K", "") else None

    cheater = game(hold=("Left", "Up"), combos=(tuple("IDKFA"),))
    trial = Trial(1, False, played(cheater, 300))
    small, _ = Shrinker(trial, fails(trial), fails, cheater, Budget(Work(), 60)).run()
    assert "".join(span.control for span in spans(small.steps)) == "IDKFA"


def late_spans(rules, number):
    """The last presses of a case. `rules` maps a state, a step and its index to the next state."""
    keys = KeyMap(hold=tuple("ABCD"), restart=("N",))
    target = Target(host="sdl", keys=keys, state=State(("world",)))
    capabilities = frozenset(["script", "ticks", "checkpoint", "pixels"])
    hosted = Game(target, capabilities=capabilities, facts=facts_of(target, capabilities))
    player, state = Player(hosted, make_case(target, 1, number, REAL_TIME, 400), 1), 0
    seen = Observation(" ")
    while not player.done:
        parts, seen = player.next_script(seen), Observation(" ")
        for part in parts:
            if part is LOOK:
                seen.checkpoints = [*seen.checkpoints, {"digest": state}]
            else:
                state = rules(state, part, len(player.steps))
        player.take(parts, seen)
    return spans(player.steps[200:])


@pytest.mark.parametrize("number", range(3))
def test_a_game_whose_state_waits_is_tapped_and_restarted(number):
    def in_turns(turn, step, _):
        pressed = {change.control for change in step.changes if change.value}
        return 0 if "N" in pressed else min(40, turn + bool(pressed))  # It is over at 40.

    late = late_spans(in_turns, number)
    assert all(span.start == span.stop for span in late)
    assert sum(span.control == "N" for span in late) > 2


def runs_after_an_intro(state, step, index):
    return state + (index > 40)


@pytest.mark.parametrize("rules", [runs_after_an_intro, lambda state, step, index: state])
def test_keys_are_held_again_if_the_state_runs_or_taps_do_nothing(rules):
    assert sum(span.start < span.stop for span in late_spans(rules, 0)) > 20


@pytest.mark.parametrize(
    "ticks, expected", [(0, "*3 +A *2"), (4, "*3 +A *2 -A *4"), (-1, "*3 +A *1"), (-3, "*2")]
)
def test_steps_are_lengthened_or_cut_by_ticks(ticks, expected):
    assert script.spell(lengthened(script.parse("*3 +A *2"), ticks)) == expected
