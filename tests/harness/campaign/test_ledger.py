"""The ledger alone: made-up symptoms and answers in, resolutions out."""

import json
from dataclasses import replace
from random import Random

import pytest

from doubletake.campaign import bug_list
from doubletake.campaign.ledger import Goal, Ledger
from doubletake.model.bug import Bug, Explanation
from doubletake.model.cause import Cause, FalseAlarm, Guess, Symptom
from doubletake.model.frames import Frame
from doubletake.model.moment import Moment
from doubletake.model.outcome import Failure
from doubletake.model.script import parse
from doubletake.model.suspect import Suspect
from doubletake.model.trial import Trial
from doubletake.store import upgrade


def symptom(case, looks="crash", steps=9):
    return Symptom(
        case, Trial(case, False, parse("Up") * 20), Failure("crash", Moment(steps), looks)
    )


def cause(of, function, line=1, **more):
    return Cause(
        of.trial, of.failure, ("crash", function), True, frozenset([f"a.c:{line}"]), **more
    )


def explained(job):
    found = job.cause
    suspects = [Suspect("a.c", 1, frame.function, "calls") for frame in found.stack]
    rest = found.trial, found.trial, 20, "a", found.failure.moment, None, found.hits, found.tries
    return Explanation(Bug(job.name, [], "crash", [], "", "", *rest, None, suspects=suspects))


def work(ledger, truth, cases=10**6, rng=Random(0)):
    """Answers in any order, as workers do. Gives the resolutions, and the cases examined."""
    resolutions, asked, examined = [], [], []
    while not ledger.is_resolved(cases):
        asked += ledger.jobs()
        if asked:
            job = asked.pop(rng.randrange(len(asked)))
            examined += [] if job.cause else [job.symptom.case]
            ledger.answer(job, explained(job) if job.cause else truth(job.symptom))
        resolutions += ledger.resolve(cases)
    return resolutions, examined


def filled(symptoms, **options):
    ledger = Ledger(**options)
    for each in symptoms:
        ledger.add([each], 0.0)
    return ledger


def mixed_truth(of):
    return FalseAlarm("busy") if of.case % 7 == 3 else cause(of, f"f{of.case % 5}", of.case % 2)


MIXED = [symptom(n, "abc"[n % 3], 20 - n % 17) for n in range(120)]


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_answers_changes_nothing(seed):
    def outcome(rng):
        resolutions, _ = work(ledger := filled(MIXED), mixed_truth, rng=rng)
        return resolutions, ledger.to_json(120)

    assert outcome(Random(seed)) == outcome(Random(99))


def test_it_goes_on_from_its_json_as_if_it_had_never_stopped():
    whole, _ = work(unbroken := filled(MIXED), mixed_truth)
    before, _ = work(stopped := filled(MIXED), mixed_truth, cases=20)
    after, _ = work(resumed := Ledger(json.loads(json.dumps(stopped.to_json(120)))), mixed_truth)
    assert before + after == whole and resumed.to_json(120) == unbroken.to_json(120)


def test_unlike_symptoms_are_asked_about_at_once_and_like_ones_are_not():
    ledger = filled(symptom(n, "ab"[n % 2]) for n in range(50))
    assert [job.symptom.case for job in ledger.jobs()] == [0, 1, 2, 3]
    assert not list(ledger.jobs())


def test_a_symptom_that_led_to_a_new_bug_is_then_only_sampled():
    ledger = filled(map(symptom, range(300)))
    _, examined = work(ledger, lambda of: cause(of, "f"))
    assert sorted(examined) == [0, 1, 8, 32, 128, 256]
    assert [entry.count for entry in ledger.bugs.values()] == [300]


@pytest.mark.parametrize("strict, hidden, found", [(0, 31, 1), (0, 41, 0), (1, 41, 1)])
def test_one_that_led_to_a_known_bug_is_examined_more_and_the_rest_are_counted(
    strict, hidden, found
):
    known = cause(symptom(0), "old")
    ledger = filled(map(symptom, range(50)), known={known.id: known.identity}, strict=strict)
    work(ledger, lambda of: cause(of, "new" if of.case == hidden else "old"))
    assert len(ledger.bugs) == 1 + found
    assert bool(ledger.bugs[known.id].assumed) != bool(strict)


def test_a_kept_bug_keeps_its_id_when_its_signature_has_changed():
    ledger = filled([symptom(0)], known={"abcdef": cause(symptom(0), "f").identity})
    assert [resolution.bug for resolution in work(ledger, lambda of: cause(of, "f"))[0]] == [
        "abcdef"
    ]


def test_a_failure_seen_once_gives_way_to_one_that_recurs():
    def truth(of):
        once = replace(cause(of, "seen once", hits=0, tries=20), exact=False)
        return cause(of, "f", hits=5, tries=20) if of.case else once

    first, second = work(filled([symptom(0), symptom(1)]), truth)[0]
    assert first.bug == second.bug and second.explanation.bug.hits == 5


