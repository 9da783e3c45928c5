"""The canary proves, before any pass is trusted, that each comparison could have failed.

It plays a short game, and then changes the seed, the keys or the recording on purpose. If that goes
unnoticed, then so would a desync, and the campaign ends with no verdict.
"""

from dataclasses import replace

from ..checks import CHECKS
from ..drivers.launcher import Launcher
from ..model import batch
from ..model.case import REAL_TIME, SCOUT, USUAL_STEPS, Case
from ..model.game import Game
from ..model.keys import IDLE_KEY
from ..model.observation import digest_of
from ..model.step import Hold, Step, press, presses
from ..model.target import MAIN
from ..model.trial import Trial
from ..support.errors import UserError
from . import calibration, first_run, recordings
from .judge import Judge
from .record import Record

SEEDS = (1, 2, 0x5DEECE66D, 0x9E3779B97F4A7C15)  # They differ in low, middle and high bits.
STEPS = 24  # Of the short game. Chosen by judgement.
SAME_FOR_ANY_KEYS = (
    "A short game went the same way with other directions. Check the directions under [keys]."
)
PASSES_TAMPERING = (
    "The 'replay' command passed a short recording whose numbers were changed. Check that it "
    "compares the game with what was recorded."
)


def _seeds(game: Game) -> list[int]:
    return [*dict.fromkeys(map(game.target.fit_seed, SEEDS))]


def sample(judge: Judge, launcher: Launcher, steps: int = STEPS) -> Record | None:
    """Plays a short game that goes well. If none does, the campaign will report why."""
    if judge.game.real_time:
        bot = REAL_TIME
    else:
        bot = SCOUT if judge.game.facts.unknown_controls else "classic"
    for seed in _seeds(judge.game):
        (record,) = first_run.play(launcher, judge.game, [Case(0, 0, bot, seed, False, steps)], 1)
        if not (record.first.stop or record.first.refusal):
            return record
    return None


def _digests(judge: Judge, launcher: Launcher, trial: Trial, by_reset: bool) -> list[str] | None:
    """Returns what a comparison would see of the trial, or None if the game broke down."""
    started = replace(trial, seed=_seeds(judge.game)[0]) if by_reset else trial
    with judge.start(launcher, started, "b", {*trial.moments()}) as run:
        if by_reset:
            run.plan.prelude.append(lambda running: running.reset(trial.seed))
        run.advance(trial.end)
    if run.transcript.stop or run.transcript.refusal:
        return None
    return [
        digest_of(checkpoint) for checkpoint in run.transcript.checkpoints.values() if checkpoint
    ]


def _tells_seeds_apart(judge: Judge, launcher: Launcher, trial: Trial, by_reset: bool) -> bool:
    trials = (replace(trial, seed=seed) for seed in _seeds(judge.game))
    seen = (_digests(judge, launcher, trial, by_reset) for trial in trials)
    first = next(seen)
    return first is None or any(other != first for other in seen)


def idle(step: Step) -> Step:
    return step._replace(changes=()) if isinstance(step, Hold) else press(IDLE_KEY)


def _prove_keys_matter(judge: Judge, launcher: Launcher, short: Record) -> None:
    """An unmodified game need not use chance, but its screen must answer to more than the clock."""

    def matter(trial: Trial) -> bool:
        alone = replace(trial, steps=tuple(map(idle, trial.steps)))
        return _digests(judge, launcher, trial, False) != _digests(judge, launcher, alone, False)

    if not matter(short.trial):
        if (long := sample(judge, launcher, USUAL_STEPS)) and not long.symptoms:
            if not matter(long.trial):
                raise UserError(
                    f"no key changed what {judge.game.target.name} shows, so it was never played. "
                    "Give it the arguments that start a game, or 'start' keys in a target file."
                )


