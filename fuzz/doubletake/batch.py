"""Plays and checks one batch of cases. This is all that a worker does."""

import contextlib
import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Iterable, Iterator, Sequence, TypeVar

from . import compare, first_run
from .cases import BATCH_SIZE, Case
from .checks import CHECKS, REPLAY, plan_side
from .checks.base import Subject
from .checks.cross_build import IN_PREVIOUS, UPGRADED, CrossBuild, in_build
from .checks.heap import Heap
from .checks.observer import Observer
from .checks.save_load import FRESH, SaveLoad
from .compare import Failure
from .driving import replays
from .driving.cores import on_one_core
from .driving.launcher import Launcher
from .driving.link import Link, Stopped
from .driving.run import Recording, Run
from .driving.scratch import Scratch
from .first_run import Player
from .game import Game
from .lab import CONFIRMING_PATIENCE, Lab
from .target import MAIN
from .trial import Setting, Trial, Variation

GROUPS = 4  # A batch's second runs share this many processes, each with its own environment.
LOOK_EVERY = 8  # Keys between the checkpoints at which two live runs are compared.
TRAIL_EVERY = 64  # The same, when only the map of where the bot went needs them.
TRAIL_CELL = 8
SECOND_RECORDING_SHARE = 0.125  # Of groups whose second runs are recorded and replayed too.

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    """What all batches of a campaign have in common."""

    game: Game
    checks: tuple[str, ...]
    builds: tuple[str, ...] = ()  # Those that cross-build deals out.


@dataclass(frozen=True)
class Suspect:
    """A failure that has not been confirmed yet."""

    case: int
    trial: Trial
    failure: Failure
    blameable: tuple[str, ...]  # The checks that this run was there for.
    neighbours: tuple[tuple[int, tuple[str, ...]], ...] = ()  # Other games in its process.


@dataclass(frozen=True)
class Played:
    number: int
    bot: str
    seed: int
    cheat: bool
    turns: int
    keys_hash: str
    checks: tuple[str, ...]


@dataclass
class Result:
    cases: list[Played] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    tallies: Counter[tuple[str, str]] = field(default_factory=Counter)  # By kind and name.
    discoveries: list[Any] = field(default_factory=list)