def test_it_keeps_the_soonest_other_cases_to_shrink_from():
    ledger = filled(symptom(n, steps=steps) for n, steps in enumerate([9, 12, 7, 2, 8, 5]))
    work(ledger, lambda of: cause(of, "f"))
    (entry,) = ledger.bugs.values()
    assert [start.case for start in entry.early_cases] == [3, 5, 2][: bug_list.EARLY_CASES]


def test_it_reads_the_ledger_of_the_first_release():
    start = {"case": 4, "point": 5, "kind": "crash", "trial": symptom(4).trial.to_json()}
    entry = dict(first_case=0, first_seconds=1, first_point=9, keys=9, count=2, starts=[start])
    name = cause(symptom(0), "f").id
    stored = {"bugs": {name: entry}, "leads": [dict(symptom="", checks=[], bug=name, seen=1)]}
    ledger = Ledger(upgrade.fact("ledger", stored, version=1))
    ledger.add([symptom(9)], 0.0)
    work(ledger, lambda of: cause(of, "f"))
    assert ledger.bugs[name].count == 3
    assert ledger.bugs[name].early_cases[0].failure.moment == Moment(2, late=True)


def desync(of, check, part, culprit):
    """Its search for suspects will find `culprit`, if that is not empty."""
    failure, stack = replace(of.failure, kind="desync"), [Frame(culprit)] * bool(culprit)
    return Cause(of.trial, failure, ("desync", check), False, frozenset([part]), stack=stack)


@pytest.mark.parametrize(
    "causes, rows",
    [
        ([("window", "map", "look"), ("timing", "rng", "look"), ("timing", "rng", "look")], [3]),
        ([("window", "map", "look"), ("timing", "rng", "pulse")], [1, 1]),
        ([("window", "map", ""), ("timing", "rng", "")], [1, 1]),
        ([("window", "map", "look"), ("window", "rng", "pulse")], [1, 1]),
        ([("window", "map", "look"), ("window", "rng", "look"), ("window", "rng", "")], [3]),
        ([("window", "game.gold", ""), ("window", "game.hp", "")], [1, 1]),
        ([("window", "game", ""), ("window", "game.hp", "")], [2]),
    ],
)
def test_one_culprit_is_one_row_and_two_are_two(causes, rows):
    ledger = filled([symptom(n, "abc"[n]) for n in range(len(causes))])
    resolutions, _ = work(ledger, lambda of: desync(of, *causes[of.case]))
    assert [entry.count for entry in ledger.bugs.values()] == rows
    assert sum(bool(resolution.explanation) for resolution in resolutions) == len(rows)


def test_an_id_follows_the_culprit_from_one_campaign_to_the_next():
    def id_for(*cause):
        (resolution,), _ = work(filled([symptom(0)]), lambda of: desync(of, *cause))
        return resolution.bug

    assert id_for("window", "map", "look") == id_for("timing", "rng", "look")
    assert id_for("window", "map", "look") != id_for("window", "map", "pulse")


@pytest.mark.parametrize("culprit, known", [("look", True), ("pulse", False)])
def test_a_kept_bug_is_known_by_its_culprit_under_any_check(culprit, known):
    kept = desync(symptom(0), "window", "map", "look")
    ledger = filled([symptom(0)], known={kept.id: replace(kept.identity, mistake="look")})
    (resolution,), _ = work(ledger, lambda of: desync(of, "timing", "rng", culprit))
    assert (resolution.bug == kept.id) == known and resolution.explanation.bug.id == resolution.bug


def drifting(case):
    own = symptom(case, f"differs in {'abcdefgh'[case]}")
    return replace(own, failure=replace(own.failure, kind="desync"))


def looks_and_truth(of):
    """Cases 3 and 6 have a second bug, and a guess at case 5 sees nothing."""
    truth = desync(of, "timing" if of.case in (3, 6) else "window", "map", "")
    return Guess(None if of.case == 5 else truth), truth


def guessing(ledger, rng):
    """Gives the bug of each case, and the cases that were examined in full."""
    resolutions, asked, examined = [], [], set()
    while ledger.backlog:
        asked += ledger.jobs()
        job = asked.pop(rng.randrange(len(asked)))
        looks, truth = looks_and_truth(job.symptom)
        if job.goal is Goal.GUESS:
            ledger.answer(job, looks)
        else:
            examined.add(job.symptom.case)
            ledger.answer(job, explained(job) if job.cause else truth)
        resolutions += ledger.resolve(8)
    return [resolution.bug for resolution in resolutions], examined


def test_a_desync_that_a_guess_knows_is_not_examined_again():
    ledger, bugs, examined = Ledger(), [], set()
    for case in range(8):
        ledger.add([drifting(case)], 0.0)
        more, full = guessing(ledger, Random(0))
        bugs, examined = bugs + more, examined | full
    assert examined == {0, 3, 5} and [bugs.count(bug) for bug in ledger.bugs] == [6, 2]
    for seed in range(20):
        assert guessing(filled(map(drifting, range(8))), Random(seed))[0] == bugs


def test_a_guess_never_vouches_for_a_known_bug():
    known = looks_and_truth(drifting(0))[1]
    ledger = filled(map(drifting, range(3)), known={known.id: known.identity})
    assert guessing(ledger, Random(0))[1] == {0, 1, 2}
