"""A campaign from its first build to its reports."""

import contextlib
import shutil
import sqlite3
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Callable

from .. import checks, reports
from ..bots import custom
from ..diagnosis.diagnose import report_error, shorten
from ..diagnosis.recheck import recall
from ..drivers import coverage
from ..model.batch import BatchResult
from ..model.bug import Explanation
from ..model.case import BATCH_SIZE
from ..model.game import Game
from ..model.reach import Reach
from ..model.target import MAIN, Target
from ..reports.words import headline
from ..store import failure_folder, game_source, out_folder, reach_facts
from ..store.database import Database, open_database
from ..support import console, git
from ..support.errors import UserError
from ..support.redaction import restore
from ..support.scratch import Scratch, open_scratch
from ..support.text import clip
from ..targets import building, inventory, own_saves
from ..runs import canary, finding, opening
from ..runs.judge import Judge
from ..runs.prepare import BuildOrder, prepare
from . import about, bundle, cases, cluster, inheritance
from .bug_list import SHORT_ENOUGH
from .drafts import Drafts
from .islands import Islands
from .ledger import Ledger
from .loop import Loop, gather
from .progress import Update, show_progress
from .reached import Reached
from .settings import Options, Settings
from .workers import Workers, local_workers, usable_cores

SHIP = "ship"
MIN_FREE_SCRATCH_BYTES = 32 << 20


def _require_everything(selection: checks.Selection) -> None:
    lacking = checks.lacking(selection.skipped)
    if not shutil.which("gdb"):
        lacking["stacks of crashes"] = "gdb is not installed: apt-get install gdb"
    if lacking:
        lines = "".join(f"\n  {name}: {why}" for name, why in lacking.items())
        raise UserError(f"--strict, and these would be skipped:{lines}")


