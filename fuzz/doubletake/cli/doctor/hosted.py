"""The tests of an unmodified game, whose protocol is the host's and needs none."""

from collections import Counter
from dataclasses import replace

from ...bots.repertoire import FORMS
from ...checks import CHECKS
from ...checks.base import Check
from ...checks.subject import Subject
from ...drivers.connection import Refused
from ...model.batch import AT_A_QUESTION
from ...model.case import SCOUT, USUAL_KEYS, Case
from ...support.errors import UserError
from ...support.text import clip, plural
from ...trials import canary
from ...trials.judge import Judge
from ...trials.scouting import new_scout
from .common import Concern, started

SCOUTED_STEPS = 4000
KEYS_SHOWN = 16


def snapshots(judge: Judge) -> str:
    with started(judge) as session:
        try:
            session.snapshot(0)
        except Refused as refusal:
            raise Concern(f"{refusal.reason}. The bot does so, which is slower.") from None
        session.restore(0)
    return "the bot can go back to where it has been"


def keys(judge: Judge) -> str:
    with judge.launcher() as launcher:
        case = Case(0, 0, SCOUT, judge.game.target.fit_seed(1), False, USUAL_KEYS)
        with new_scout(launcher, judge.game, case) as scout:
            scout.explore(SCOUTED_STEPS, USUAL_KEYS)
    changes: Counter[str] = Counter()
    quits = set()
    for habits in scout.lore.values():
        for move, effect in habits.effects.items():
            changes[move] += effect.changes - effect.quits
            if effect.quits * 2 > effect.tries and move not in FORMS:
                quits.add(move)
    best = ", ".join(move for move, count in changes.most_common(KEYS_SHOWN) if count)
    words = f"{plural(len(scout.scenes), 'distinct screen')} in {plural(scout.taken, 'key')}."
    words += f"\nMost came from: {best}" * bool(best)
    words += f"\nIt ended after: {clip(', '.join(sorted(quits)), 200)}" * bool(quits)
    if judge.game.only_screens and not (scout.signs.are_enough or scout.stops):
        raise UserError(f"{AT_A_QUESTION}.\n{words}")
    if scout.stops:
        raise Concern(f"{words}\nIt crashed or hung too, which `run` will explain.")
    return words


def same_seed(judge: Judge) -> str:
    with judge.launcher() as launcher:
        short = canary.sample(judge, launcher, USUAL_KEYS)
    if not short or not judge.game.comparable:
        return ""
    if failure := judge.failure(replace(short.trial, b=short.trial.a, replayed=False)):
        raise UserError(
            f"two processes with one seed parted at key {failure.moment.steps}: {failure.summary}. "
            "`run` shows where; list what may rightly differ as 'masks' under [screen]."
        )
    return f"two processes gave the same screens for {plural(len(short.trial.steps), 'key')}"


def state(judge: Judge) -> str:
    if not judge.game.target.state.fields:
        return ""
    with judge.launcher() as launcher:
        if not (short := canary.sample(judge, launcher)):
            raise Concern("not tested, since no short game went well.")
    names = next(iter(short.first.checkpoints.values()))["digest"]
    lines = [f"{plural(len(names), 'variable')} read through debug info"]
    lines += [f"Not compared: {path}, as {why}" for path, why in short.first.left_out.items()]
    return "\n".join(lines)


def _try_out(judge: Judge, check: Check, subject: Subject) -> None:
    """A save may rightly fail at a prompt, so several moments are tried."""
    why = ""
    for trial in check.attempts(subject):
        if (outcome := judge.outcome(trial)).failure:
            raise Concern(f"under {check.name}, {outcome.failure.summary}. `run` will explain it.")
        if not (why := outcome.shortfall or outcome.undone.get(check.name, "")):
            return
    raise Concern(f"{check.name} was never completed: {why}.")


def sequences(judge: Judge) -> str:
    """Those under [keys] that open a menu, save, load or start a new game."""
    game = judge.game
    usable = [
        check
        for check in CHECKS.values()
        if check.takes_time and not (check.missing(game) or check.needs_word(game))
    ]
    if not usable:
        return ""
    with judge.launcher() as launcher:
        if not (short := canary.sample(judge, launcher)):
            raise Concern("not tested, since no short game went well.")
    subject = Subject(game, 0, short.trial, tuple(range(len(short.trial.steps) + 1)))
    for check in usable:
        _try_out(judge, check, subject)
    return f"a short game passed {', '.join(check.name for check in usable)}"
