"""A run that tested nothing has no verdict, and says what to change."""

import json
import sys

import pytest
from harness.pocket import REPLAY, install
from harness.pocket_game import Pocket, Refusal

from harness_support import campaign, fuzz

FLAGS = "--cases 2 --steps 12"


class StuckOnTitle(Pocket):
    hero = "?"


class Deaf(Pocket):
    def move(self, dx, dy):
        self.state["turn"] += 1


class Doomed(Pocket):
    def after_turn(self, turn):
        sys.exit(0)


class Unwritable(Pocket):
    def save(self, path):
        raise Refusal("no save folder")


class Gullible(Pocket):
    @classmethod
    def replay(cls, path):
        return 0


class Unrecorded(Pocket):
    def quit(self):
        sys.exit(0)


class Unquittable(Pocket):
    def quit(self):
        pass


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    "kind, flags, words",
    [
        (StuckOnTitle, "--check replay", "the 'start' keys"),
        (Deaf, "--check replay", "the keys changed nothing"),
        (Doomed, "--check observer", "over within 3 steps"),
        (Unwritable, "--check replay,save-load", "refused to save: no save folder"),
        (Gullible, "--check replay", "passes a recording that was tampered with"),
        (Unrecorded, "--check replay", "wrote no recording"),
        (Unquittable, "--check replay,observer", "did not quit"),
    ],
)
def test_it_exits_with_2(tmp_path, kind, flags, words):
    target = install(tmp_path, kind, REPLAY, "[limits]\nreply_seconds = 0.5")
    done = fuzz("run", "--target", target, *f"{FLAGS} {flags}".split(), cwd=tmp_path)
    assert done.returncode == 2 and words in done.output and "No bugs" not in done.output


@pytest.mark.long
def test_a_night_of_it_ends_early(tmp_path):
    target = install(tmp_path, StuckOnTitle)
    summary = campaign(tmp_path / "out", target, "--hours 8 --steps 1 --check replay", expect=2)
    assert (summary["cases"], summary["complete"], summary["played"]) == (64, False, {})


def test_a_pass_says_how_much_was_played_and_what_was_never_reached(tmp_path):
    done = fuzz("run", *FLAGS.split(), "--seed", 1, "--out", tmp_path)
    assert done.returncode == 0 and "Played: in 2 of 2 cases" in done.stdout
    (unreached,) = [line for line in done.stdout.splitlines() if line.startswith("Never reached")]
    assert "victory" in unreached
    assert all(
        unreached[15:] in (tmp_path / name).read_text() for name in ("index.html", "junit.xml")
    )


class OnlyParses(Pocket):
    @classmethod
    def replay(cls, path):
        with open(path) as file:
            return not json.load(file)


def test_a_replay_command_that_compares_nothing_is_doubted(tmp_path):
    done = fuzz(
        "run", "--target", install(tmp_path, OnlyParses, REPLAY), *FLAGS.split(), cwd=tmp_path
    )
    assert "Note: The 'replay' command passed a short recording whose numbers" in done.stdout
