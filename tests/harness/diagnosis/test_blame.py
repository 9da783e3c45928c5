"""Each way of finding a suspect names the mistake, and none can cost the finding."""

import shutil
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest
from harness.checks.test_machines import mill
from harness.pocket import diagnose, judge_of, play
from harness.pocket_game import Pocket
from harness_support import campaign, duel, toy

import support
from doubletake.diagnosis import blame, probing
from doubletake.diagnosis.blame.prober import Prober
from doubletake.model.bug import Draw
from doubletake.model.frames import Frame
from doubletake.model.moment import Moment
from doubletake.model.step import presses
from doubletake.model.trial import Trial
from doubletake.reports import suspects
from doubletake.store import failure_folder
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder, prepare

BRIEF = "--cases 1 --steps 6 --bot blind --jobs 1 --shrink-seconds 0"


def bug_of(folder, target, flags, seconds=120):
    out = folder / "out"
    (row,) = campaign(out, target, f"{flags} --blame-seconds {seconds}", expect=1)["failures"]
    return failure_folder.read(out / row["path"])


def first(bug):
    """Its sort, its function, and the text of its line."""
    suspect = bug.suspects[0]
    return suspect.why, suspect.function, suspect.source[suspect.line - suspect.source_line].strip()


@pytest.mark.long
@pytest.mark.parametrize("kind", ["ported", pytest.param("hosted", marks=pytest.mark.long)])
def test_the_one_varied_call_that_matters_is_named(tmp_path, kind):
    bug = bug_of(tmp_path, mill(tmp_path, kind, "qsort_r"), f"{BRIEF} --check replay,order")
    assert first(bug) == ("reads", "sorted", "qsort_r(sacks, 7, sizeof *sacks, by_tens_r, NULL);")
    assert bug.suspects[1].function == "by_tens_r"
    assert "break the tie" in suspects.advice(bug)


@pytest.mark.long
def test_the_member_that_a_rollback_keeps_is_named(tmp_path):
    target = duel(tmp_path, "netcode/wins-not-restored") / "ported.toml"
    bug = bug_of(tmp_path, target, "--cases 8 --jobs 1 --shrink-seconds 0 --check rollback")
    why, function, line = first(bug)
    assert (why, function) == ("omits", "gunner_t.wins") and "wins" in line


@support.needs_fixed_addresses
def test_the_caller_is_named_and_the_rule_that_it_calls_is_a_symptom(tmp_path):
    target = duel(tmp_path, "sound-draws-rng") / "ported.toml"
    bug = bug_of(tmp_path, target, "--cases 1 --jobs 1 --shrink-seconds 1 --check replay")
    why, _, line = first(bug)
    assert why == "calls" and "rules_roll(&duel, 220)" in line
    assert [own.is_symptom for own in bug.suspects if own.function == "rules_roll"] == [True]


@pytest.mark.long
def test_the_input_that_a_recorder_loses_is_named(tmp_path):
    target = duel(tmp_path, "brief-tap") / "ported.toml"
    bug = bug_of(tmp_path, target, "--cases 1 --jobs 1 --check replay")
    assert bug.unrecorded == 1 and first(bug)[:2] == ("calls", "match_tick")


@pytest.mark.long
def test_the_line_that_spoils_a_saved_value_follows_its_member(tmp_path, planted):
    flags = "--cases 1 --steps 4 --jobs 1 --shrink-seconds 0 --check save-load"
    bug = bug_of(tmp_path, planted("rng-rounded"), flags)
    assert [suspect.function for suspect in bug.suspects][:2] == ["sim_t.rng", "write_value"]


@pytest.mark.long
def test_a_game_in_python_gets_its_own_frames(tmp_path):
    target = toy(tmp_path / "toy", "help-draws", "saves")
    bug = bug_of(tmp_path, target, "--cases 4 --steps 20 --jobs 1 --check ui-keys")
    assert first(bug) == ("calls", "misbehave", "game.draw_number()")


