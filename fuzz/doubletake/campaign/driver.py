"""A campaign from its first build to its reports."""

import contextlib
import shutil
import sqlite3
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Callable

from .. import building, checks, console, failure_folder, git, probe, reports
from ..batch import Job, Result
from ..bots import custom
from ..bug import Bug
from ..checks.cross_build import other_builds
from ..driving.scratch import Scratch, open_scratch
from ..errors import UserError
from ..game import Game
from ..lab import Lab
from ..prepare import Order, load_target, prepare
from ..recheck import recheck
from ..reports.words import headline
from ..target import MAIN, Target
from . import cluster, corpus, out_folder
from .database import Database, open_database
from .ledger import Ledger
from .loop import Loop
from .progress import show_progress
from .settings import Settings
from .workers import local_workers, usable_cores

SHIP = "ship"
MIN_FREE_SCRATCH_BYTES = 32 << 20


@dataclass(frozen=True)
class Means:
    """How a campaign is run. None of it changes the cases or the findings."""

    out: Path | None = None
    resume: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    max_disk_mb: int = 2048
    quiet: bool = False

    def __post_init__(self) -> None:
        if (self.jobs is not None and self.jobs < 1) or self.max_disk_mb < 1:
            raise UserError("--jobs and --max-disk-mb must be at least 1.")


def _order(settings: Settings, target: Target, begun: Any) -> Order:
    builds = checks.builds_for(target, checks.parse(settings.check))
    ships = settings.ref and SHIP in target.builds and target.builds[SHIP].replay
    order = Order(settings.ref, settings.against, builds, SHIP if ships else MAIN)
    if not begun:
        return order
    # A branch may have moved since.
    against = begun["against"] and begun["against"]["commit"]
    return replace(order, ref=settings.ref and begun["commit"], against=against)


def _require_everything(selection: checks.Selection) -> None:
    lacking = {k: why for k, why in selection.skipped.items() if why != checks.NOT_ASKED}
    if not shutil.which("gdb"):
        lacking["stacks of crashes"] = "gdb is not installed: apt-get install gdb"
    if lacking:
        lines = "".join(f"\n  {name}: {why}" for name, why in lacking.items())
        raise UserError(f"--strict, and these would be skipped:{lines}")


def _describe(game: Game, settings: Settings, selection: checks.Selection) -> dict[str, Any]:
    against = None
    if game.previous:
        commit = game.previous.provenance["commit"]
        against = {"ref": settings.against, "commit": commit, "rules_changed": game.rules_changed}
    return {
        **{name: value for name, value in game.provenance.items() if name != "diff"},
        "game": game.target.name,
        "target_text": game.target.text,
        "began": time.strftime("%Y-%m-%d %H:%M:%S %Z"),
        "against": against,
        "verifier": game.verifier,
        "hashes": building.hashes(game),
        "checks": list(selection.enabled),
        "skipped": selection.skipped,
        "marks": {mark.name: list(mark.labels) for mark in game.marks},
    }


def _require_unchanged(begun: Any, now: Any) -> None:
    for name, what in (("target_text", "target file"), ("hashes", "binary"), ("skipped", "tools")):
        if begun[name] != now[name]:
            raise UserError(
                f"the {what} changed since this campaign began, so its results would not add up. "
                "Put that back, or start another campaign; --ref pins a commit."
            )


