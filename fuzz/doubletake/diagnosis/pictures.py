"""The former entry point of screenshots at ticks. Call `screenshots.with_screenshots` instead."""

from ..drivers.launcher import Launcher
from ..model.bug import Bug
from ..model.trial import Trial
from ..trials.judge import Judge
from .screenshots import with_screenshots


def with_pictures(judge: Judge, launcher: Launcher, bug: Bug, trial: Trial) -> Bug:
    return with_screenshots(judge, bug, trial)