class _Driver:
    def __init__(self, settings: Settings, options: Options, out: Path, database: Database) -> None:
        self.options, self.out, self.database = options, out, database
        self.begun, stored = restore(database.fact("about")), restore(database.fact("settings"))
        settings = settings.resuming(stored) if stored else settings
        self.target = settings.load_target()
        self.settings = settings.with_defaults(self.target)
        folders = failure_folder.find(Path(settings.known)) if settings.known else []
        kept = map(failure_folder.read, folders)
        self.kept = {bug.id: bug for bug in kept}
        self._announced: set[str] = set()  # The ids of bugs.
        if self.settings.bot == "custom":
            custom.locate(self.target)
        self._corpus = None
        if self.begun:
            about.require_same_source(self.begun, self.target)
        elif self.settings.corpus:
            self._corpus = inheritance.Inheritance(Path(self.settings.corpus), self.target)
        self.target = self._with_saves(self.target)

    def _with_saves(self, target: Target) -> Target:
        if self.settings.share_saves:
            target = replace(target, saves=replace(target.saves, share=True))
        if self.begun:
            return own_saves.recall(target, self.begun.get("saves"), self.out)
        target = own_saves.read(target, self.settings.saves)
        return self._corpus.with_its_saves(target) if self._corpus else target

    def say(self, words: str, style: str = "") -> None:
        if not self.options.quiet:
            console.say(words, style)

    def _order(self) -> BuildOrder:
        settings, builds = self.settings, self.target.builds
        further = checks.builds_for(self.target, checks.parse(settings.check))
        ships = settings.ref and SHIP in builds and builds[SHIP].replay
        order = BuildOrder(settings.ref, settings.against, further, SHIP if ships else MAIN)
        if not self.begun:
            return order
        # A branch may have moved since.
        against = self.begun["against"] and self.begun["against"]["commit"]
        return replace(order, ref=settings.ref and self.begun["commit"], against=against)

    def require_same_game(self, scratch: Scratch) -> None:
        """A finished campaign's verdict holds only for the game that it tested."""
        about.require_same_known(self.database.fact("known") or (), self.kept)
        about.require_same_refs(self.begun, self.target, self.settings)
        if not self.settings.ref:
            about.require_same_game(self.begun, building.build(self.target, (), scratch, self.say))

    def _select(self, game: Game) -> checks.Selection:
        known = {*self.begun["checks"], *self.begun["skipped"]} if self.begun else checks.CHECKS
        selection = checks.select(game, checks.parse(self.settings.check), known)
        if self.settings.strict:
            _require_everything(selection)
        return selection

    def begin(self, scratch: Scratch) -> Judge:
        settings, order = self.settings, self._order()
        for ref in filter(None, (order.ref, order.against)):
            git.commit(building.repository_of(self.target), ref)
        game = prepare(self.target, order, out_folder.trees_of(self.out), scratch, self.say)
        settings = self.settings = settings.for_game(game)
        game = replace(game, named_checks=checks.parse(settings.check) or ())
        if settings.bot == "custom" and not game.can("watch", "screen"):
            # It reads whole screens, which such a game sends one key at a time.
            game = replace(game, capabilities=game.capabilities - {"script"}, lanes=1)
        if self.begun:
            selection = self._select(game := about.as_begun(game, self.begun))
            about.require_same_game(self.begun, game)
            about.require_same_tools(self.begun, selection)
            judge = Judge(game, scratch, selection.enabled)
            return judge if self.begun["traits"] else canary.with_traits(judge)
        if opening.is_needed(game) and settings.bot != "custom":
            self.say("Looking for the way through its menus")
            with Judge(game, scratch).launcher() as launcher:
                game = replace(game, opening=opening.find(launcher, game))
        game = replace(game, found=finding.find(Judge(game, scratch)))
        game = canary.prove(Judge(game, scratch, self._select(game).enabled))
        selection = self._select(game)
        described, inherited = about.describe(game, settings, selection), {}
        if self._corpus:
            inherited = self._corpus.facts(game, settings.bot, described, self.say)
        self.database.remember(
            **inherited,
            settings=asdict(settings),
            about=described,
            source=asdict(game_source.note(self.target)),
            known=dict.fromkeys(self.kept) if settings.known else None,
        )
        return Judge(game, scratch, selection.enabled)

    def with_coverage(self, judge: Judge) -> Judge:
        """Finds out whether coverage can be measured, so that no worker has to try in vain."""
        game, hints = judge.game, judge.game.target.search
        with judge.launcher() as launcher:
            found = coverage.code_map_or_reason(launcher, game)
        reach = Reach(unseen=[*hints.progress, *hints.place])
        if isinstance(found, str):
            reach_facts.begin(self.database, replace(reach, unmeasured=found), None)
            return judge
        if self.settings.ref:  # Its working tree is deleted when the campaign ends.
            found = found.moved(str(game.target.tree), str(building.repository_of(self.target)))
        reach_facts.begin(self.database, replace(reach, unit=found.unit, total=found.total), found)
        if not reach_facts.reach(self.database).unit:  # It was resumed, and began without.
            return judge
        return replace(judge, game=replace(game, code_layout=found.layout))

    def _guard(self, judge: Judge, reached: Reached) -> Callable[[BatchResult], None]:
        game, scratch = judge.game, judge.scratch.root
        times, hashes = building.modification_times(game), building.hashes(game)

        def guard(result: BatchResult) -> None:
            nonlocal times
            if times != (times := building.modification_times(game)):
                if building.hashes(game) != hashes:
                    raise UserError("the game was rebuilt during the run. --ref pins a commit.")
            # A game that cannot write its recording would look like a game with a bug.
            if result.symptoms and shutil.disk_usage(scratch).free < MIN_FREE_SCRATCH_BYTES:
                raise UserError(f"{scratch.parent} is full. Free some space, or set TMPDIR.")
            if out_folder.size_mb(self.out, reached.due_bytes) > self.options.max_disk_mb:
                raise UserError(f"{self.out} has reached --max-disk-mb {self.options.max_disk_mb}.")

        return guard

    def _file(self, game: Game, guard: Callable[[BatchResult], None], found: Explanation) -> None:
        guard(BatchResult())
        bug, folder = found.bug, self.out / "failures" / found.bug.id
        failure_folder.write(folder, found, game)
        report_error(found)
        if bug.id not in self._announced:
            self._announced.add(bug.id)
            age = "Known" if bug.id in self.kept else "New"
            self.say(f"{age} bug {bug.id}: {headline(bug)}", "bold red")

    def _shorten(self, loop: Loop, update: Update) -> None:
        """Shrinks again from cases that failed sooner than the one each bug was filed with."""
        seconds, bugs = self.settings.shrink_seconds, loop.ledger.bugs
        tasks = []
        for name, entry in bugs.items():
            if seconds and entry.early_cases and entry.keys > SHORT_ENOUGH:
                bug = failure_folder.read(self.out / out_folder.FAILURES / name)
                tasks.append(
                    partial(
                        shorten,
                        bug=bug,
                        identity=entry.identity,
                        symptoms=entry.early_cases,
                        seconds=seconds,
                    )
                )
        for shorter in gather(loop.workers, tasks, update, "Shrinking bugs further"):
            if shorter:
                loop.file(shorter)

    def conduct(self, judge: Judge, workers: Workers, update: Update) -> None:
        settings, game, database = self.settings, judge.game, self.database
        # Not meeting a kept bug tonight does not prove it fixed; its own keys do.
        tasks = [partial(recall, bug=bug) for bug in self.kept.values()]
        recalled = dict(zip(self.kept, gather(workers, tasks, update, "Rerunning known bugs")))
        kept = {name: identity for name, (_, identity) in recalled.items()}
        name = inventory.name_of(game.target)
        ledger = Ledger(database.fact("ledger"), kept, bool(settings.strict), name)
        drafts = Drafts(self.out / out_folder.FAILURES, game, ledger.bugs)
        self._announced.update(ledger.bugs)
        origin = failure_folder.origin_of(
            game, self.target, not (settings.target or settings.program)
        )
        reached = Reached(database)
        islands = Islands(game, settings.generation or BATCH_SIZE, database, reached)
        loop = Loop(
            judge,
            settings,
            replace(origin, campaign_seed=str(settings.seed)),
            database,
            cases.Cases(game, settings, database, islands),
            ledger,
            drafts,
            workers,
            guard := self._guard(judge, reached),
            partial(self._file, game, guard),
            self.say,
        )
        try:
            loop.run(update)
        finally:
            for folder in drafts.folders:
                self.say(f"Kept a failure whose diagnosis is not finished: {folder}")
            # What stopped the run matters more.
            with contextlib.suppress(OSError, sqlite3.Error, UserError):
                inheritance.bequeath(self.out, game, database)
        self._shorten(loop, update)
        if self.kept:
            unmet = {n: status.value for n, (status, _) in recalled.items() if n not in ledger.bugs}
            database.remember(known={name: unmet.get(name) for name in self.kept})
        database.remember(complete=loop.is_complete, finished=True)

    def hire(self, judge: Judge, client: Any) -> contextlib.AbstractContextManager[Workers]:
        if not client:
            return local_workers(judge, self.options.jobs or usable_cores())
        if unsent := bundle.untracked(judge.game, self.out):
            names = clip(", ".join(unsent), 200)
            self.say(f"Workers get no untracked files, so `git add` any that they need: {names}")
        if not (workers := cluster.Cluster(client, judge, self.out)).size():
            self.say("Waiting for a worker to join the scheduler.")
        return contextlib.nullcontext(workers)


