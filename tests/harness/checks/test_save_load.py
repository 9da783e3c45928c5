"""Saves as other games than comedown keep them."""

import json
import os

import pytest
from harness.pocket import judge_of, play
from harness.pocket_game import Pocket, Refusal

from doubletake.model import batch
from doubletake.model.target import Saves


class Permadeath(Pocket):
    def load(self, path):
        super().load(path)
        os.remove(path)


class InFolder(Pocket):
    def save(self, path):
        os.makedirs(path, exist_ok=True)
        super().save(f"{path}/world")

    def load(self, path):
        super().load(f"{path}/world")


class LoadsOnlyAtItsStart(Pocket):
    def load(self, path):
        if self.state["turn"]:
            raise Refusal("quit to the menu first")
        super().load(path)


class SavesOnceATurn(Pocket):
    loaded_at = None

    def load(self, path):
        super().load(path)
        self.loaded_at = self.state["turn"]

    def save(self, path):
        if self.loaded_at == self.state["turn"]:
            raise Refusal("nothing has changed")
        super().save(path)


class CountsItsLoads(Pocket):
    loads = 0

    def save(self, path):
        with open(path, "w") as file:
            json.dump({**self.state, "loads": self.loads}, file, indent=1)

    def load(self, path):
        super().load(path)
        self.loads = self.state.pop("loads") + 1


def summaries(kind, folder, **target):
    result = play(judge_of(kind, folder, "save-load", **target), cases=16)
    assert all(case.checks == ("save-load",) for case in result.cases)
    return {symptom.failure.summary for symptom in result.symptoms}


@pytest.mark.parametrize("kind", [Permadeath, InFolder, LoadsOnlyAtItsStart, SavesOnceATurn])
def test_a_habit_is_no_bug_and_hides_none(tmp_path, kind):
    class Forgetful(kind):
        def load(self, path):
            super().load(path)
            self.state["hp"] = 1

    assert summaries(kind, tmp_path) == set()
    assert "the runs differ in hp" in summaries(Forgetful, tmp_path)


def test_what_a_load_rightly_changes_can_be_declared(tmp_path):
    assert "fingerprint" in summaries(CountsItsLoads, tmp_path).pop()
    assert not summaries(CountsItsLoads, tmp_path, saves=Saves(changes_on_load=r'"loads": \d+'))


def test_a_case_whose_saves_were_all_refused_does_not_count(tmp_path):
    class Unwritable(Pocket):
        def save(self, path):
            raise Refusal(f"cannot open {path}")

    result = play(judge_of(Unwritable, tmp_path, "save-load"))
    assert not any(case.checks for case in result.cases)
    assert (
        result.tallies[batch.SHORT, "save-load: the game refused to save: cannot open the save"]
        == 8
    )
