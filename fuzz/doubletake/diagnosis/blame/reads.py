"""Bisects the calls that the shim varies, to the one that a failure needs: shim/vary/sites.h."""

from dataclasses import replace
from functools import partial

from ...drivers import native
from ...drivers.launcher import Launcher
from ...model.bug import Bug
from ...model.suspect import Suspect
from . import quoting
from .probe import Inquiry

SITE_COUNT = 1 << 16


def _narrowed(launcher: Launcher, **settings: int) -> Launcher:
    """Gives each of its processes the shim, with these settings."""
    variables = {f"DOUBLETAKE_{name.upper()}": str(value) for name, value in settings.items()}
    launcher.shim_settings = variables
    return launcher


def _fails_with(inquiry: Inquiry, bug: Bug, sites: int) -> bool:
    inquiry.check_time()
    usual = inquiry.judge.launch
    judge = replace(inquiry.judge, launch=lambda *args: _narrowed(usual(*args), sites=sites))
    return bool(judge.failure(bug.trial))


def suspects(inquiry: Inquiry, bug: Bug) -> list[Suspect]:
    fails = partial(_fails_with, inquiry, bug)
    if not (bug.trial.checks and native.shim()) or fails(0) or not fails(SITE_COUNT):
        return []
    passing, failing = 0, SITE_COUNT
    while failing - passing > 1:
        middle = (passing + failing) // 2
        passing, failing = (passing, middle) if fails(middle) else (middle, failing)
    with inquiry.probing() as launcher:
        inquiry.judge.perform(_narrowed(launcher, sites=failing, trap=passing), bug.trial)
        hits = launcher.hits()
    if not hits:
        return []
    hit, target = hits[-1], inquiry.judge.game.target
    calls = [call for call in hit.stack if not call.allocates] or hit.stack
    evidence = f"The runs agree unless this call, which leads to {hit.callee}, is varied."
    found = [quoting.at(target, calls[0], "reads", evidence)]
    if hit.callee.startswith("qsort"):
        found += quoting.passed_by(target, calls[0], "This comparison leaves the sort its ties.")
    return found