@pytest.mark.long
def test_a_stripped_game_is_told_what_would_earn_a_suspect(tmp_path):
    target, program = mill(tmp_path, "ported", "qsort"), support.BUILD / "tests/mill"
    subprocess.run(["strip", copy := shutil.copy(program, tmp_path)], check=True)
    target.write_text(target.read_text().replace(str(program), str(copy)))
    bug = bug_of(tmp_path, target, f"{BRIEF} --check replay,order")
    assert not bug.suspects and "-g" in bug.advice


BEACH = """
name = "beach"
host = "terminal"
play = ["{root}/beach"]

[keys]
extra = ["A", "B"]
ui = [["QuestionMark"]]
save = ["Shift+S"]
load = ["Shift+L"]

[state]
fields = ["beach", "helps_opened"]
clock = "beach.turn"
arrays = ["beach.crabs[living]"]
ignore = ["beach.foam", "helps_opened"]
"""


def beach_bug(folder, mistake, check):
    source = Path(__file__).with_name("beach.c")
    subprocess.run(["cc", "-g", f"-DMISTAKE={mistake}", source, "-o", folder / "beach"], check=True)
    (folder / "beach.toml").write_text(BEACH)
    flags = f"--cases 4 --steps 20 --jobs 1 --fail-fast --shrink-seconds 2 --check {check}"
    return bug_of(folder, folder / "beach.toml", flags)


@support.needs_fixed_addresses
def test_an_element_that_only_the_users_arrays_show_is_watched(tmp_path):
    bug = beach_bug(tmp_path, "HELP_MOVES_CRAB", "ui-keys")
    assert first(bug) == ("calls", "open_help", "nudge(&beach.crabs[2], 1);")
    assert "beach.crabs[2].x" in bug.suspects[0].evidence


@pytest.mark.long
@support.needs_fixed_addresses
def test_what_the_user_ignores_uses_up_no_runs(tmp_path):
    """The foam has more members than are ever repaired, and each looks likelier than the wind."""
    bug = beach_bug(tmp_path, "WIND_UNSAVED", "save-load")
    assert first(bug) == ("omits", "wind", "static int wind;")


@pytest.mark.long
def test_rules_that_read_an_ignored_variable_are_still_suspect(tmp_path):
    bug = beach_bug(tmp_path, "RULES_READ_HELP", "ui-keys")
    assert first(bug)[:2] == ("reads", "play_turn") and "helps_opened" in bug.suspects[0].evidence


def memory_after_a_step(target, places=()):
    with open_scratch() as scratch:
        game = prepare(target_file.load(target), BuildOrder(), scratch.root, scratch, print)
        prober = Prober(Judge(game, scratch), time.monotonic() + 60)
        with prober.run(Trial(1, False, presses(("Up",))), "a", places) as run:
            return run.memory_at(Moment(1))


def test_a_probe_takes_more_places_than_a_pipe_holds(tmp_path):
    places = [{"name": str(n), "source": "none.py", "line": n} for n in range(1, 5000)]
    assert memory_after_a_step(toy(tmp_path), places)


def test_memory_is_read_once_the_game_is_back_at_its_wait(tmp_path, monkeypatch):
    monkeypatch.setattr(probing, "REST_SECONDS", 30)
    paths = memory_after_a_step(toy(tmp_path, "lingers"))
    roots = {path.partition("::")[0].rpartition(".")[2] for path in paths if "::" in path}
    assert "recv_json" in roots and "send" not in roots


def test_a_mistake_in_a_probe_is_raised_with_its_traceback(tmp_path, monkeypatch):
    ask = probing.Probed.ask
    monkeypatch.setattr(probing.Probed, "ask", lambda *args, **_: ask(*args, misspelt=1))
    with pytest.raises(RuntimeError, match="(?s)Traceback.*misspelt"):
        memory_after_a_step(toy(tmp_path))


def test_a_game_that_fails_to_start_with_its_probe_is_started_again(tmp_path, monkeypatch):
    spawn, launches = probing.ProbingLauncher.spawn_in_debugger, []

    def fail_at_first(launcher, launch):
        launches.append(launch)
        if len(launches) == 1:
            launch = replace(launch, command=[launch.command[0], "-c", "exit(9)"])
        return spawn(launcher, launch)

    monkeypatch.setattr(probing.ProbingLauncher, "spawn_in_debugger", fail_at_first)
    assert memory_after_a_step(toy(tmp_path, "saves")) and len(launches) == 2