def prove_comparison(judge: Judge, launcher: Launcher, short: Record) -> None:
    game = judge.game
    if game.facts.unmodified or game.real_time or game.target.own_saves:
        return _prove_keys_matter(judge, launcher, short)
    for by_reset in (False, True) if game.can("reset") else (False,):
        if _tells_seeds_apart(judge, launcher, short.trial, by_reset):
            continue
        long = sample(judge, launcher, USUAL_STEPS)
        if not long or _tells_seeds_apart(judge, launcher, long.trial, by_reset):
            continue
        if not long.player.in_play:
            raise UserError(f"{batch.WITHOUT_PLAY[batch.IN_PLAY]}.")
        looks = "checkpoints" if game.can("checkpoint") else "screens"
        source = "the seed of 'reset'" if by_reset else "{seed}"
        raise UserError(
            f"the canary failed: games with different seeds gave the same {looks}, so the "
            f"target's {looks} or {source} do nothing, and no desync could be seen. Make "
            f"{source} reach the game's RNG, and the {looks} reflect its state."
        )


def doubt_keys(judge: Judge, launcher: Launcher, short: Record) -> str:
    """A clock or a counter moves the state too, whatever is pressed."""
    moves, steps = presses(judge.game.target.keys.moves), short.trial.steps
    next_of = dict(zip(moves, moves[1:] + moves[:1]))
    other = tuple(next_of.get(step, step) for step in steps)
    trials = (replace(short.trial, steps=own) for own in (steps, other))
    seen = (_digests(judge, launcher, trial, False) for trial in trials)
    return SAME_FOR_ANY_KEYS if other != steps and next(seen) == next(seen) else ""


def prove_replay_command(judge: Judge, launcher: Launcher, short: Record) -> str:
    """Raises UserError if it cannot fail. Returns a doubt, if it fails only on nonsense."""
    game, live = judge.game, short.first

    def rejects(forgery: bytes) -> bool:
        return recordings.is_rejected(judge, launcher, short, forgery)

    takes_file = any("{replay" in word for word in game.target.builds[MAIN].replay)
    if live.recording and not live.recording.exists() and takes_file:
        raise UserError(
            "the game wrote no recording, so nothing could be replayed. Pass it {replay} in "
            "'play', or if it insists on a name, give that as 'replay_name'."
        )
    if not live.recording or not live.recording.is_file():
        return ""
    tampered = list(recordings.with_other_numbers(live.recording.read_bytes()))
    if any(map(rejects, tampered)):
        return ""
    if rejects(b"This is no recording.\n"):
        return PASSES_TAMPERING if tampered and not game.facts.playback_observed else ""
    if game.facts.playback_observed:  # Each case's playback is tested: see recordings.py.
        return ""
    raise UserError(
        "the 'replay' command passes a recording that was tampered with, and a file of nonsense, "
        "so no desync could be seen. Make it exit with 1 when the game differs from its recording."
    )


def with_traits(judge: Judge) -> Judge:
    """For a command that compares runs, and does not need all of `prove`."""
    if not judge.game.facts.unmodified:
        return judge
    with judge.with_usual_timeouts().launcher() as launcher:
        if not (short := sample(judge, launcher)):
            return judge
        return replace(
            judge, game=replace(judge.game, traits=calibration.traits(judge, launcher, short))
        )


def prove(judge: Judge) -> Game:
    """Returns the game with all that was found out about it.

    It raises UserError if a pass would mean nothing.
    """
    game = judge.game
    with judge.with_usual_timeouts().launcher() as launcher:
        if not (short := sample(judge, launcher)):
            return game
        prove_comparison(judge, launcher, short)
        game = replace(game, traits=calibration.traits(judge, launcher, short))
        doubts = []
        if not (game.target.bot or game.facts.unknown_controls):
            doubts.append(doubt_keys(judge, launcher, short))
        plain = any(not CHECKS[name].varies for name in judge.checks)
        if game.records and (plain or game.rivals or game.previous):
            game = calibration.with_room_to_replay(game, launcher, short)
            doubts.append(prove_replay_command(replace(judge, game=game), launcher, short))
        return replace(
            game,
            broken=calibration.broken_parts(judge, short),
            doubts=tuple(filter(None, doubts)),
            turnless=calibration.turnless_keys(judge, launcher, short),
        )
