"""Whether a hosted game runs threads of its own. remote/shim/sched/census.c tells."""

from ..model.trial import Trial
from ..trials.judge import Judge


def starts_threads(judge: Judge, trial: Trial) -> bool:
    """Whether either run of the trial does. Those of SDL itself and of drivers do not count."""
    with judge.launcher() as launcher:
        launcher.shared.append(folder := launcher.new_folder())
        launcher.shim_settings["DOUBLETAKE_CENSUS"] = str(mark := folder / "started")
        judge.perform(launcher, trial)
        return mark.exists()
