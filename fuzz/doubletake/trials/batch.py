"""Plays a batch of cases, and deals out the checks for their second runs."""

from collections import Counter
from dataclasses import replace
from random import Random
from typing import Iterator, Mapping, Sequence, TypeVar

from ..checks import CHECKS
from ..checks.subject import Subject
from ..model.batch import SCOUTED, BatchResult
from ..model.case import BATCH_SIZE, Case
from ..model.game import Game
from ..model.trial import Setting, Variation
from . import opening
from .first_run import FirstRuns
from .judge import Judge
from .record import Record
from .second_run import SecondRuns

GROUPS = 4  # A batch's second runs share this many processes, each with its own environment.
LOOK_EVERY = 8  # Steps between the checkpoints at which two live runs are compared.
TRAIL_EVERY = 64  # The same, when only the map of where the bot went needs them.
RECORDED_SHARE = 0.125  # Of groups, those whose second runs are recorded and replayed too.

T = TypeVar("T")


def _chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _mixable(judge: Judge) -> list[str]:
    return [name for name in judge.checks if CHECKS[name].mixes(judge.game)]


def _subjects(game: Game, records: Sequence[Record]) -> dict[int, Subject]:
    """By the case's number."""
    reached: Counter[tuple[int, int]] = Counter()
    subjects = {}
    for record in records:
        player = record.player
        for index, values in enumerate(zip(*(values for _, values in player.timeline))):
            reached.update((index, value) for value in set(values))
        looks = tuple(sorted({moment.steps for moment in record.first.checkpoints})) or (0,)
        number, pauses = player.case.number, tuple(player.pauses)
        subjects[number] = Subject(
            game, number, record.trial, looks, pauses, player.timeline, reached
        )
    return subjects


def _mix(names: list[str], subject: Subject, rng: Random, sure: bool) -> Variation:
    """Settings for some of the checks. The first case gets all, so that none goes unused."""
    chosen = [name for name in names if rng.random() < CHECKS[name].share or not subject.number]
    if names and sure and not chosen:
        chosen = [rng.choice(names)]
    chosen += [name for name in names if name not in chosen and CHECKS[name].is_due(subject)]
    return {name: CHECKS[name].vary(subject, rng) for name in chosen}


def _joined(shared: Variation, own: Variation) -> Variation:
    """One check may vary both a whole process and each game in it."""
    both = {
        name: Setting({**shared[name].options, **own[name].options}, own[name].events)
        for name in own
        if name in shared
    }
    return {**shared, **own, **both}


def _check_group(
    runs: SecondRuns, group: Sequence[Record], subjects: Mapping[int, Subject]
) -> None:
    judge, game, first = runs.judge, runs.judge.game, group[0].player.case
    serial = first.number
    if game.cases_at_once > 1:
        serial = first.number // BATCH_SIZE * GROUPS + first.number % GROUPS
    shared: dict[str, Setting] = {}
    for name in judge.checks:
        if setting := CHECKS[name].dealt(game, serial):
            if game.comparable and judge.can_play_b(replace(group[0].trial, b={name: setting})):
                shared[name] = setting
            else:
                runs.replay(group, {name: setting})
    rng = Random(f"{first.campaign_seed}/group/{serial}")
    record = rng.random() < RECORDED_SHARE and bool(runs.plain) and game.records
    per_process = [name for name in _mixable(judge) if CHECKS[name].per_process]
    own = [name for name in _mixable(judge) if name not in per_process]
    sure = not serial or not (own or shared)
    shared.update(_mix(per_process, subjects[first.number], rng, sure))
    mixes = []
    for member in group:
        case = member.player.case
        names = own
        if case.repeats and game.facts.unknown_controls:  # A repeated key may open a menu.
            names = [name for name in own if not CHECKS[name].takes_time]
        if mix := _joined(shared, _mix(names, subjects[case.number], case.rng("mix"), not shared)):
            mixes.append((member, mix))
    runs.play(mixes, record)


def _check_alone(runs: SecondRuns, record: Record, subject: Subject) -> None:
    judge = runs.judge
    for name in judge.checks:
        for trial in CHECKS[name].own_trials(subject, record.player.case):
            with judge.launcher() as launcher:
                runs.add(record, trial, outcome := judge.perform(launcher, trial), [name])
            if outcome.failure:
                break


def _check(runs: SecondRuns, records: Sequence[Record]) -> None:
    game = runs.judge.game
    if runs.plain and game.records:
        runs.replay(records, {})
    elif runs.plain:
        for chunk in _chunks(records, game.cases_at_once):
            runs.play([(record, {}) for record in chunk], record=False)
    if len(runs.plain) == len(runs.judge.checks):
        return
    subjects = _subjects(game, records)
    for remainder in range(GROUPS):
        alike = [record for record in records if record.player.case.number % GROUPS == remainder]
        for group in _chunks(alike, game.cases_at_once):
            _check_group(runs, group, subjects)
    for record in records:
        _check_alone(runs, record, subjects[record.player.case.number])


def _sum_up(records: Sequence[Record]) -> BatchResult:
    result = BatchResult()
    for record in records:
        result.cases.append(record.result())
        result.symptoms += record.symptoms
        result.tallies.update(record.tallies())
        result.tallies.update({(SCOUTED, name): n for name, n in record.scouted.items()})
        if found := record.player.bot.discoveries(record.trial.steps, record.player.timeline):
            result.discoveries.append(found)
    return result


def run_batch(judge: Judge, cases: Sequence[Case]) -> BatchResult:
    game = judge.game
    with judge.but(patience=1.0).launcher() as launcher:
        compared = _mixable(judge) or not game.records
        look_every = LOOK_EVERY if compared else TRAIL_EVERY
        # What a screen shows is often gone by the next step.
        fleeting = game.facts.unmodified or game.real_time
        first_runs = FirstRuns(launcher, game, 1 if fleeting else look_every, judge.tell)
        records = []
        for cheat in (True, False):  # A cheat holds for a whole process.
            for alike in _chunks([c for c in cases if c.cheat == cheat], game.cases_at_once):
                records += first_runs.play(alike)
        records.sort(key=lambda record: record.player.case.number)
        for record in records if opening.is_needed(game) else ():
            record.in_menus = not opening.leads_in(launcher, game, record.player.case)
        plain = [name for name in judge.checks if not CHECKS[name].varies]
        sound = [record for record in records if not (record.first.stop or record.first.refusal)]
        _check(SecondRuns(judge, launcher, plain), sound)
        return _sum_up(records)
