"""What a target file earns a game in a window, and what it takes to get past a menu."""

import subprocess
from pathlib import Path

import pytest

import doubletake
from doubletake import checks
from doubletake.model.case import REAL_TIME, make_case
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file
from doubletake.runs import opening
from doubletake.runs.batch import run_batch
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder, prepare
from support import sdl_flags

WITH_STATE = """
[keys]
hold = ["Left", "Right", "Up", "Down"]
new_game = ["N"]
save = ["F5"]
load = ["F9"]
[state]
fields = ["game"]
"""


@pytest.fixture(scope="module")
def arcade(tmp_path_factory):
    program = tmp_path_factory.mktemp("arcade") / "arcade"
    source = Path(__file__).with_name("arcade.c")
    subprocess.run(["cc", "-g", "-o", program, source, *sdl_flags()], check=True)

    def target(menu="none", fault="none", more=""):
        play = f'["{program}", "{menu}", "{{seed}}", "{fault}"]'
        (path := program.with_name(f"{menu}-{fault}.toml")).write_text(
            f'host = "sdl"\nplay = {play}\n{more}'
        )
        return path

    return target


def failures(path, check):
    with open_scratch() as scratch:
        game = prepare(target_file.load(path), BuildOrder(), scratch.root, scratch, lambda _: None)
        judge = Judge(game, scratch, checks.select(game, [check]).enabled)
        result = run_batch(judge, [make_case(game.target, 1, 0, REAL_TIME, 12)])
    assert result.cases[0].checks == (check,)
    return [symptom.failure.summary for symptom in result.symptoms]


@pytest.mark.parametrize(
    "check, fault", [("window", "wide"), ("save-load", "unsaved"), ("leftovers", "leftover")]
)
@pytest.mark.long
def test_state_and_keys_bring_a_check_back(arcade, check, fault):
    assert failures(arcade(more=WITH_STATE), check) == []
    assert failures(arcade(fault=fault, more=WITH_STATE), check) == ["the runs differ in game"]


def campaign(target, out, **options):
    return doubletake.run(1, target=target, out=out, turns=4, seed=1, jobs=1, **options)


@pytest.mark.parametrize("menu", ["G", "click"])
def test_the_bot_finds_its_way_through_a_menu(arcade, tmp_path, menu):
    assert campaign(arcade(menu), tmp_path, check="replay")["played"]["moved"] == 1


def test_a_menu_that_moves_and_answers_to_keys_is_no_pass(arcade, tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "MOST_TRIES", 1)
    with pytest.raises(doubletake.UserError, match="never got past its menus"):
        campaign(arcade("locked"), tmp_path, check="replay")


def opening_of(path):
    with open_scratch() as scratch:
        game = prepare(target_file.load(path), BuildOrder(), scratch.root, scratch, lambda _: None)
        with Judge(game, scratch).launcher() as launcher:
            return opening.find(launcher, game)


@pytest.mark.parametrize(
    "menu, keys",
    [("demo", '["Down"]'), ("story", '["Space", "Comma"]'), ("story", '["A", "D", "W", "S"]')],
)
def test_a_film_that_waiting_or_confirming_starts_is_no_play(arcade, monkeypatch, menu, keys):
    monkeypatch.setattr(opening, "MOST_TRIES", 2)
    assert opening_of(arcade(menu, more=f"[keys]\nhold = {keys}")) is None


def test_a_view_that_scrolls_is_play_even_if_a_named_key_might_confirm(arcade, monkeypatch):
    monkeypatch.setattr(opening, "MOST_TRIES", 2)
    assert opening_of(arcade(fault="scrolls", more='[keys]\nhold = ["Right", "Down", "Space"]'))


def test_pixels_that_differ_while_the_state_agrees_fail_the_run(arcade, tmp_path):
    target = arcade(fault="unset", more=WITH_STATE)
    found = campaign(target, tmp_path, check="heap", shrink_seconds=0)
    (row,) = found["failures"]
    assert (found["exit_code"], row["kind"], row["check"]) == (1, "visual", "heap")
