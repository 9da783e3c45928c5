"""A failure in a process that many cases share is blamed on the right case."""

import pytest

import support
from bench.planting import plant
from harness_support import campaign, query

FLAGS = "--cases 12 --steps 30 --bot classic --shrink-seconds 2"
STEP = "    guard_step(&session->sim, command);\n"


@pytest.fixture
def run_with(tmp_path):
    def run(statement, check="replay"):
        """Plants a C statement before each step of a live game. Gives its row, line and cases."""
        support.make("fuzz-build")
        target = plant([], tmp_path / "game")
        target.write_text(target.read_text() + "\n[limits]\nreply_seconds = 0.5\n")
        source = tmp_path / "game/game/store/session.c"
        before, after = source.read_text().split(STEP)
        source.write_text(f"{before}{statement}\n{STEP}{after}")
        summary = campaign(tmp_path / "out", target, f"{FLAGS} --check {check}", expect=1)
        (row,) = summary["failures"]
        failed = query(tmp_path / "out", "SELECT number FROM cases WHERE bugs > ''")
        line = before.count("\n") + 1
        return row, f"game/store/session.c:{line} session_command", [n for (n,) in failed]

    return run


@pytest.mark.long
def test_a_users_own_bot_gets_whole_screens_and_what_drawing_them_changes_recurs(tmp_path):
    support.make("fuzz-build")
    target = plant(["pulse-draws-rng"], tmp_path / "game")
    bot = support.ROOT / "tests/bench/harness/walker.py"
    target.write_text(f'bot = "{bot}:Walker"\n{target.read_text()}')
    flags = "--cases 3 --steps 30 --check replay --shrink-seconds 0 --jobs 1"
    (row,) = campaign(tmp_path / "out", target, flags, expect=1)["failures"]
    assert (row["count"], row["flaky"]) == (2, False)  # The third player takes no dose.


def test_a_crash(run_with):
    row, line, failed = run_with(
        "if (session->desc.seed == UINT64_MAX && session->step == 5) *(volatile int *)0 = 1;"
    )
    assert (row["kind"], row["summary"], failed) == ("crash", "killed by SIGSEGV", [1])
    assert (row["source"], row["keys"]) == (line, 6)


@pytest.mark.long
def test_a_crash_in_the_second_run_has_its_line_too(run_with):
    row, line, _ = run_with('if (getenv("MALLOC_PERTURB_")) *(volatile int *)0 = 1;', "heap")
    assert (row["kind"], row["check"], row["source"]) == ("crash", "heap", line)


@pytest.mark.long
def test_a_hang_and_its_loop_rather_than_the_call_it_was_caught_in(run_with):
    row, line, failed = run_with(
        "while (session->desc.seed == 0 && session->step == 1) { sim_t copy = {0}; "
        "sim_copy(&copy, &session->sim); sim_free(&copy); }"
    )
    assert (row["kind"], failed, row["source"]) == ("hang", [0], line)


@pytest.mark.long
def test_one_that_passes_alone_is_a_leftover_kept_with_its_history(run_with, tmp_path):
    row, _, _ = run_with(
        "static session_t *last; if (last && last != session && session->step == 2) "
        "session->sim.player.tolerance++; last = session;"
    )
    # A bug is filed only under a check that was asked for.
    assert (row["kind"], row["check"], row["flaky"]) == ("desync", "replay", False)
    assert row["fields"][0] == "player.tolerance"
    assert '"beside"' in (tmp_path / "out" / row["path"] / "failure.json").read_text()
