"""Diagnosis turns a failure that a case showed into a bug that a developer can mend.

Read `diagnose` in diagnose.py first. It lists the stages in order, and each has a module:

    noise.py       With no [state], find the fields behind the screens that differ.
    false_alarms.py, interference.py   Rule out that doubletake itself caused the failure.
    confirm.py     Rerun the failure alone, and measure how often it recurs.
    reduce.py      Take away every variation that it does not need.
    locate.py      Find the first field that differs. stack.py finds where a game stops.
    identify.py    Give it a signature, which is the same for every case of one bug.
    simplest.py    Prefer a source of chance or a simpler check, if that shows the same bug.
    shrink*.py     Cut its steps down, and search for a shorter way if many remain.
    evidence.py    Gather the states, draws and logs. spread.py and screenshots.py add more.
    blame/         Name the lines that may hold the mistake.

recheck.py reruns a bug that was filed earlier, for `repro`, `bisect` and `--known`.
"""
