"""Finds the call by which chance gets into the game, such as one of `time`, `qsort` or `malloc`.

The shim hashes the place of each call that it can vary into a number, its site, and can be told to
vary only the sites below a limit. Bisecting that limit finds the one site that the failure needs,
in 16 trials. The shim then stops there under gdb. remote/shim/vary/sites.h has the other half.
"""

from dataclasses import replace

from ...drivers import native
from ...drivers.launcher import Launcher
from ...model.bug import Bug
from ...model.suspect import Suspect
from ...support.scratch import Scratch
from . import heap_misuse, quoting
from .prober import HEAP_CALLS, Prober, hits_of

SITE_COUNT = 1 << 16  # The shim's hash has 16 bits.
TIES = "This comparator returns 0 for two different items, so their order depends on the C library."


def _fails_below(prober: Prober, bug: Bug, limit: int) -> bool:
    """Says whether the bug shows if the shim varies only the sites below `limit`."""

    def launch(scratch: Scratch, timeout_scale: float) -> Launcher:
        launcher = prober.judge.launch(scratch, timeout_scale)
        launcher.shim_settings = {"DOUBLETAKE_SITES": str(limit)}
        return launcher

    prober.check_time()
    return bool(replace(prober.judge, launch=launch).failure(bug.trial))


def _needed_site(prober: Prober, bug: Bug) -> int | None:
    """Returns None if the bug does not come from a call that the shim varies."""
    passing, failing = 0, SITE_COUNT
    if _fails_below(prober, bug, passing) or not _fails_below(prober, bug, failing):
        return None
    while failing - passing > 1:
        middle = (passing + failing) // 2
        if _fails_below(prober, bug, middle):
            failing = middle
        else:
            passing = middle
    return passing


def suspects(prober: Prober, bug: Bug) -> list[Suspect]:
    if not (bug.trial.checks and native.shim()):
        return []
    site = _needed_site(prober, bug)
    if site is None:
        return []
    with prober.launcher() as launcher:
        launcher.shim_settings = {"DOUBLETAKE_SITES": str(site + 1), "DOUBLETAKE_TRAP": str(site)}
        prober.judge.perform(launcher, bug.trial)
        hits = hits_of(launcher)
    if not hits:
        return []
    hit = hits[-1]
    if hit.callee in HEAP_CALLS and (found := heap_misuse.suspects(prober, bug, hit)):
        return found
    call = hit.caller_of_wrappers
    evidence = f"The runs agree unless this call, which leads to {hit.callee}, is varied."
    found = [quoting.at(prober.target, call, "reads", evidence)]
    if hit.callee.startswith("qsort"):
        found += quoting.functions_passed_by(prober.target, call, TIES)
    return found
