"""Holds two runs against each other: the one place that decides whether something failed."""

import itertools

from ..model.film import Alignment
from ..model.moment import Moment
from ..model.observation import Checkpoint, differing_sections, number_in
from ..model.outcome import VISUAL, Failure, Playback, Transcript
from ..model.step import presses
from ..model.target import KeyMap
from ..model.trial import Trial
from ..support.text import last_lines


def _outlives(other: Transcript, ended: Transcript) -> bool:
    last = ended.reached.steps
    return ended.ended and (other.answered > last or (other.answered == last and not other.over))


def of_runs(a: Transcript, b: Transcript) -> Failure | None:
    """The first failure of run b, or the first moment at which it differs from run a."""
    own = b.failure("b")
    for moment in sorted(a.checkpoints.keys() & b.checkpoints.keys()):
        if own and own.moment < moment:
            break
        if (checkpoint := a.checkpoints[moment]) == b.checkpoints[moment]:
            continue
        # Closing a menu may leave other words on the screen; the next key shows what counts.
        if moment.late and "screen" in (checkpoint or ()) and moment.earlier in b.checkpoints:
            continue
        if sections := differing_sections(checkpoint, b.checkpoints[moment]):
            summary = f"the runs differ in {', '.join(sections)}"
            details = own.details if own and own.kind == "desync" else ""
            return Failure("desync", moment, summary, "b", details, a.turn_at(moment))
    for ended, other in () if own else ((a, b), (b, a)):
        if _outlives(other, ended):
            summary = "the game ends in one run and goes on in the other"
            return Failure("desync", ended.reached, summary, turn=ended.turn_at(ended.reached))
    return own


def _moment_of_step(live: Transcript, step: int | None) -> Moment:
    for moment, checkpoint in sorted(live.checkpoints.items()) if step is not None else ():
        if (own := number_in(checkpoint, "step")) is not None and own >= (step or 0):
            return moment
    return live.reached


def of_frames(a: Transcript, b: Transcript) -> Failure | None:
    """For two live runs whose states agree: the first tick at which their pixels do not."""
    for tick, (ours, theirs) in enumerate(zip(a.film, b.film)):
        if ours.frame != theirs.frame:
            summary, turn = "the pixels differ, and the state agrees", ours.checkpoint.get("turn")
            return Failure(VISUAL, _moment_of_step(a, tick), summary, turn=turn)
    return None


def _setbacks(live: Transcript, counter: str) -> list[Moment]:
    counts = sorted((at, number_in(c, counter) or 0) for at, c in live.checkpoints.items())
    return [at for (_, before), (at, after) in itertools.pairwise(counts) if after < before]


def _may_end_early(live: Transcript, last_step: int, trial: Trial, keys: KeyMap) -> bool:
    """A recording may rightly end at a load or a new game, unless it went on past one."""
    if live.resumed or _setbacks(live, "step"):
        return True
    restarts = {*presses(keys.restart)} - {*presses(keys.moves + keys.extra)}
    new_games = [Moment(n) for n, step in enumerate(trial.steps, 1) if step in restarts]
    if not (new_games := new_games + _setbacks(live, "turn")):
        return False
    since = min(at for at in live.checkpoints if at >= min(*new_games, live.reached))
    return last_step <= (number_in(live.checkpoints[since], "step") or 0)


def _ends_elsewhere(final: Checkpoint, last: Checkpoint) -> bool:
    live_step, last_step = number_in(final, "step"), number_in(last, "step")
    # The replay may be longer: the keys that quit can be commands too.
    if live_step is None or last_step is None or last_step > live_step:
        return False
    common = final.keys() & last.keys()
    if common == {"step"}:
        return last_step < live_step
    return bool(differing_sections(*({name: c[name] for name in common} for c in (final, last))))


def of_replay(live: Transcript, playback: Playback, trial: Trial, keys: KeyMap) -> Failure | None:
    """Whether the game's own recording fails to bring back the live run."""
    end, details = live.reached, playback.details
    if playback.stop:
        return live.stopped_by(playback.stop, "b")
    if isinstance(mismatch := details.get("mismatch"), dict) and mismatch:
        sections = ", ".join(map(str, mismatch.get("sections") or ["its checkpoint"]))
        moment = _moment_of_step(live, number_in(mismatch, "step"))
        summary = f"the replay differs in {sections}"
        return Failure("desync", moment, summary, turn=number_in(mismatch, "turn"))
    if playback.status != "ok":
        summary = {"desync": "the replay command reports a desync"}.get(
            playback.status, f"the replay command finds the recording {playback.status}"
        )
        words = str(details.get("error") or last_lines(playback.log, 6))
        return Failure("desync", end, summary, details=words, turn=live.turn_at(end))
    if live.film and playback.film and (parting := Alignment(live.film, playback.film).parting()):
        turn = number_in(live.film[parting.tick].checkpoint, "turn")
        return Failure("desync", _moment_of_step(live, parting.tick), parting.words, turn=turn)
    if not live.film and _ends_elsewhere(live.checkpoints.get(end), details.get("last")):
        if not _may_end_early(live, details["last"]["step"], trial, keys):
            summary = "the replay does not end where the live game ended"
            return Failure("desync", end, summary, turn=live.turn_at(end))
    return None
