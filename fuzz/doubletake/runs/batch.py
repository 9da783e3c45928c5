"""Plays a batch of cases, and decides which checks vary each of their second runs.

Every case is replayed. It then gets one more live run, which mixes the settings of several checks,
because a run costs the same however much it varies. If it fails, diagnosis finds which were needed.
"""

from collections import Counter
from dataclasses import replace
from random import Random
from typing import Iterator, Mapping, Sequence, TypeVar

from ..bots.repertoire import barred
from ..checks import CHECKS, can_play_b
from ..checks.played_case import PlayedCase
from ..checks.selection import needs_found_state
from ..model.batch import SCOUTED, BatchResult
from ..model.case import BATCH_SIZE, Case
from ..model.game import Game
from ..model.step import Steps, keys_down
from ..model.trial import Setting, Variation
from . import measuring, opening, without_state
from .exploring import explore_ahead
from .first_run import FirstRuns
from .judge import Judge
from .record import Record
from .second_run import SecondRuns

# These are chosen by judgement, to trade processes and checkpoints against what they can show.
GROUPS = 4  # A batch's second runs share this many processes, each with its own environment.
LOOK_EVERY = 8  # Steps between the checkpoints at which two live runs are compared.
TRAIL_EVERY = 64  # The same, when only the map of where the bot went needs them.
RECORDED_SHARE = 0.125  # The fraction of groups whose second runs are recorded and replayed too.
QUIET_PERIOD = 3  # Cases. With no [state], one of so many gets the checks that press no keys.

T = TypeVar("T")


def _chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _shares(judge: Judge) -> dict[str, float]:
    """Returns the checks that take part in mixed runs, each with its share of them."""
    shares = {name: CHECKS[name].schedule(judge.game).share for name in judge.checks}
    return {name: share for name, share in shares.items() if share}


def _played_cases(game: Game, records: Sequence[Record]) -> dict[int, PlayedCase]:
    """Returns them by their numbers."""
    reached: Counter[tuple[int, int]] = Counter()
    cases = {}
    for record in records:
        player, case = record.player, record.player.case
        for index, values in enumerate(zip(*(values for _, values in player.timeline))):
            reached.update((index, value) for value in set(values))
        cases[case.number] = PlayedCase(
            game,
            case.number,
            record.trial,
            looks=tuple(sorted({moment.steps for moment in record.first.checkpoints})) or (0,),
            pauses=tuple(player.pauses),
            timeline=player.timeline,
            reached=reached,
            campaign_seed=case.campaign_seed,
            news=case.news,
        )
    return cases


def _mix(shares: Mapping[str, float], case: PlayedCase, rng: Random, needs_one: bool) -> Variation:
    """Returns settings for some of the checks. The first case gets all, so none goes unused."""
    chosen = [name for name, share in shares.items() if rng.random() < share or not case.number]
    if shares and needs_one and not chosen:
        chosen = [rng.choice([*shares])]
    for name in shares:
        if name not in chosen and CHECKS[name].seeks_rare_states and case.rare_states:
            chosen.append(name)
    return {name: CHECKS[name].vary(case, rng) for name in chosen}


def _joined(shared: Variation, own: Variation) -> Variation:
    """One check may vary both a whole process and each game in it."""
    both = {
        name: Setting({**shared[name].options, **own[name].options}, own[name].events)
        for name in own
        if name in shared
    }
    return {**shared, **own, **both}


def _rotate(runs: SecondRuns, group: Sequence[Record], serial: int) -> dict[str, Setting]:
    """Returns the settings whose turn it is. One that cannot be played live is replayed at once."""
    game, settings = runs.judge.game, {}
    for name in runs.judge.checks:
        rotation = CHECKS[name].schedule(game).rotation
        if rotation and (setting := rotation[serial % len(rotation)]):
            if game.comparable and can_play_b(game, replace(group[0].trial, b={name: setting})):
                settings[name] = setting
            else:
                runs.replay(group, {name: setting})
    return settings


def _loads_a_save(game: Game, steps: Steps) -> bool:
    """Only a route that a person has played can, since bots leave those keys alone."""
    keys = game.target.keys
    loading = {*keys.load} & {*barred(keys)}
    return any(not loading.isdisjoint(keys_down(step)) for step in steps) if loading else False


def _check_group(
    runs: SecondRuns, group: Sequence[Record], cases: Mapping[int, PlayedCase]
) -> None:
    """Gives the group one setting of each check that holds for a process, and each case its own."""
    game, first = runs.judge.game, group[0].player.case
    serial = first.number
    if game.lanes > 1:
        serial = first.number // BATCH_SIZE * GROUPS + first.number % GROUPS
    shared = _rotate(runs, group, serial)
    rng = Random(f"{first.campaign_seed}/group/{serial}")
    record = rng.random() < RECORDED_SHARE and bool(runs.plain) and game.records
    shares = _shares(runs.judge)
    per_process = {name: share for name, share in shares.items() if CHECKS[name].per_process}
    per_case = {name: share for name, share in shares.items() if name not in per_process}
    needs_one = not serial or not (per_case or shared)
    shared.update(_mix(per_process, cases[first.number], rng, needs_one))
    mixes = []
    for member in group:
        case, usable = cases[member.player.case.number], per_case
        # A repeated key may have opened a menu, in which a check's keys would do something else.
        # A route that loads a save would find that of a check, in only one of two runs.
        is_risky = member.player.case.repeats and game.facts.unknown_controls
        if is_risky or _loads_a_save(game, member.trial.steps):
            usable = {name: per_case[name] for name in per_case if not CHECKS[name].presses_keys}
        if mix := _joined(shared, _mix(usable, case, case.rng("mix"), needs_one=not shared)):
            mixes.append((member, mix))
    runs.play(mixes, record)


