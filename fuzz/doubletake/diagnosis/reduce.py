"""Takes away every check, side and option that a failure can do without.

Where several variations reach the same code, the trial ends up with the simplest of them, so that
one bug has one cause. A trial that fails without a variation, but for another bug, proves nothing.
"""

from dataclasses import dataclass, replace

from ..checks import CHECKS, isolated_source
from ..checks.overlaps import REWRITES
from ..model.cause import Cause
from ..model.identity import Match, match
from ..model.outcome import VISUAL, Failure
from ..model.rate import Rate
from ..model.trial import Setting, Trial
from ..runs.judge import Judge
from .identify import identify


@dataclass
class _Reduction:
    judge: Judge
    trial: Trial
    failure: Failure
    by_chance: bool  # The failure may show at any step, and in any field.
    located: Cause | None = None  # Where the failure is, once that had to be looked up.

    def is_another_bug(self, candidate: Trial, found: Failure) -> bool:
        """A failure at another step may be the same one delayed, so its place decides."""
        if found.moment.steps == self.failure.moment.steps or self.by_chance:
            return False
        on_screen = found.kind == "desync" and self.judge.game.checkpoints_are_screens
        if on_screen or found.kind in ("hang", VISUAL):  # Their places tell too little.
            return False
        self.located = self.located or identify(self.judge, self.trial, self.failure)
        other = identify(self.judge, candidate, found)
        return match(self.located.identity, other.identity) is Match.NO

    def take(self, candidate: Trial) -> bool:
        """Goes on from `candidate`, if it shows the same failure."""
        found = self.judge.failure(candidate) if candidate != self.trial else None
        if found and found.kind != self.failure.kind and self.failure.kind == "desync":
            # A later crash in the same script loses the checkpoints that came before it.
            candidate = candidate.up_to(self.failure.moment.steps)
            found = self.judge.failure(candidate)
        if not found or found.kind != self.failure.kind or self.is_another_bug(candidate, found):
            return False
        self.trial, self.failure = candidate, found
        return True

    def drop_checks(self) -> None:
        dropped_one_side = False
        for name in reversed(CHECKS):
            if name not in self.trial.checks or self.take(self.trial.without(name)):
                continue
            for side in "ab":
                if name in self.trial.a and name in self.trial.b:
                    dropped_one_side |= self.take(self.trial.with_setting(side, name, Setting()))
        # Once only one side draws, for example, a menu that made it draw more is no longer needed.
        if dropped_one_side and len(self.trial.checks) > 1:
            self.drop_checks()

    def make_milder(self) -> None:
        for side, name, _ in list(self.trial.settings()):
            while name in self.trial.side(side):
                settings = CHECKS[name].milder(self.trial.side(side)[name])
                if not any(self.take(self.trial.with_setting(side, name, s)) for s in settings):
                    break

    def rewrite(self) -> None:
        for propose in REWRITES:
            allowed = self.trial.checks.union(self.judge.checks)
            candidates = propose(self.judge, self.trial, self.failure)
            if any(self.take(trial) for trial in candidates if trial.checks <= allowed):
                self.drop_checks()


def reduce(judge: Judge, confirmed: Rate) -> tuple[Trial, Failure]:
    trial, failure = confirmed.trial, confirmed.failure
    if failure.side == "a":
        trial = replace(trial, b={}, replayed=False)
    reduction = _Reduction(judge, trial, failure, confirmed.by_chance)
    if source := isolated_source(trial):  # Its settings must stay, or the failure turns flaky.
        for name in sorted(trial.checks - {source.check}):
            reduction.take(reduction.trial.without(name))
    else:
        reduction.drop_checks()
        reduction.make_milder()
        reduction.rewrite()
    return reduction.trial, reduction.failure
