"""Finds the fields behind screens that differ, in a game whose state was found and not named.

All of its variables are dumped where the screens differ. Many of them rightly differ too, such as
counts of frames and handles of files. Those are learnt from *controls*: trials with the same
variation in which the screens agree. What is left becomes the [state] of this one failure, and the
rest of its diagnosis goes on as if the user had written that.
"""

import contextlib
import re
from dataclasses import replace
from typing import Sequence

from ..checks import CHECKS
from ..checks.selection import needs_found_state
from ..model.cause import FalseAlarm, Symptom
from ..model.difference import ABSENT, differences
from ..model.divergence import Divergence
from ..model.moment import Moment
from ..model.target import State
from ..model.trial import Trial
from ..runs import without_state
from ..runs.judge import Judge
from ..support.errors import UserError
from .confirm import trial_of
from .locate import Locator

# These are chosen by judgement.
NEAR = 1  # Members beyond the shortest path that differs.
MOST_ROOTS = 24  # Variables. Those that a difference has spread to in one step are far fewer.
TELLING_NAME = 8  # Letters. A shorter name, such as `x`, may be anything's.
MOST_ROUNDS = 4  # Ignoring a pointer gives other paths to what lies behind it.
BLANKS = "0", "0.0", "false", "null", "", ABSENT
ONLY_SCREENS = "its screens differed, as they may under this check, and no variable did but noise"


def _general(path: str) -> str:
    return re.sub(r"\[[^]]*\]", "[*]", path.removesuffix(".(order)"))


def _lies_in(path: str, whole: str) -> bool:
    return f"{path}.".startswith((f"{whole}.", f"{whole}["))


def _look(judge: Judge, trial: Trial, moment: Moment) -> Divergence:
    with judge.launcher() as launcher:
        return Locator(judge, launcher, trial).at(max(m for m in trial.moments() if m <= moment))


def paths_of(seen: Divergence) -> set[str]:
    """Noise alone may fill the list of `seen.fields`, so the dumps are compared in full."""
    a, b = seen.a.state, seen.b.state
    return {_general(own.path) for own in differences(a, b)} if a and b else set()


def differing(judge: Judge, trial: Trial, moment: Moment) -> Divergence:
    """Compares all of the game's variables at one moment."""
    assert judge.game.found
    reader = judge.reading(judge.game.found.everything)
    return _look(reader.drawing(trial.replayed), trial, moment)  # Screens align a playback.


def _needs_state(judge: Judge, trial: Trial) -> bool:
    """Whether its variation may rightly change a screen."""
    return any(needs_found_state(CHECKS[name], judge.game) for name in trial.checks)


def is_harmless(judge: Judge, trial: Trial) -> bool:
    """Whether both runs go the whole way, and their screens agree but for a passing message."""
    watcher = judge if trial.replayed else without_state.watching(judge)
    outcome = watcher.outcome(trial)
    if outcome.shortfall or outcome.a.over or trial.replayed:
        return not (outcome.shortfall or outcome.a.over or outcome.failure)
    steps = without_state.screens_differing(outcome)
    return len(trial.steps) not in steps if _needs_state(judge, trial) else not steps


def _roots(seen: Divergence, paths: set[str], depth: int) -> list[str]:
    """Returns the variables in which those paths lie, with no more than so many dots in them."""
    near = [path for path in paths if path.count(".") <= depth]
    roots = {**(seen.a.state or {}), **(seen.b.state or {})}
    return [root for root in roots if any(_lies_in(path, root) for path in near)][:MOST_ROOTS]