def _check_alone(runs: SecondRuns, record: Record, case: PlayedCase) -> None:
    for name in runs.judge.checks:
        for trial in CHECKS[name].trials(case):
            with runs.judge.launcher() as launcher:
                outcome = runs.judge.perform(launcher, trial)
                runs.add(record, trial, outcome, [name])
            if outcome.failure:
                break


def _check_by_found_state(runs: SecondRuns, record: Record, case: PlayedCase) -> None:
    """Only one check presses keys at a time, since a menu may pause the game and a save not."""
    game, rng = runs.judge.game, case.rng("found state")
    assert game.found
    case = replace(case, game=game.reading(game.found.everything))
    shares = {name: CHECKS[name].share for name in runs.judge.checks}
    pressing = [name for name in shares if CHECKS[name].presses_keys]
    quiet = {name: share for name, share in shares.items() if name not in pressing}
    if record.player.case.repeats or _loads_a_save(game, record.trial.steps):
        pressing = []
    mixes = [_mix(quiet, case, rng, needs_one=False)] if not case.number % QUIET_PERIOD else []
    if pressing:
        turn = [pressing[case.number % len(pressing)]] if case.number else pressing
        mixes += [{name: CHECKS[name].vary(case, rng)} for name in turn]
    for mix in filter(None, mixes):
        trial = replace(record.trial, b={**record.player.habits, **mix}, replayed=False)
        trial, outcome, doubt = without_state.perform(runs.judge, runs.launcher, trial)
        record.add(trial, outcome, [*mix], doubt=doubt)


def _check(runs: SecondRuns, records: Sequence[Record]) -> None:
    judge = runs.judge
    found = tuple(name for name in judge.checks if needs_found_state(CHECKS[name], judge.game))
    usual = tuple(name for name in judge.checks if name not in found)
    _check_as_usual(replace(runs, judge=replace(judge, checks=usual)), records)
    cases = _played_cases(judge.game, records) if found else {}
    for record in (own for own in records if found and not own.symptoms):
        by_found = replace(runs, judge=replace(judge, checks=found))
        _check_by_found_state(by_found, record, cases[record.player.case.number])


def _check_as_usual(runs: SecondRuns, records: Sequence[Record]) -> None:
    game = runs.judge.game
    if runs.plain and game.records:
        runs.replay(records, {})
    elif runs.plain:
        runs.play([(record, {}) for record in records], record=False)
    if len(runs.plain) == len(runs.judge.checks):
        return
    cases = _played_cases(game, records)
    for remainder in range(GROUPS):
        alike = [record for record in records if record.player.case.number % GROUPS == remainder]
        # A slow game's groups are the same, so that a busy machine makes the same trials.
        for group in _chunks(alike, game.lanes):
            _check_group(runs, group, cases)
    for record in records:
        _check_alone(runs, record, cases[record.player.case.number])


def _variations_to_measure(judge: Judge, records: Sequence[Record]) -> dict[int, Variation]:
    """Returns them by the case's number. A check of a whole process runs no code of its own."""
    names = [name for name in _shares(judge) if not CHECKS[name].per_process]
    names = [name for name in names if not needs_found_state(CHECKS[name], judge.game)]
    chosen = [own for own in records if not own.player.case.number % measuring.VARIED_PERIOD]
    return {
        number: {name: CHECKS[name].vary(case, case.rng("coverage")) for name in names}
        for number, case in _played_cases(judge.game, chosen).items()
    }


def _sum_up(judge: Judge, records: Sequence[Record]) -> BatchResult:
    sound = [record for record in records if not (record.symptoms or record.first.refusal)]
    extents = measuring.measure(judge, records, _variations_to_measure(judge, sound))
    result = BatchResult(extents=extents)
    for record in records:
        result.cases.append(record.result())
        result.symptoms += record.symptoms
        result.tallies.update(record.tallies())
        result.tallies.update({(SCOUTED, name): n for name, n in record.scouted.items()})
        if found := record.player.bot.discoveries(record.trial.steps, record.player.timeline):
            result.discoveries.append(found)
        if record.finds:
            result.finds.append(record.finds)
    return result


def run_batch(judge: Judge, cases: Sequence[Case]) -> BatchResult:
    game = judge.game
    with judge.with_usual_timeouts().launcher() as launcher:
        compared = _shares(judge) or not game.records
        look_every = LOOK_EVERY if compared else TRAIL_EVERY
        # What a screen shows is often gone by the next step.
        fleeting = game.facts.unmodified or game.real_time
        first_runs = FirstRuns(launcher, game, 1 if fleeting else look_every, judge.tell)
        cases, searched = explore_ahead(launcher, game, cases)
        records = []
        for cheat in (True, False):  # A cheat holds for a whole process.
            for alike in _chunks([c for c in cases if c.cheat == cheat], game.cases_at_once):
                records += first_runs.play(alike)
        records.sort(key=lambda record: record.player.case.number)
        if opening.is_needed(game):
            for record in records:
                case = record.player.case
                record.past_menus = record.past_menus or opening.leads_in(launcher, game, case)
        plain = [name for name in judge.checks if not CHECKS[name].varies]
        sound = [record for record in records if not (record.first.stop or record.first.refusal)]
        _check(SecondRuns(judge, launcher, plain), sound)
        result = _sum_up(judge, records)
        result.discoveries[:0] = searched
        return result
