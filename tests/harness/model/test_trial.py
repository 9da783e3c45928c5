"""Moments, and what happens to events as a trial is cut."""

from doubletake.model.moment import START, Moment
from doubletake.model.script import parse
from doubletake.model.trial import Setting, Trial

TRIAL = Trial(1, False, parse("Up Down Left Right"), b={"x": Setting(events={1: "a", 3: "b"})})


def test_a_late_moment_exists_only_after_an_event_and_at_the_end():
    assert [moment.to_json() for moment in TRIAL.moments()] == [0, 2, 3, 4, 6, 7, 8, 9]
    assert all(Moment.from_json(moment.to_json()) == moment for moment in TRIAL.moments())
    assert [m.earlier for m in (START, Moment(2), Moment(2, True))] == [
        START,
        Moment(1, True),
        Moment(2),
    ]


def test_events_stay_with_their_steps():
    assert TRIAL.spliced(1, 2).b["x"].events == {1: "a", 2: "b"}
    assert TRIAL.spliced(0, 2, parse("E")).b["x"].events == {1: "a", 2: "b"}
    assert TRIAL.up_to(1).b["x"].events == {1: "a"}
    assert TRIAL.up_to(0).checks == set()