def _chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class _Batch:
    def __init__(self, job: Job, cases: Sequence[Case], scratch: Scratch) -> None:
        self.job, self.game, self.cases = job, job.game, cases
        self.launcher = Launcher(scratch)
        self.result = Result()
        self.checked: dict[int, set[str]] = {case.number: set() for case in cases}
        self.trials: dict[int, Trial] = {}
        self.company: dict[int, Sequence[Player]] = {}  # Who shared each first run's process.
        self.mixable = [name for name in job.checks if name in CHECKS and CHECKS[name].share]
        self.can_replay = bool(self.game.target.builds[MAIN].replay)
        self.hangs = 0
        self.reached: Counter[tuple[int, int]] = Counter()

    def run(self) -> Result:
        players = []
        for cheat in (True, False):
            alike = [case for case in self.cases if case.cheat == cheat]
            for cases in _chunks(alike, self.game.lanes):
                players += self._play_first(cases)
        players.sort(key=lambda player: player.case.number)
        survivors = [player for player in players if not player.recording.stop]
        if REPLAY in self.job.checks:
            self._check_replay(survivors)
        for player in survivors if SaveLoad.name in self.mixable else ():
            for index, values in enumerate(zip(*(values for _, values in player.timeline))):
                self.reached.update((index, value) for value in set(values))
        for group in self._groups(survivors):
            self._check_group(group)
        for player in players:
            self._sum_up(player)
        self.result.suspects.sort(key=lambda suspect: suspect.case)
        return self.result

    def _suspect(
        self,
        player: Player,
        trial: Trial,
        failure: Failure | None,
        blameable: Iterable[str],
        company: Sequence[Player] = (),
    ) -> None:
        if failure:
            number = player.case.number
            others = [p for p in company or self.company[number] if p is not player]
            neighbours = tuple((p.case.seed, self.trials[p.case.number].keys) for p in others)
            failure = replace(failure, details=failure.details[-4096:])
            suspect = Suspect(number, trial, failure, tuple(blameable), neighbours)
            self.result.suspects.append(suspect)

    def _play_first(self, cases: Sequence[Case], patience: float = 1.0) -> list[Player]:
        compared = self.mixable or not self.can_replay
        players = [Player(self.game, c, LOOK_EVERY if compared else TRAIL_EVERY) for c in cases]
        first_run.play(Launcher(self.launcher.scratch, patience), players)
        shared = players[0].recording
        if len(cases) > 1 and (shared.stop or shared.ended):
            return self._play_apart(cases, shared)
        for player in players:
            self.company[player.case.number] = players
            self.trials[player.case.number] = player.trial()
        if shared.stop:
            self.hangs += shared.stop.kind == "hang"
            trial = self.trials[cases[0].number]
            self._suspect(players[0], trial, compare.of_run(shared, "a"), [REPLAY])
        return players

    def _play_apart(self, cases: Sequence[Case], together: Recording) -> list[Player]:
        """Finds which of the cases stopped the process that they shared."""
        players = []
        for case in cases:
            # Once a hang is certain, waiting out each further one would eat the night.
            players += self._play_first([case], CONFIRMING_PATIENCE if self.hangs < 1 else 0.5)
        if together.stop and not any(player.recording.stop for player in players):
            longest = max(players, key=lambda player: len(player.keys))
            trial = self.trials[longest.case.number]
            failure = compare.of_run(replace(together, reached=trial.last_point), "a")
            self._suspect(longest, trial, failure, [REPLAY], players)
        return players

    def _check_replay(self, players: Sequence[Player]) -> None:
        if self.can_replay:
            self._replay(players, {}, REPLAY)
        else:
            for chunk in _chunks(players, self.game.lanes):
                self._play_second(chunk, [{} for _ in chunk], record=False)

    def _replay(self, players: Sequence[Player], variation: Variation, check: str) -> None:
        runs = [(p, replace(self.trials[p.case.number], b=variation), p.recording) for p in players]
        for player in self._verify(runs, [check]):
            self.checked[player.case.number].add(check)

    def _verify(
        self, runs: Sequence[tuple[Player, Trial, Recording]], blameable: Sequence[str]
    ) -> list[Player]:
        runs = [run for run in runs if run[2].replay]
        plans = [plan_side(self.game, trial, "b") for _, trial, _ in runs]
        files = [recording.replay for _, _, recording in runs if recording.replay]
        verdicts = replays.verify_all(self.launcher, plans, files)
        for (player, trial, recording), verdict in zip(runs, verdicts):
            self._suspect(player, trial, compare.of_replay(recording, verdict), blameable)
        return [player for player, _, _ in runs]

    def _groups(self, players: Sequence[Player]) -> Iterator[Sequence[Player]]:
        for remainder in range(GROUPS):
            group = [player for player in players if player.case.number % GROUPS == remainder]
            yield from _chunks(group, self.game.lanes)

    def _check_group(self, group: Sequence[Player]) -> None:
        first = group[0].case
        serial = first.number
        if self.game.lanes > 1:
            serial = first.number // BATCH_SIZE * GROUPS + first.number % GROUPS
        shared: dict[str, Setting] = {}
        if self.job.builds:
            name = self.job.builds[serial % len(self.job.builds)]
            if self.game.target.builds[name].play and self.game.comparable:
                shared[CrossBuild.name] = in_build(name)
            else:
                self._replay(group, {CrossBuild.name: in_build(name)}, CrossBuild.name)
        if self.game.previous and first.number % GROUPS == 0:
            for player in group:
                self._check_previous(player)
        rng = Random(f"{first.campaign_seed}/group/{serial}")
        record = rng.random() < SECOND_RECORDING_SHARE and REPLAY in self.job.checks
        varied = [name for name in self.mixable if CHECKS[name].per_process]
        sure = not serial or (len(varied) == len(self.mixable) and not shared)
        shared.update(self._mix(varied, group[0], rng, sure))
        if mixes := [mix for player in group if (mix := self._mix_for(player, shared))]:
            self._play_second(group, mixes, record and self.can_replay)

    def _mix(self, names: list[str], player: Player, rng: Random, sure: bool) -> dict[str, Setting]:
        """Settings for some of the checks. The first case gets all, so that none goes unused."""
        chosen = [n for n in names if rng.random() < CHECKS[n].share or not player.case.number]
        if names and sure and not chosen:
            chosen = [rng.choice(names)]
        looks = tuple(sorted({point // 2 for point in player.recording.looks})) or (0,)
        keys = self.trials[player.case.number].keys
        pauses, timeline = tuple(player.pauses), player.timeline
        subject = Subject(self.game, player.case.seed, keys, looks, pauses, timeline, self.reached)
        chosen += [name for name in names if name not in chosen and CHECKS[name].is_due(subject)]
        return {name: CHECKS[name].vary(subject, rng) for name in chosen}

    def _mix_for(self, player: Player, shared: Variation) -> Variation:
        own = [name for name in self.mixable if not CHECKS[name].per_process]
        return {**shared, **self._mix(own, player, player.case.rng("mix"), not shared)}

    def _play_second(
        self, group: Sequence[Player], mixes: Sequence[Variation], record: bool
    ) -> None:
        recorded: list[tuple[Player, Trial, Recording]] = []
        with contextlib.ExitStack() as links:
            seated: list[Player] = []
            for player, mix in zip(group, mixes):
                first = self.trials[player.case.number]
                inherited = {name: s for name, s in first.a.items() if name != Observer.name}
                trial = replace(first, b={**inherited, **mix}, replayed=False)
                plan = plan_side(self.game, trial, "b")
                if not seated:
                    link = Link(self.launcher, plan, plan.build)
                    links.callback(link.close)
                seat = link, len(seated)
                seated.append(player)
                run = Run(self.launcher, plan, player.points, seat=seat, record=record)
                with contextlib.closing(run):
                    # Rules that start on garbage may hang, and each hang is a long wait.
                    if Heap.name in mix:
                        run.advance(1)
                    spoilt = compare.of_runs(player.recording, run.recording)
                    second = run.recording if spoilt else run.finish()
                failure = compare.of_runs(player.recording, second)
                self._suspect(player, trial, failure, mix or [REPLAY], seated[1:] and seated)
                self.checked[player.case.number].update(mix or [REPLAY])
                if second.stop or second.ended:
                    seated, recorded = [], []
                elif record and not failure:
                    again = replace(trial, a=trial.b, b={}, replayed=True)
                    recorded.append((player, again, second))
            # A game that stops on quitting is found by its first run, which always quits.
            with contextlib.suppress(Stopped):
                if recorded and link.quit():
                    self._verify(recorded, [REPLAY])

    def _check_previous(self, player: Player) -> None:
        assert self.game.previous
        lab = Lab(self.game, self.launcher.scratch)
        old = {CrossBuild.name: IN_PREVIOUS}
        trial = replace(self.trials[player.case.number], a=old)
        failure = lab.judge(trial)
        saves = all(game.can("save", "load") for game in (self.game, self.game.previous))
        if not failure and saves:
            save = Setting(events={player.case.rng("upgrade").randint(0, len(trial.keys)): FRESH})
            trial = replace(
                trial, b={CrossBuild.name: UPGRADED, SaveLoad.name: save}, replayed=False
            )
            failure = lab.judge(trial)
        self._suspect(player, trial, failure, [CrossBuild.name], [player])
        self.checked[player.case.number].add(CrossBuild.name)

    def _sum_up(self, player: Player) -> None:
        case, tallies = player.case, self.result.tallies
        keys_hash = hashlib.sha256(" ".join(player.keys).encode()).hexdigest()[:12]
        checks = tuple(sorted(self.checked[case.number]))
        self.result.cases.append(
            Played(
                case.number, case.bot, case.seed, case.cheat, len(player.keys), keys_hash, checks
            )
        )
        for mark, values in zip(self.game.marks, zip(*(values for _, values in player.timeline))):
            reached = [mark.labels[value] for value in set(values) if 0 <= value < len(mark.labels)]
            tallies.update(("mark", f"{mark.name}={label}") for label in reached)
            if not case.cheat:
                tallies.update(("honest mark", f"{mark.name}={label}") for label in reached)
        for look in player.recording.looks.values():
            match look:
                case {"player": [int(x), int(y)]}:
                    tallies["trail", f"{x // TRAIL_CELL},{y // TRAIL_CELL}"] += 1
        if found := player.bot.discoveries(player.keys, player.timeline):
            self.result.discoveries.append(found)


def run_batch(job: Job, cases: Sequence[Case], scratch: Scratch) -> Result:
    # A game with lanes spends its time on round trips; any other may well want its threads.
    with scratch.room() as room, on_one_core() if job.game.scripted else contextlib.nullcontext():
        return _Batch(job, cases, room).run()
