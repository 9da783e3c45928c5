"""Plays games, runs them again under a variation, and decides whether the two runs differ.

Before a campaign:

    prepare.py       Builds the game and asks it what it can do.
    opening.py       Finds the way through its menus.
    finding.py       With no [state], finds whether its variables can be read, and its clock.
    canary.py        Proves that each comparison can fail. calibration.py measures its behaviour.

For each batch of cases, in batch.py:

    exploring.py     The explorer searches ahead of a ported game's cases.
    first_run.py     A bot plays each case, through player.py. searching.py finds routes for it.
    second_run.py    Each case is replayed, and played again under a mix of checks.
    without_state.py Runs the checks that may change a screen, if the state was only found.
    record.py        Keeps what was checked and what failed. recordings.py tests passed playbacks.
    measuring.py     Some cases are played once more, to measure their coverage.

Under both of these, and under diagnosis:

    judge.py         Runs a trial, once or many times. Start reading here.
    run.py           One live run. where.py gives it a process or a lane, and ending.py ends it.
    following.py     Keeps one run to the other's clock.
    compare.py       Compares two runs.
    work.py          Counts runs, for budgets.
"""
