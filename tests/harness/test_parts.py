"""The harness's pure parts."""

from collections import Counter
from random import Random

import pytest

from doubletake import compare
from doubletake.bots.classic import Classic
from doubletake.compare import Failure
from doubletake.diagnosis.diff import differences
from doubletake.diagnosis.shrink import Shrinker
from doubletake.driving.process import abnormal_exit
from doubletake.driving.replays import Verdict
from doubletake.driving.run import Recording
from doubletake.game import Game
from doubletake.prepare import load_target
from doubletake.trial import Setting, Trial

COMEDOWN = load_target(None)


def choices(view):
    """How often the classic bot takes each key on seeing `view` while heading east, in percent."""
    counts = Counter()
    for seed in range(2000):
        bot = Classic(Game(COMEDOWN), Random(seed))
        assert bot.choose("####@.###") == "Right"
        counts[bot.choose(view.replace(" ", ""))] += 1
    return {key: count / 20 for key, count in counts.items()}


def test_classic_takes_food_then_a_dose_before_all_else():
    assert choices("i.. .@. .%.") == {"Down": 100}
    assert choices("I.. .@. ...") == {"NumPad7": 100}


def test_classic_keeps_an_open_direction_three_times_in_four():
    # Its other quarter is shared by both open directions.
    assert choices("### .@. ###") == pytest.approx({"Right": 87.5, "Left": 12.5}, abs=2.5)


def test_classic_turns_45_degrees_when_blocked_or_else_anywhere():
    assert choices("... .@# ...") == pytest.approx({"NumPad9": 50, "NumPad3": 50}, abs=4)
    assert choices("#.# .@# ###") == pytest.approx({"Up": 50, "Left": 50}, abs=4)


def test_one_missing_piece_is_one_difference():
    pieces = [{"id": n, "x": n} for n in range(6)]
    changed = [{"id": 4, "x": 13} if p["id"] == 4 else p for p in pieces[1:]]
    found = list(differences({"creatures": pieces}, {"creatures": changed}))
    assert [(d.path, d.b) for d in found] == [
        ("creatures[0]", "(absent)"),
        ("creatures[4].x", "13"),
    ]


def test_a_diff_tells_a_number_from_its_text_and_notices_order():
    assert [(d.a, d.b) for d in differences({"x": 1}, {"x": "1"})] == [("1", '"1"')]
    pieces = [{"id": 1}, {"id": 2}]
    assert [d.path for d in differences(pieces, pieces[::-1], "doses")] == ["doses.(order)"]


@pytest.mark.parametrize("seed", range(5))
def test_shrinking_keeps_only_the_keys_and_events_that_matter(seed):
    keys = Random(seed).choices(COMEDOWN.keys.moves, k=300)
    keys[40], keys[200] = "E", "D2"
    asides = Setting(events={n: "Esc Esc" for n in range(0, 300, 7)})
    judged = []

    def fails(trial):
        judged.append(trial.to_json())
        events = trial.b.get("ui-keys", Setting()).events
        if "E" in trial.keys and "D2" in trial.keys:
            if any(trial.keys.index("E") < n <= trial.keys.index("D2") for n in events):
                return Failure("desync", trial.last_point, "")

    trial = Trial(1, True, tuple(keys), b={"ui-keys": asides})
    shrunk, _ = Shrinker(trial, fails(trial), fails, COMEDOWN.keys, 60).run()
    assert shrunk == Trial(1, False, ("E", "D2"), b={"ui-keys": Setting(events={1: "Esc Esc"})})
    assert all(judged.count(candidate) == 1 for candidate in judged)
    assert Trial.from_json(shrunk.to_json()) == shrunk


def test_a_replay_must_end_where_the_live_game_ended():
    live = Recording({5: {"step": 2, "digest": "b"}}, reached=5)
    assert not compare.of_replay(live, Verdict("ok", {"last": {"step": 2, "digest": "b"}}))
    for last in ({"step": 1, "digest": "b"}, {"step": 2, "digest": "a"}):
        assert "does not end" in compare.of_replay(live, Verdict("ok", {"last": last})).summary


def test_live_runs_may_differ_in_their_step_alone_but_must_end_together():
    a = Recording({1: {"step": 0, "digest": {"rng": "1"}}, 9: {"digest": {"rng": "2"}}})
    assert not compare.of_runs(a, Recording({1: {"step": 4, "digest": {"rng": "1"}}}))
    assert compare.of_runs(a, Recording({9: {"digest": {"rng": "3"}}})).sections == ("rng",)
    assert "ends in one run" in compare.of_runs(a, Recording(reached=4, ended=True)).summary


@pytest.mark.parametrize(
    "status, log, kind, summary",
    [
        (-11, "", "crash", "killed by SIGSEGV"),
        (7, "", "crash", "exit status 7"),
        (-6, "invariant failed: one per cell: 3,4\n", "invariant", "one per cell: 3,4"),
        (1, "a.c:1:2: runtime error: overflow\n", "sanitizer", "overflow"),
        (
            86,
            "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\n",
            "sanitizer",
            "AddressSanitizer: heap-use-after-free",
        ),
    ],
)
def test_an_exit_is_classed_by_its_status_and_last_words(status, log, kind, summary):
    stop = abnormal_exit(status, log)
    assert (stop.kind, stop.summary) == (kind, summary)
