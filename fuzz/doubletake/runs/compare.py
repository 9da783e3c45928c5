"""Compares two runs. This is the one place that decides whether they differ."""

import itertools
from typing import Iterator

from ..model.alignment import Alignment, Tolerance, FirstDifference, first_difference_in_pictures
from ..model.game import Game
from ..model.moment import Moment
from ..model.observation import Checkpoint, differing_sections, number_in
from ..model.outcome import VISUAL, Failure, Kind, Playback, Transcript
from ..model.step import presses
from ..model.target import KeyMap
from ..model.trial import Trial
from ..support.text import last_lines

SCREENS_DIFFER = "the screens differ, and the state that is read agrees"


def _outlives(other: Transcript, ended: Transcript) -> bool:
    last = ended.reached.steps
    return ended.ended and (other.answered > last or (other.answered == last and not other.over))


def of_runs(a: Transcript, b: Transcript) -> Failure | None:
    """Returns the first failure of run b, or the first moment at which it differs from run a."""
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
    if own or a.lost or b.lost:
        return own
    for ended, other in ((a, b), (b, a)):
        if _outlives(other, ended):
            summary = "the game ends in one run and goes on in the other"
            return Failure("desync", ended.reached, summary, turn=ended.turn_at(ended.reached))
    return None


def _moment_of_step(live: Transcript, step: int | None) -> Moment:
    """Returns the first moment at which the game's own count of steps had come that far."""
    if step is not None:
        for moment, checkpoint in sorted(live.checkpoints.items()):
            own = number_in(checkpoint, "step")
            if own is not None and own >= step:
                return moment
    return live.reached


def _paired_captures(a: Transcript, b: Transcript) -> Iterator[tuple[int, int]]:
    """Yields the captures of two live runs that should look the same, as pairs of indices."""
    before = -1, -1
    for moment in sorted(a.checkpoints.keys() & b.checkpoints.keys()):
        ours, theirs = (number_in(run.checkpoints[moment], "step") for run in (a, b))
        if ours is None or theirs is None:
            continue
        if ours - before[0] == theirs - before[1]:
            yield from zip(range(before[0] + 1, ours + 1), range(before[1] + 1, theirs + 1))
        elif not moment.late:  # A menu or a save may leave a message, until the next key.
            yield ours, theirs
        before = ours, theirs


def frame_differences(a: Transcript, b: Transcript) -> list[int]:
    """Returns the captures of run a that look different in run b."""
    pairs = _paired_captures(a, b)
    known = (pair for pair in pairs if pair[0] < len(a.captures) and pair[1] < len(b.captures))
    return [ours for ours, theirs in known if a.captures[ours].frame != b.captures[theirs].frame]


def of_frames(a: Transcript, b: Transcript) -> Failure | None:
    """Finds the first screens that differ, in two live runs whose states agree."""
    differing = frame_differences(a, b)
    return _at_capture(a, differing[0], VISUAL, SCREENS_DIFFER) if differing else None


def _at_capture(live: Transcript, index: int, kind: Kind, summary: str) -> Failure:
    turn = number_in(live.captures[index].checkpoint, "turn")
    return Failure(kind, _moment_of_step(live, index), summary, turn=turn)


def _tolerance(live: Transcript, game: Game) -> Tolerance:
    keys, by_frames = game.target.keys, game.facts.ticks_are_frames
    return Tolerance(
        cut_off=live.killed,
        new_games=live.resumed or bool(keys.restart) or not (by_frames and keys.hold),
        overlays=not keys.hold,
        quit_keys=0 if by_frames else len(keys.quit),
        any_globals="auto" in game.target.state.fields,
        away=frozenset(live.away),
    )


def align(live: Transcript, playback: Playback, game: Game) -> Alignment | None:
    """Returns None if the host saw nothing of one of the two."""
    if not (live.captures and playback.captures):
        return None
    return Alignment(live.captures, playback.captures, _tolerance(live, game))


def first_difference_in_frames(
    live: Transcript, playback: Playback, game: Game
) -> FirstDifference | None:
    """Finds where a window's playback first looks different, whatever the state says."""
    frames = (
        [capture.frame for capture in captures] for captures in (live.captures, playback.captures)
    )
    return first_difference_in_pictures(next(frames), next(frames), _tolerance(live, game))


def of_played_frames(live: Transcript, playback: Playback, game: Game) -> Failure | None:
    """Finds the first screens that differ, in a playback whose state agrees."""
    alignment = align(live, playback, game)
    if (
        alignment
        and alignment.is_whole
        and (difference := first_difference_in_frames(live, playback, game))
    ):
        if (
            difference.other < len(playback.captures) - 1
        ):  # A recording may end with the first game.
            return _at_capture(live, difference.index, VISUAL, SCREENS_DIFFER)
    return None


def _setbacks(live: Transcript, counter: str) -> list[Moment]:
    """Returns the moments at which a counter went down, as it does in a new game."""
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


def of_replay(live: Transcript, playback: Playback, trial: Trial, game: Game) -> Failure | None:
    """Returns a failure if the game's own recording does not bring back the live run."""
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
    if (alignment := align(live, playback, game)) and (difference := alignment.first_difference()):
        return _at_capture(live, difference.index, "desync", difference.words)
    if game.facts.playback_observed:
        return None
    if _ends_elsewhere(live.checkpoints.get(end), details.get("last")):
        if not _may_end_early(live, details["last"]["step"], trial, game.target.keys):
            summary = "the replay does not end where the live game ended"
            return Failure("desync", end, summary, turn=live.turn_at(end))
    return None