def state_of(judge: Judge, seen: Divergence, noise: set[str], controls: Sequence[Trial]) -> State:
    """Returns the variables that differ in more than noise. In it, the controls should pass.

    What lies far behind pointers is left out, since each run may reach it by another path.
    """
    assert judge.game.found
    home, clock, every = judge.game.found.home, judge.game.found.clock, paths_of(seen)
    if not (paths := every - noise):
        return State()
    depth = NEAR + min(path.count(".") for path in paths)
    is_at_home = home and any(_lies_in(path, home) for path in paths)
    fields = [home] if is_at_home else _roots(seen, paths, depth)
    for _ in range(MOST_ROUNDS):
        fields = [root for root in fields if any(_lies_in(path, root) for path in paths - noise)]
        inside = {path for path in every | noise if any(_lies_in(path, root) for root in fields)}
        far = set() if is_at_home else {path for path in inside if path.count(".") > depth}
        ignore = sorted(inside & noise - far) + ["*" + ".*" * (depth + 1)] * bool(far)
        state = State(tuple(fields), clock, tuple(ignore))
        reader, more = judge.reading(state).drawing(False), set[str]()
        for control in controls if fields else ():
            if (failure := reader.failure(control)) and failure.kind == "desync":
                with reader.launcher() as launcher:
                    more |= paths_of(Locator(reader, launcher, control).locate(failure.moment))
        if more <= noise:
            break
        noise = noise | more
    return state


def noise_in(judge: Judge, controls: Sequence[Trial]) -> set[str]:
    return {path for own in controls for path in paths_of(differing(judge, own, own.end))}


def _only_live(judge: Judge, trial: Trial, seen: Divergence) -> set[str]:
    """Returns the paths that a playback leaves blank or never changes, such as those for input.

    No control can show them, since one with input may hold the very mistake, unseen as yet.
    """
    if not trial.replayed:
        return set()
    early, late = differing(judge, trial.up_to(1), Moment(1)).b.state, seen.b.state
    if not (early and late and seen.a.state):
        return set()
    still = [root for root in late if early.get(root) == late[root] != seen.a.state.get(root)]
    used = {_general(own.path) for own in differences(seen.a.state, late) if own.b not in BLANKS}
    in_use = {path for path in used if not any(_lies_in(path, root) for root in still)}
    return paths_of(seen) - in_use


def _namesakes(paths: set[str], noise: set[str]) -> set[str]:
    """A visit stamp has the same name in every object, though a control meets only some of them."""
    names = {name for path in noise if len(name := path.rpartition(".")[2]) >= TELLING_NAME}
    return {path for path in paths if path.rpartition(".")[2] in names}


def _learn(judge: Judge, trial: Trial, moment: Moment) -> State:
    assert judge.game.found
    home, seen = judge.game.found.home, differing(judge, trial, moment)
    if not (paths := paths_of(seen)):
        return State()
    other_seed = replace(trial, seed=judge.game.target.fit_seed(trial.seed ^ 1))
    unvaried = trial.up_to(moment.steps).twice_a()  # It shows what differs in every process.
    controls = [own for own in (other_seed, unvaried) if is_harmless(judge, own)]
    noise = noise_in(judge, controls)
    if home and any(_lies_in(path, home) for path in paths - noise):
        return state_of(judge, seen, noise, controls)
    # These are too short to prove that a field never matters, so they come second.
    short = [without_state.left_alone(judge, trial)]
    short += [] if trial.replayed else [trial.up_to(moment.steps // 2)]
    short = [own for own in short if own.steps and is_harmless(judge, own)]
    noise |= noise_in(judge, short)
    for likely in (_namesakes(paths, noise), _only_live(judge, trial, seen)):
        if paths - noise - likely:
            noise |= likely
    return state_of(judge, seen, noise, controls + short)


def with_fields(judge: Judge, symptom: Symptom) -> tuple[Judge, Symptom] | FalseAlarm:
    """Returns the judge and the symptom with which to go on. They may be those that were given."""
    game, seen = judge.game, symptom.failure
    if not game.found or game.has_state:
        return judge, symptom
    trial, plain = trial_of(symptom), replace(symptom, trial=replace(symptom.trial, state=None))
    needs_state = _needs_state(judge, trial)
    if seen.kind == "desync":
        with contextlib.suppress(UserError):  # The reader may refuse a path that it has listed.
            state = _learn(judge, trial, seen.moment)
            failure = judge.reading(state).drawing(False).failure(trial) if state.fields else None
            if failure and failure.kind == "desync":
                whole = replace(symptom.trial, state=state)
                return judge.reading(state), replace(symptom, trial=whole, failure=failure)
        if needs_state and not seen.details:
            return FalseAlarm(ONLY_SCREENS)
    if needs_state and game.found.clock:  # Its runs must still be kept in step.
        return without_state.watching(judge), symptom
    return judge, plain
