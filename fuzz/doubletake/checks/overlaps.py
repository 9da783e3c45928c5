"""Where checks overlap, so that two of them can meet the same mistake.

Opening a menu draws frames, for example, so a bug in drawing shows under `ui-keys` as well as under
`window`. One bug must be one row, whichever check met it. No check knows of that. The functions
here propose simpler trials, and diagnosis takes one only if it shows the same bug.
"""

from dataclasses import replace
from typing import Callable, Iterator

from ..model.bug import Bug
from ..model.game import Game
from ..model.outcome import DIFFERENCES, Failure
from ..model.trial import Setting, Trial, Variation
from . import leftovers, observer, save_load
from .base import Judging
from .chance import isolated_source
from .cross_build import CrossBuild, in_build
from .registry import CHECKS
from .replay import Replay
from .timing import Timing
from .ui_keys import UiKeys
from .window import Window

MANY_FRAMES, NO_FRAMES = Setting({"pace": [7, 16]}), Setting({"pace": [0, 0]})

Rewrite = Callable[[Judging, Trial, Failure], Iterator[Trial]]


def _first_build(judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
    """Builds that diverge from the main one at the same moment do so for the same reason."""
    game, own = judge.game, trial.b.get(CrossBuild.name, Setting()).options.get("build")
    if trial.replayed and own in game.rivals:
        for name in game.rivals[: game.rivals.index(own)]:
            earlier = trial.with_setting("b", CrossBuild.name, in_build(name))
            found = judge.failure(earlier) if game.target.builds[name].replay else None
            if found and found.moment == failure.moment:
                yield earlier


def _earlier_game_alone(judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
    """A game that was only played to leave something behind may have crashed by itself."""
    setting = trial.side(failure.side).get(leftovers.Leftovers.name, Setting())
    if (earlier := leftovers.earlier_game(setting)) and failure.kind != "desync":
        seed, steps = earlier
        yield Trial(seed, trial.cheat, steps)


def _earlier_game_for_load(judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
    """What only a load in a new process loses lives in the process, and may outlive a game."""
    game, loading, name = judge.game, save_load.SaveLoad.name, leftovers.Leftovers.name
    saves = trial.b.get(loading, Setting()).events
    if trial.checks != {loading} or save_load.FRESH not in saves.values():
        return
    in_place = Setting(events=dict.fromkeys(saves, save_load.IN_PLACE))
    if game.can("reset") and not CHECKS[name].missing(game):
        if not judge.failure(trial.with_setting("b", loading, in_place)):
            other_seed = game.target.fit_seed(trial.seed ^ 1)
            yield replace(trial, b={name: leftovers.after(other_seed, trial.steps[: max(saves)])})


def _drawing_for_looking(judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
    """A game draws when it is asked for a screen or a view."""
    if CHECKS[Window.name].missing(judge.game):
        return
    for side, name, setting in trial.settings():
        if name == observer.Observer.name and observer.requests_of(setting) <= {"screen", "view"}:
            window = trial.side(side).get(Window.name, Setting())
            drawing = Setting({**window.options, "draw": True})
            yield trial.with_setting(side, name, Setting()).with_setting(side, Window.name, drawing)


def _frames_for_replay(judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
    """A live game runs frames and a replay runs none, which may be all that sets them apart."""
    game, still = judge.game, {Timing.name: NO_FRAMES}
    if failure.kind != "desync":
        return
    if game.real_time:  # Every tick has a frame there, so the replay is the simpler of the two.
        if Timing.name in trial.checks and game.records:
            yield trial.unvaried(replayed=True)
    elif trial.replayed and not trial.checks and game.can("timing"):
        if not judge.failure(replace(trial, a=still)):
            yield replace(trial, b=still, replayed=False)


# Each may lead on to the ones after it.
REWRITES: tuple[Rewrite, ...] = (
    _first_build,
    _earlier_game_alone,
    _earlier_game_for_load,
    _drawing_for_looking,
    _frames_for_replay,
)


def side_effects(game: Game) -> Variation:
    """Returns, for each thing that many checks do in passing, a setting that does only that.

    A menu, a load and an earlier game all run further frames, and may draw them.
    """
    found = {}
    if game.can("timing") and not game.real_time:
        found[Timing.name] = MANY_FRAMES
    if not game.facts.own_window:
        found[Window.name] = Setting({"draw": True})
    return found


def at_fault(trial: Trial) -> Trial:
    """Returns the trial without the checks that only set the scene for another's bug."""
    if Timing.name in trial.checks:  # Keys that need a certain pace come during an animation.
        trial = trial.without(UiKeys.name)
    source = isolated_source(trial)
    if source and source.check not in trial.b:  # Run b has a sanitizer in place of a sway.
        trial = trial.without(source.check)
    return trial


def filed_under(reduced: Trial, varied: bool) -> list[str]:
    """Returns the checks to name in a bug's row. `varied` is false if a plain run showed it."""
    guilty = at_fault(reduced).checks
    # A plain run has a person's cosmetic habits, which count only if an experiment proved them.
    is_proven = varied or isolated_source(reduced)
    needed = [
        name
        for name, check in CHECKS.items()
        if name in guilty and (is_proven or not check.cosmetic)
    ]
    differing = [name for name in needed if reduced.a.get(name) != reduced.b.get(name)]
    return differing or needed or [Replay.name]


def credited(bug: Bug) -> list[str]:
    """Returns the checks that have a part in a bug. None has, if a first run stops by itself."""
    named = {*bug.checks, *bug.trial.checks}
    stops_alone = bug.kind not in DIFFERENCES and bug.side == "a"
    return [
        name
        for name, check in CHECKS.items()
        if name in named and (check.varies or not stops_alone)
    ]