class _Driver:
    def __init__(self, settings: Settings, means: Means, out: Path, database: Database) -> None:
        self.means, self.out, self.database = means, out, database
        stored = database.fact("settings")
        settings = settings.resuming(stored) if stored else settings
        self.target = load_target(Path(settings.target) if settings.target else None)
        self.settings = settings.with_defaults(bool(self.target.bot))
        self.known: list[Bug] = []
        if settings.known:
            self.known = list(map(failure_folder.read, failure_folder.find(Path(settings.known))))
        if self.settings.bot == "custom":
            custom.locate(self.target)

    def say(self, words: str, style: str = "") -> None:
        if not self.means.quiet:
            console.say(words, style)

    def begin(self, scratch: Scratch) -> Job:
        settings, begun = self.settings, self.database.fact("about")
        order = _order(settings, self.target, begun)
        for ref in filter(None, (order.ref, order.against)):
            git.commit(building.repository_of(self.target), ref)
        game = prepare(self.target, order, self.out.resolve() / out_folder.TREES, scratch, self.say)
        if settings.bot == "custom":  # It reads whole screens, which come one key at a time.
            game = replace(game, capabilities=game.capabilities - {"script"}, lanes=1)
        selection = checks.select(game, checks.parse(settings.check))
        if settings.strict:
            _require_everything(selection)
        about = _describe(game, settings, selection)
        if begun:
            _require_unchanged(begun, about)
        else:
            probe.canary(game, scratch)
            archive = corpus.read(Path(settings.corpus), game) if settings.corpus else None
            known = {bug.id: None for bug in self.known} if settings.known else None
            self.database.remember(
                settings=asdict(settings), about=about, archive=archive, known=known
            )
        builds = [name for name in other_builds(game) if name in order.builds]
        return Job(game, selection.enabled, tuple(builds))

    def _guard(self, game: Game, scratch: Scratch) -> Callable[[Result], None]:
        times, hashes = building.modification_times(game), building.hashes(game)

        def guard(result: Result) -> None:
            nonlocal times
            if times != (times := building.modification_times(game)):
                if building.hashes(game) != hashes:
                    raise UserError("the game was rebuilt during the run. --ref pins a commit.")
            # A game that cannot write its recording would look like a game with a bug.
            if result.suspects and shutil.disk_usage(scratch.root).free < MIN_FREE_SCRATCH_BYTES:
                raise UserError(f"{scratch.root.parent} is full. Free some space, or set TMPDIR.")
            if out_folder.size_mb(self.out) > self.means.max_disk_mb:
                raise UserError(f"{self.out} has reached --max-disk-mb {self.means.max_disk_mb}.")

        return guard

    def _announce(self, bug: Bug) -> None:
        age = "Known" if any(bug.id == known.id for known in self.known) else "New"
        self.say(f"{age} bug {bug.id}: {headline(bug)}", "bold red")

    def play(self, job: Job, scratch: Scratch, client: Any) -> None:
        settings, game, lab = self.settings, job.game, Lab(job.game, scratch)
        origin = failure_folder.origin_of(game, self.target, not settings.target)
        ledger = Ledger(
            lab,
            job,
            self.out / "failures",
            replace(origin, campaign_seed=str(settings.seed)),
            settings.shrink_seconds or 0,
            self._announce,
            self.database.fact("ledger"),
        )
        loop = Loop(game, settings, self.out, self.database, ledger, self._guard(game, scratch))
        self.say(f"Seed {settings.seed}, bot {settings.bot}, checks: {' '.join(job.checks)}")
        if client:
            hired = cluster.cluster_workers(client, job, self.out, self.say)
        else:
            hired = local_workers(job, self.means.jobs or usable_cores(), scratch)
        try:
            with hired as workers, show_progress(self.means.quiet) as update:
                loop.run(workers, update)
        finally:
            loop.close_generation()
            if loop.archive:
                with contextlib.suppress(OSError):  # Whatever stopped the run matters more.
                    corpus.write(self.out, game, loop.archive)
        ledger.try_other_starts()
        self.database.remember(ledger=ledger.to_json())
        if self.known:
            # Not meeting a bug tonight does not prove it fixed; its own keys do.
            unmet = [bug for bug in self.known if bug.id not in ledger.bugs]
            verdicts = {bug.id: recheck(lab, bug).status.value for bug in unmet}
            self.database.remember(known={bug.id: verdicts.get(bug.id) for bug in self.known})
        self.database.remember(complete=loop.done >= 1, finished=True)


def _conduct(settings: Settings, means: Means, out: Path, database: Database) -> None:
    driver = _Driver(settings, means, out, database)
    if database.fact("finished"):
        return
    with contextlib.ExitStack() as stack:
        client = stack.enter_context(cluster.connect(means.scheduler)) if means.scheduler else None
        scratch = stack.enter_context(open_scratch())
        driver.play(driver.begin(scratch), scratch, client)


def run_campaign(settings: Settings, means: Means) -> reports.Summary:
    """Reports are written however it ends. An interrupted one has `interrupted` set."""
    checks.parse(settings.check)
    with out_folder.claim(means.out, means.resume) as out:
        trouble: BaseException | None = None
        with open_database(out, write=True) as database:
            try:
                _conduct(settings.with_absolute_paths(), means, out, database)
            except (KeyboardInterrupt, UserError, OSError, sqlite3.Error) as error:
                trouble = error
            begun, finished = bool(database.fact("about")), database.fact("finished")
        if finished or not begun:
            shutil.rmtree(out / out_folder.TREES, ignore_errors=True)
        if trouble and not begun:
            out_folder.abandon(out)
            raise trouble
        if not trouble or isinstance(trouble, KeyboardInterrupt):
            return replace(reports.write_all(out), interrupted=bool(trouble))
        with contextlib.suppress(OSError, sqlite3.Error):
            reports.write_all(out)
        kept = "" if finished else f"\nResults so far are kept; --resume --out {out} goes on."
        raise UserError(f"{trouble}{kept}")
