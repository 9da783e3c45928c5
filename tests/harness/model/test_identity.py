"""The rule for whether two failures are the same bug."""

from dataclasses import replace

import pytest

from doubletake.model.identity import Identity, Match, match
from doubletake.model.moment import START
from doubletake.model.outcome import Failure

CRASH = Identity("move", "crash killed by SIGSEGV", True, ("a.c:12",), statement="p->x = 1;")
DESYNC = Identity("window", "desync", False, ("game.hp",), fields=("game.hp",), named=True)
GOLD = replace(DESYNC, places=("game.gold",), fields=("game.gold",))


def symptom(kind, summary):
    return Identity.of_symptom(Failure(kind, START, summary))


@pytest.mark.parametrize(
    "a, b, grade",
    [
        (CRASH, replace(CRASH, sort="sanitizer heap-use-after-free"), Match.SAME),
        (CRASH, replace(CRASH, places=("a.c:120",)), Match.NO),
        (CRASH, replace(CRASH, places=(), statement="p->y = 1;"), Match.NO),
        (CRASH, replace(CRASH, id="draw"), Match.NO),
        (CRASH, DESYNC, Match.NO),
        (replace(CRASH, flaky=True), replace(CRASH, id="draw", flaky=True), Match.NO),
        (symptom("crash", "exit 3: no map"), symptom("crash", "exit 4: no key"), Match.POSSIBLE),
        (symptom("crash", "killed by SIGSEGV"), symptom("crash", "killed by SIGFPE"), Match.NO),
        (DESYNC, replace(DESYNC, places=("game",)), Match.SAME),
        (DESYNC, GOLD, Match.NO),
        (DESYNC, replace(DESYNC, id="timing"), Match.SAME_FIELDS),
        (DESYNC, replace(DESYNC, id="timing", fields=("game.hp", "rng")), Match.POSSIBLE),
        (DESYNC, replace(GOLD, flaky=True), Match.SAME_CHANCE),
        (DESYNC, replace(GOLD, id="timing", flaky=True), Match.NO),
        (replace(DESYNC, flaky=True), replace(GOLD, id="timing", flaky=True), Match.SAME_CHANCE),
        (replace(DESYNC, mistake="look"), replace(GOLD, id="timing", mistake="look"), Match.SAME),
        (replace(DESYNC, suspect_line="a.c:1"), replace(GOLD, suspect_line="a.c:1"), Match.SAME),
        (
            replace(DESYNC, suspect_line="a.c:1", mistake="look"),
            replace(GOLD, suspect_line="a.c:1", mistake="pulse"),
            Match.NO,
        ),
    ],
)
def test_the_grade_follows_the_evidence_in_either_order(a, b, grade):
    assert match(a, b) is match(b, a) is grade
