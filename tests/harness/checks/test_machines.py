"""The checks that vary the machine. The shim's own part is tested in tests/remote/host/."""

import itertools
import random
from dataclasses import replace

import pytest
from harness.pocket import KEYS, diagnose, judge_of, play
from harness.pocket_game import Pocket

import support
from doubletake import checks
from doubletake.model.target import MAIN, Build
from doubletake.runs import canary
from harness_support import campaign, fuzz

SEEDED = {MAIN: Build(play=("none", "{seed}"))}
MACHINE = "timing", "order", "entropy", "threads", "heap", "float"


def reading(variable, by_chance=False):
    """A game whose fifth turn depends on one of the shim's settings; without that, on chance."""
    chance = random.Random(1)

    class Game(Pocket):
        capabilities = (*Pocket.capabilities, "timing")

        def after_turn(self, turn):
            own = self.environment.get(f"DOUBLETAKE_{variable}")
            if turn == 5:
                self.state["hp"] += int(own) if own else chance.randrange(2) * by_chance

    return Game


def rows(kind, folder, *names):
    judge = judge_of(kind, folder, "replay", *names, builds=SEEDED)
    return {(bug.check, bug.flaky) for bug in diagnose(judge, play(judge, cases=3, turns=12))}


@pytest.mark.parametrize(
    "variable, check",
    [
        ("TIES", "order"),
        ("LISTING", "order"),
        ("RAND", "entropy"),
        ("ROUNDING", "float"),
        ("CORES", "threads"),
        ("STACK", "heap"),
        ("READING", "timing"),
    ],
)
def test_a_fault_is_found_by_its_own_check_alone(tmp_path, variable, check):
    assert rows(reading(variable), tmp_path, *MACHINE) == {(check, False)}
    assert rows(reading(variable), tmp_path, *({*MACHINE} - {check})) == set()


@pytest.mark.parametrize(
    "variable, check",
    [("FIRST", "threads"), ("PID", "entropy"), ("STACK", "heap"), ("READING", "timing")],
)
def test_a_bug_that_comes_by_chance_is_named_and_made_to_recur(tmp_path, variable, check):
    assert rows(reading(variable, by_chance=True), tmp_path, *MACHINE) == {(check, False)}


def test_chance_of_another_kind_is_blamed_on_none_of_them(tmp_path):
    assert rows(reading("UNKNOWN", by_chance=True), tmp_path, *MACHINE) == {("replay", True)}


def test_a_game_that_is_compared_by_screens_gets_them_only_on_request(tmp_path):
    game = replace(judge_of(Pocket, tmp_path, builds=SEEDED).game, capabilities=frozenset())
    selection = checks.select(game, ["all"])
    assert not {"order", "entropy", "threads", "float"} & {*selection.enabled}
    assert not {"order", "rollback"} & checks.lacking(selection.skipped).keys()
    assert checks.select(game, ["order"]).enabled == ("order",)


def test_entropy_needs_a_game_that_is_told_its_seed(tmp_path):
    assert "{seed}" in checks.select(judge_of(Pocket, tmp_path).game, None).skipped["entropy"]


def test_a_campaign_from_before_a_check_goes_on_without_it(tmp_path):
    selection = checks.select(judge_of(Pocket, tmp_path).game, None, among={"replay", "window"})
    assert (selection.enabled, [*selection.skipped]) == (("replay",), ["window"])


class CountsFrames(Pocket):
    capabilities = (*Pocket.capabilities, "window")
    frames = drawing = 0

    def window(self, draw=False, **_):
        self.drawing = draw

    def press(self, code):
        self.frames += 1 + self.drawing
        super().press(code)

    def after_turn(self, turn):
        self.state["hp"] += self.frames // 8 % 2


def test_a_rule_that_counts_frames_is_one_bug_whatever_adds_them(tmp_path):
    assert rows(CountsFrames, tmp_path, "ui-keys") == {("ui-keys", False)}
    assert rows(CountsFrames, tmp_path, "ui-keys", "window") == {("window", False)}


class Lamp(Pocket):
    """T takes no turn, and only a turn empties the log."""

    logged = 0

    def press(self, code):
        self.logged = self.logged + 1 if code == "T" else 0
        assert self.logged < 300
        self.state["hp"] ^= code == "T"
        if code == "W":
            self.move(0, 0)
        super().press(code)


def test_a_key_that_takes_no_turn_is_pressed_hundreds_of_times(tmp_path):
    judge = judge_of(Lamp, tmp_path, "replay", keys=replace(KEYS, extra=("W", "X", "T")))
    judge = replace(judge, game=canary.prove(judge))
    assert judge.game.turnless == ("T",)
    symptoms = itertools.chain(*(play(judge, [n], None).symptoms for n in (12, 13, 29)))
    assert {(symptom.case % 16, symptom.failure.kind) for symptom in symptoms} == {(13, "crash")}


def mill(folder, kind, way):
    support.make("mill")
    text = (support.ROOT / f"fuzz/faults/mill/{kind}.toml").read_text()
    text = text.replace("MILL", str(support.BUILD / "tests/mill")).replace("WAY", way)
    (target := folder / "doubletake.toml").write_text(text)
    return target


@pytest.mark.parametrize(
    "kind, way, check",
    [
        ("ported", "unset-slot", "heap"),
        ("ported", "setting-at-home", "environment"),
        ("hosted", "unset-slot", "heap"),
        ("hosted", "qsort", "order"),
    ],
)
@pytest.mark.long
def test_a_real_game_has_its_fault_found_and_rerun(tmp_path, kind, way, check):
    flags = f"--cases 1 --steps 6 --bot blind --jobs 1 --shrink-seconds 0 --check replay,{check}"
    flags += " --blame-seconds 0"
    (row,) = campaign(tmp_path / "out", mill(tmp_path, kind, way), flags, expect=1)["failures"]
    assert (row["check"], row["flaky"]) == (check, False)
    assert fuzz("repro", tmp_path / "out", cwd=tmp_path).returncode == 1
