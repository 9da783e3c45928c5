"""Takes away every check, side and option that a failure can do without.

Where several variations reach the same code, the trial ends up with the plainest of them, so that
one bug has one cause.
"""

from dataclasses import replace

from ..checks import CHECKS
from ..checks.cross_build import CrossBuild, in_build, other_builds
from ..checks.heap import Heap
from ..checks.leftovers import Leftovers
from ..checks.observer import Observer
from ..checks.save_load import FRESH, IN_PLACE, SaveLoad
from ..checks.timing import NO_FRAMES, Timing
from ..checks.window import Window
from ..compare import Failure
from ..lab import Lab
from ..trial import Setting, Trial
from . import memory


class _Narrowing:
    def __init__(self, lab: Lab, trial: Trial, failure: Failure) -> None:
        self.lab, self.trial, self.failure = lab, trial, failure

    def take(self, candidate: Trial, same_point: bool = False) -> bool:
        """Goes on from `candidate` if it fails too."""
        found = self.lab.judge(candidate) if candidate != self.trial else None
        if found and found.kind != self.failure.kind and self.failure.kind == "desync":
            # A later crash in the same script takes the checkpoints before it along.
            candidate = candidate.up_to(self.failure.point)
            found = self.lab.judge(candidate)
        if not found or found.kind != self.failure.kind:
            return False
        if same_point and found.point != self.failure.point:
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
        for side in "ab":
            for name in list(self.trial.side(side)):
                while name in self.trial.side(side) and any(
                    self.take(self.trial.with_setting(side, name, milder))
                    for milder in CHECKS[name].milder(self.trial.side(side)[name])
                ):
                    pass

    def prefer_earlier_game(self) -> None:
        """A game that was only played to leave something over may have stopped by itself."""
        setting = self.trial.side(self.failure.side).get(Leftovers.name, Setting())
        if self.failure.kind != "desync" and (earlier := Leftovers.earlier_game(setting)):
            seed, keys = earlier
            self.take(Trial(seed, self.trial.cheat, tuple(keys)))

    def prefer_leftovers(self) -> None:
        """What only a load in a new process loses lives in the process, and may outlive a game."""
        trial, lab = self.trial, self.lab
        if trial.checks != {SaveLoad.name} or SaveLoad.name not in trial.b:
            return
        saves = trial.b[SaveLoad.name].events
        if FRESH not in saves.values() or CHECKS[Leftovers.name].missing(lab.game):
            return
        in_place = Setting(events=dict.fromkeys(saves, IN_PLACE))
        if not lab.judge(trial.with_setting("b", SaveLoad.name, in_place)):
            played = Leftovers.after(trial.seed ^ 1, trial.keys[: max(saves)])  # Any other world.
            self.take(replace(trial, b={Leftovers.name: played}))

    def prefer_drawing(self) -> None:
        """To ask for a screen or a view is to have it drawn."""
        for side in "ab":
            variation = self.trial.side(side)
            ways = Observer.ways(variation.get(Observer.name, Setting()))
            if (
                ways
                and ways <= {"screen", "view"}
                and not CHECKS[Window.name].missing(self.lab.game)
            ):
                drawing = Setting({**variation.get(Window.name, Setting()).options, "draw": True})
                unwatched = self.trial.with_setting(side, Observer.name, Setting())
                if self.take(unwatched.with_setting(side, Window.name, drawing)):
                    self.drop_checks()

    def prefer_timing(self) -> None:
        """A live game runs frames and a replay none, which may be all that sets them apart."""
        trial, lab, still = self.trial, self.lab, {Timing.name: NO_FRAMES}
        if trial.replayed and not trial.checks and self.failure.kind == "desync":
            if lab.game.can("timing") and not lab.judge(replace(trial, a=still)):
                self.take(replace(trial, b=still, replayed=False))

    def prefer_first_build(self) -> None:
        """Builds that part from the main one at the same key do so for the same reason."""
        game, own = self.lab.game, self.trial.b.get(CrossBuild.name)
        names = other_builds(game)
        if self.trial.replayed and own and own.options["build"] in names:
            for name in names[: names.index(own.options["build"])]:
                candidate = self.trial.with_setting("b", CrossBuild.name, in_build(name))
                if game.target.builds[name].replay and self.take(candidate, same_point=True):
                    return


def narrow(lab: Lab, trial: Trial, failure: Failure) -> tuple[Trial, Failure]:
    if failure.side == "a":
        trial = replace(trial, b={}, replayed=False)
    narrowing = _Narrowing(lab, trial, failure)
    if memory.is_controlled(trial):  # Its sides must go on differing in memory alone.
        for name in sorted(trial.checks - {Heap.name}):
            narrowing.take(narrowing.trial.without(name))
    else:
        narrowing.drop_checks()
        narrowing.soften()
        narrowing.prefer_earlier_game()
        narrowing.prefer_leftovers()
        narrowing.prefer_drawing()
        narrowing.prefer_timing()
        narrowing.prefer_first_build()
    return narrowing.trial, narrowing.failure
