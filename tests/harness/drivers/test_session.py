"""A session shows the same game, whichever protocol it speaks."""

import pytest
from harness.pocket import judge_of
from harness.pocket_game import SCRIPTED, Pocket

from doubletake.drivers.connect import open_session
from doubletake.drivers.connection import Refused
from doubletake.drivers.setup import Setup
from doubletake.model.script import parse
from doubletake.model.step import LOOK, Pace, paced, press


class Scripted(Pocket):
    capabilities = Pocket.capabilities + SCRIPTED


def session_of(kind, folder):
    judge = judge_of(kind, folder)
    return open_session(judge.launch(judge.scratch, 1), Setup(judge.game, 7))


@pytest.mark.parametrize("kind", [Pocket, Scripted])
def test_steps_go_in_and_observations_come_out(tmp_path, kind):
    seen = session_of(kind, tmp_path).apply([*parse("Up Up"), LOOK, *parse("Left"), LOOK], radius=1)
    assert seen.view == "....@...."
    assert [(c["digest"]["x"], c["digest"]["y"]) for c in seen.checkpoints] == [
        ("4", "2"),
        ("3", "2"),
    ]


@pytest.mark.parametrize("kind", [Pocket, Scripted])
def test_it_goes_back_to_a_snapshot(tmp_path, kind):
    session = session_of(kind, tmp_path)
    session.snapshot(3)
    before = session.checkpoint()
    assert session.apply([*parse("Up"), LOOK]).checkpoints != [before]
    session.restore(3)
    assert session.checkpoint() == before


def test_one_request_steps_several_lanes(tmp_path):
    session = session_of(Scripted, tmp_path)
    session.beside(1).reset(7)
    first, second = session.apply_each([[LOOK], [*parse("Up"), LOOK]])
    assert (first.checkpoints[0]["turn"], second.checkpoints[0]["turn"]) == (0, 1)


@pytest.mark.parametrize("more", [("view",), SCRIPTED])
def test_a_view_of_the_wrong_size_is_the_games_mistake(tmp_path, more):
    class Cramped(Pocket):
        capabilities = Pocket.capabilities + more

        def view(self, radius):
            return {"view": "@"}

    with pytest.raises(Refused, match="radius 1 has 9 cells, not 1"):
        session_of(Cramped, tmp_path).apply(parse("Up"), radius=1)


def test_a_game_without_timing_gets_real_pauses_and_no_paces(tmp_path, monkeypatch):
    slept = []
    monkeypatch.setattr("time.sleep", slept.append)
    seen = session_of(Scripted, tmp_path).apply([paced(press("Up"), Pace(2, 30)), LOOK])
    assert slept == [0.06] and seen.checkpoints[0]["turn"] == 1
