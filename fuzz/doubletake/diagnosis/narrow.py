"""Takes away every check, side and option that a failure can do without.

Where several variations reach the same code, the trial ends up with the plainest of them, so that
one bug has one cause.
"""

from dataclasses import dataclass, replace

from .. import checks
from ..checks import CHECKS
from ..model.outcome import Failure
from ..model.trial import Setting, Trial
from ..trials.judge import Judge


@dataclass
class _Narrowing:
    judge: Judge
    trial: Trial
    failure: Failure

    def take(self, candidate: Trial) -> bool:
        """Goes on from `candidate` if it fails too."""
        found = self.judge.failure(candidate) if candidate != self.trial else None
        if found and found.kind != self.failure.kind and self.failure.kind == "desync":
            # A later crash in the same script takes the checkpoints before it along.
            candidate = candidate.up_to(self.failure.moment.steps)
            found = self.judge.failure(candidate)
        if not found or found.kind != self.failure.kind:
            return False
        self.trial, self.failure = candidate, found
        return True

    def drop_checks(self) -> None:
        one_side_dropped = False
        for name in reversed(CHECKS):
            if name in self.trial.checks and not self.take(self.trial.without(name)):
                for side in "ab":
                    if name in self.trial.a and name in self.trial.b:
                        one_side_dropped |= self.take(
                            self.trial.with_setting(side, name, Setting())
                        )
        # Once only one side draws, say, the menu that made the sides draw apart is not needed.
        if one_side_dropped and len(self.trial.checks) > 1:
            self.drop_checks()

    def soften(self) -> None:
        for side, name, _ in list(self.trial.settings()):
            while name in self.trial.side(side) and any(
                self.take(self.trial.with_setting(side, name, milder))
                for milder in CHECKS[name].milder(self.trial.side(side)[name])
            ):
                pass

    def prefer_plainer(self) -> None:
        for check in reversed(CHECKS.values()):
            if any(map(self.take, check.plainer(self.judge, self.trial, self.failure))):
                self.drop_checks()


def narrow(judge: Judge, trial: Trial, failure: Failure) -> tuple[Trial, Failure]:
    if failure.side == "a":
        trial = replace(trial, b={}, replayed=False)
    narrowing = _Narrowing(judge, trial, failure)
    if owner := checks.owner(trial):  # Its sides must go on differing in that alone.
        for name in sorted(trial.checks - {owner.name}):
            narrowing.take(narrowing.trial.without(name))
    else:
        narrowing.drop_checks()
        narrowing.soften()
        narrowing.prefer_plainer()
    return narrowing.trial, narrowing.failure