def _run(settings: Settings, options: Options, out: Path, database: Database) -> None:
    driver = _Driver(settings, options, out, database)
    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(open_scratch())
        if database.fact("finished"):
            return driver.require_same_game(scratch)
        client = options.scheduler and stack.enter_context(cluster.connect(options.scheduler))
        judge, settings = driver.with_coverage(driver.begin(scratch)), driver.settings
        driver.say(f"Seed {settings.seed}, bot {settings.bot}, checks: {' '.join(judge.checks)}")
        workers = stack.enter_context(driver.hire(judge, client))
        driver.conduct(judge, workers, stack.enter_context(show_progress(options.quiet)))


def run_campaign(settings: Settings, options: Options) -> reports.Summary:
    """Reports are written however it ends. An interrupted one has `interrupted` set."""
    checks.parse(settings.check)
    with out_folder.claim(options.out, options.resume) as out:
        trouble: BaseException | None = None
        with open_database(out, write=True) as database:
            had_finished = database.fact("finished")
            try:
                _run(settings.with_absolute_paths(), options, out, database)
            except (KeyboardInterrupt, Exception) as error:
                trouble = error
            begun, finished = bool(database.fact("about")), database.fact("finished")
            chosen = database.fact("settings") or asdict(settings)
        # At any other time, a folder of this name would be the user's.
        if (chosen["ref"] or chosen["against"]) and not had_finished and (finished or not begun):
            shutil.rmtree(out_folder.trees_of(out), ignore_errors=True)
        if trouble and not begun:
            out_folder.abandon(out)
            raise trouble
        if not trouble or isinstance(trouble, KeyboardInterrupt):
            return replace(reports.write_all(out), interrupted=bool(trouble))
        with contextlib.suppress(OSError, sqlite3.Error):
            reports.write_all(out)
        if not isinstance(trouble, (UserError, OSError, sqlite3.Error)):
            raise trouble
        kept = "" if finished else f"\nResults so far are kept; --resume --out {out} goes on."
        raise UserError(f"{trouble}{kept}")
