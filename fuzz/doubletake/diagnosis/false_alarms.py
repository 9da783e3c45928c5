"""Recognises failures that are no fault of the game's. The campaign counts them, and goes on."""

from ..checks import CHECKS, address_seed, controls, with_zeroed_heap
from ..model.cause import Cause, FalseAlarm, Symptom
from ..model.outcome import DIFFERENCES, Failure
from ..model.rate import Until
from ..model.step import Steps
from ..model.trial import Trial
from ..runs.calibration import harm_words
from ..runs.judge import Judge
from .confirm import FLAKY_RUNS, STEADY_RUNS

STALL = "the game gave no reply in time, and then passed alone: a busy machine, or a rare hang"
SPARE_ROOM = (
    "an array in the heap differed only in elements that were never set. Under [state], say what "
    "counts it in 'arrays'"
)
UNSTEADY = (
    "its frames do not repeat, as when a thread draws or loads. Name its state under [state], or "
    "cover what moves with 'masks' under [screen]"
)


def _starts_threads(judge: Judge, trial: Trial) -> bool:
    """remote/shim/sched/census.c tells. The threads of toolkits and drivers do not count."""
    with judge.launcher() as launcher:
        folder = launcher.new_folder()
        launcher.shared.append(folder)
        launcher.shim_settings["DOUBLETAKE_CENSUS"] = str(folder / "started")
        judge.perform(launcher, trial)
        return (folder / "started").exists()


def of_unsteady_frames(judge: Judge, trial: Trial, seen: Failure) -> FalseAlarm | None:
    """The host fixes all that a game can read, except for the order in which its threads run.

    That may rightly move a picture by a frame. So if pictures are all that is compared, only what
    always recurs is held against a game that has threads.
    """
    if not (judge.game.judged_by_pixels and seen.kind == "desync"):
        return None
    if not _starts_threads(judge, trial):
        return None
    if not judge.failure(trial.twice_a()):
        if judge.recurs(trial, STEADY_RUNS, Until.PASS).always_at(seen.moment.steps):
            return None
    return FalseAlarm(UNSTEADY)


def of_single_sighting(trial: Trial, seen: Failure) -> FalseAlarm | Cause:
    """A timeout that never recurs may be the machine's doing. Any other failure really happened."""
    if seen.kind == "hang":
        return FalseAlarm(STALL)
    return Cause(trial, seen, (seen.kind, "seen once"), exact=False, hits=0, tries=FLAKY_RUNS)


def of_our_tools(judge: Judge, cause: Cause, steps: Steps) -> FalseAlarm | None:
    """A game may stop just the same when a check's tool is loaded and changes nothing."""
    failure = cause.failure
    if failure.kind in DIFFERENCES or cause.flaky:
        return address_seed.false_alarm(judge, cause, steps)
    for side, name, setting in cause.trial.settings():
        for part, control in controls(CHECKS[name], judge.game).items():
            if control.options.keys() & setting.options.keys():
                idle = cause.trial.with_setting(side, name, control)
                if judge.suited_to(failure.kind).failure(idle):
                    words = harm_words(failure.summary, failure.details)
                    return FalseAlarm(words, f"{name}:{part}")
    return None


def of_spare_room(judge: Judge, symptom: Symptom) -> FalseAlarm | None:
    """An array is read to the end of its block, though the game may not have set all of that.

    Such a difference is gone once fresh memory holds zeros, wherever that memory lies.
    """
    game, seen = judge.game, symptom.failure
    if seen.kind != "desync" or not game.target.state.fields or game.traits.has_spare_room:
        return None
    first_elements = judge.reading(game.target.state.with_first_elements())
    trial = symptom.trial.up_to(seen.moment.steps)
    zeroed = with_zeroed_heap(game, trial)
    if not zeroed or first_elements.failure(trial) or judge.failure(zeroed):
        return None
    if first_elements.failure(symptom.trial) or not judge.failure(trial):
        return None
    return FalseAlarm(SPARE_ROOM)