class Drifts(Pocket):
    def press(self, code):
        super().press(code)
        self.state["hp"] += code == "QuestionMark"


@pytest.fixture
def drifting(tmp_path):
    judge = judge_of(Drifts, tmp_path, "ui-keys")
    return judge, diagnose(judge, play(judge, cases=1, turns=12))[0]


def test_a_search_that_runs_out_of_time_keeps_the_bug(drifting):
    judge, bug = drifting
    after = blame.with_suspects(judge, bug, seconds=1e-9)
    assert "ran out of time" in after.advice and replace(after, advice=bug.advice) == bug


def test_our_own_exception_is_no_advice(drifting, monkeypatch):
    monkeypatch.setattr(blame.writes, "suspects", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        blame.with_suspects(*drifting, seconds=60)


def test_each_runs_first_differing_draw_is_a_symptom(drifting):
    judge, bug = drifting
    same, own, other = (Draw(name, "a.c", n, "7") for n, name in enumerate(("both", "a", "b"), 1))
    draws = {"draws_a": [same, own], "draws_b": [same, other], "first_draw": 1}
    found = blame.with_suspects(judge, replace(bug, site=Frame("b", "a.c", 3), **draws), 0).suspects
    assert [(suspect.function, suspect.is_symptom) for suspect in found] == [("b", 1), ("a", 1)]


@pytest.mark.parametrize("file, order", [("v.h", ["sweep", "get"]), ("v.c", ["get", "sweep"])])
def test_a_stale_pointer_is_blamed_on_its_holder_before_a_headers_helper(drifting, file, order):
    judge, bug = drifting
    stack = [Frame("get", file, 3), Frame("sweep", "s.c", 31), Frame("main", "m.c", 9)]
    log = "freed by thread T0 here:\n    #0 0x1 in grow v.c:8\n    #1 0x2 in sweep s.c:26\n"
    crash = replace(bug, kind="sanitizer", stack=stack, site=stack[0])
    assert [own.function for own in blame.with_suspects(judge, crash, 1, log).suspects] == [
        *order,
        "grow",
    ]


@pytest.mark.long
def test_what_upsets_a_rules_condition_comes_before_the_rule(tmp_path, planted):
    flags = "--seed 3 --cases 32 --jobs 1 --check timing --shrink-seconds 0"
    bug = bug_of(tmp_path, planted("key-cuts-blast"), flags)
    assert [suspect.function for suspect in bug.suspects][:2] == ["app_key", "sim_blast_rings"]


@pytest.mark.long
@pytest.mark.parametrize(
    "fault, wrong", [("frame-length", "fly"), ("sound-draws-rng", "next_beep")]
)
def test_a_hosted_game_is_watched_up_to_the_tick_at_which_it_parts(tmp_path, fault, wrong):
    target = duel(tmp_path, fault) / "doubletake.toml"
    bug = bug_of(tmp_path, target, "--cases 1 --jobs 1 --shrink-seconds 8 --check timing")
    assert first(bug)[1] == wrong and bug.culprit and bug.unrecorded is None
    assert not any("duel.tick" in suspect.evidence for suspect in bug.suspects)


@pytest.mark.long
def test_a_read_that_follows_the_write_is_no_suspect(tmp_path):
    target = duel(tmp_path, "interpolation-writes") / "ported.toml"
    bug = bug_of(tmp_path, target, "--cases 8 --jobs 1 --shrink-seconds 8 --check timing")
    assert first(bug)[1] == "draw_gunner"


@pytest.mark.long
def test_frames_alone_name_no_lost_key_and_ask_for_the_state(tmp_path):
    target = duel(tmp_path, "turn-unrecorded") / "doubletake.toml"
    target.write_text(target.read_text().partition("[state]")[0])
    bug = bug_of(tmp_path, target, "--cases 4 --jobs 1 --shrink-seconds 4 --check replay")
    assert bug.unrecorded is None and "[state]" in bug.advice
