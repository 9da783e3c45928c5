"""Takes away every check, side and option that a failure can do without.

Where several variations reach the same code, the trial ends up with the plainest of them, so that
one bug has one cause. A trial that fails without a variation, but for another bug, proves nothing.
"""

from dataclasses import dataclass, replace

from .. import checks
from ..checks import CHECKS
from ..model.cause import Cause, are_unrelated, first_parts
from ..model.outcome import VISUAL, Failure
from ..model.trial import Setting, Trial
from ..trials.judge import Judge
from .identify import identify


@dataclass
class _Narrowing:
    judge: Judge
    trial: Trial
    failure: Failure
    by_chance: bool
    seen: Cause | None = None  # Where the failure is, once that had to be looked up.

    def is_another_bug(self, candidate: Trial, found: Failure) -> bool:
        """A failure at another step may be the same one delayed, so its place decides."""
        if found.moment.steps == self.failure.moment.steps or self.by_chance:
            return False
        if found.kind in ("hang", VISUAL):
            return False
        if found.kind == "desync" and self.judge.game.checkpoints_are_screens:
            return False
        self.seen = self.seen or identify(self.judge, self.trial, self.failure)
        other = identify(self.judge, candidate, found)
        if found.kind == "desync":
            return are_unrelated(first_parts(self.seen.divergence), first_parts(other.divergence))
        return not self.seen.identity.is_like(other.identity)

    def take(self, candidate: Trial) -> bool:
        """Goes on from `candidate` if it fails too."""
        found = self.judge.failure(candidate) if candidate != self.trial else None
        if found and found.kind != self.failure.kind and self.failure.kind == "desync":
            # A later crash in the same script takes the checkpoints before it along.
            candidate = candidate.up_to(self.failure.moment.steps)
            found = self.judge.failure(candidate)
        if not found or found.kind != self.failure.kind or self.is_another_bug(candidate, found):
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
            allowed = self.trial.checks.union(self.judge.checks)
            candidates = check.plainer(self.judge, self.trial, self.failure)
            if any(self.take(trial) for trial in candidates if trial.checks <= allowed):
                self.drop_checks()


def narrow(
    judge: Judge, trial: Trial, failure: Failure, by_chance: bool = False
) -> tuple[Trial, Failure]:
    """A failure that comes `by_chance` may show at any step, and in any field."""
    if failure.side == "a":
        trial = replace(trial, b={}, replayed=False)
    narrowing = _Narrowing(judge, trial, failure, by_chance)
    if owner := checks.owner(trial):  # Its sides must go on differing in that alone.
        for name in sorted(trial.checks - {owner.name}):
            narrowing.take(narrowing.trial.without(name))
    else:
        narrowing.drop_checks()
        narrowing.soften()
        narrowing.prefer_plainer()
    return narrowing.trial, narrowing.failure
