"""The flags of `doubletake run`, which say what a campaign was asked to do.

Each flag is declared once, as a field of `Settings` or of `Options`. The command line's parser is
built from these fields, and `doubletake.run` passes its keywords in by the same names.
"""

import os
import secrets
import shlex
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Mapping, get_args, get_type_hints

from ..checks import CHECKS
from ..diagnosis import blame
from ..drivers import sniffing
from ..model.case import BATCH_SIZE, BOTS, REAL_TIME, SCOUT
from ..model.game import Game
from ..model.target import Target
from ..store import database
from ..support.errors import UserError, suggest
from ..targets import own_saves, target_file

MAX_STEPS = 1_000_000
# These defaults were chosen by judgement, for a first run that ends within a few minutes.
DEFAULT_CASES = 250
DEFAULT_GENERATION = 4 * BATCH_SIZE
SHRINK_SECONDS = 8.0
SHRINK_SECONDS_WITH_FRAMES = 40.0  # Each run is slower, since it draws every frame.

WHAT, WHICH, HOW = "what to test", "which cases", "how to run"  # The groups in --help.
SAVES_HELP = "start with a copy of this save or folder, in the game's home or at PLACE"
_ON_REQUEST = ", ".join(name for name, check in CHECKS.items() if not check.by_default)


def _flag(group: str, metavar: str, help: str, default: Any = None) -> Any:
    """Declares a field that is also a flag. A switch has no `metavar`."""
    return field(default=default, metadata={"group": group, "metavar": metavar, "help": help})


@dataclass(frozen=True)
class Options:
    """How a campaign is run. None of this changes the cases or the findings."""

    out: Path | None = _flag(HOW, "DIR", "where results go (default: campaigns/DATE)")
    resume: bool = _flag(HOW, "", "go on with the campaign in --out", default=False)
    jobs: int | None = _flag(HOW, "N", "worker processes (default: the usable cores)")
    scheduler: str | None = _flag(HOW, "ADDRESS", "play on this Dask scheduler's workers")
    max_disk_mb: int = _flag(HOW, "N", "cap on --out (default: %(default)s)", default=2048)
    quiet: bool = False

    def __post_init__(self) -> None:
        if (self.jobs is not None and self.jobs < 1) or self.max_disk_mb < 1:
            raise UserError("--jobs and --max-disk-mb must be at least 1.")


@dataclass(frozen=True)
class Settings:
    """Everything that decides which cases run and how they are judged. None means "not given"."""

    cases: int | None = _flag(
        WHICH, "N", f"how many (default: {DEFAULT_CASES}, or no limit with --hours)"
    )
    hours: float | None = _flag(WHICH, "H", "stop after this long")
    fail_fast: bool | None = _flag(WHICH, "", "stop at the first new bug")
    seed: int | None = _flag(WHICH, "N", "the campaign's seed (default: a fresh one)")
    steps: int | None = _flag(WHICH, "N", "most steps in a case (default: mostly 400)")
    bot: str | None = _flag(WHICH, "NAME", f"{', '.join(BOTS)} (default: one that suits the game)")
    corpus: str | None = _flag(WHICH, "DIR", "go on from an earlier campaign, or from recordings")
    generation: int | None = _flag(
        WHICH,
        "N",
        f"the explorer learns every N cases, a multiple of {BATCH_SIZE} "
        f"(default: {DEFAULT_GENERATION})",
    )
    target: str | None = (
        None  # Several commands have this flag and --unconfined, so cli/ adds them.
    )
    saves: str | None = _flag(WHAT, "PATH[=PLACE]", SAVES_HELP)
    share_saves: bool | None = _flag(WHAT, "", "copy those saves into each failure's folder")
    ref: str | None = _flag(WHAT, "GIT_REF", "build this commit, and verify in its ship build")
    against: str | None = _flag(WHAT, "GIT_REF", "also open this release's replays and saves")
    check: str | None = _flag(
        WHAT, "NAME,...|all", f"{', '.join(CHECKS)} (default: all but {_ON_REQUEST})"
    )
    strict: bool | None = _flag(
        WHAT, "", "refuse to skip a wanted check, and examine every failure that looks known"
    )
    known: str | None = _flag(WHAT, "DIR", "kept failure folders; only other bugs fail the run")
    shrink_seconds: float | None = _flag(
        HOW, "S", "about how long to shorten a bug (default: 8, or 40 for an unmodified SDL2 game)"
    )
    blame_seconds: float | None = _flag(
        HOW, "S", f"the most time to seek its suspects (default: {blame.SECONDS:g})"
    )
    program: str | None = None  # The command after --, quoted for a shell. It replaces `target`.
    typed_in: str | None = None  # The folder at which the paths in `program` start.
    unconfined: bool | None = None

    def __post_init__(self) -> None:
        self._check_types()
        for name in ("cases", "hours", "steps", "generation"):
            value = getattr(self, name)
            if value is not None and not 0 < value < float("inf"):
                raise UserError(
                    f"--{name} must be above 0: a run that checks nothing never passes."
                )
        if self.program and self.target:
            raise UserError("name either --target or a program after --, and not both.")
        if self.steps and self.steps > MAX_STEPS:
            raise UserError(f"--steps may be at most {MAX_STEPS:,}.")
        if self.seed is not None and not 0 <= self.seed < 1 << 64:
            raise UserError("--seed must be from 0 to 18446744073709551615.")
        for name, seconds in (("shrink", self.shrink_seconds), ("blame", self.blame_seconds)):
            if seconds is not None and not seconds >= 0:
                raise UserError(f"--{name}-seconds must be 0 or more.")
        if self.generation and self.generation % BATCH_SIZE:
            raise UserError(f"--generation must be a multiple of {BATCH_SIZE}.")
        if self.bot and self.bot not in BOTS:
            raise UserError(f"--bot: no bot is called '{self.bot}'. {suggest(self.bot, BOTS)}")

    def _check_types(self) -> None:
        """Checks for a caller in Python what argparse checks on the command line."""
        for name, kind in get_type_hints(Settings).items():
            value, wanted = getattr(self, name), get_args(kind)[0]
            if value == "":
                raise UserError(f"{name} is empty. Give it a value, or leave it out.")
            if not isinstance(value, kind | int if wanted is float else kind):
                raise UserError(f"{name} must be of type {wanted.__name__}, and is {value!r}.")

    def with_local_target(self, out: Path | None) -> "Settings":
        """Defaults to ./doubletake.toml, unless a campaign in `out` has its target already."""
        if self.target or self.program or (out and (out / database.NAME).exists()):
            return self
        local = target_file.local()
        return replace(self, target=str(local)) if local else self

    def load_target(self) -> Target:
        if self.program:
            folder = Path(self.typed_in or Path.cwd())
            return sniffing.target_for(shlex.split(self.program), folder, bool(self.unconfined))
        target = target_file.load(Path(self.target) if self.target else None)
        return replace(target, unconfined=True) if self.unconfined else target

    def with_absolute_paths(self) -> "Settings":
        paths = {name: getattr(self, name) for name in ("target", "known", "corpus", "typed_in")}
        absolute: dict[str, Any] = {
            n: str(Path(path).resolve()) for n, path in paths.items() if path
        }
        return replace(self, saves=self.saves and own_saves.absolute(self.saves), **absolute)

    def with_defaults(self, target: Target) -> "Settings":
        return replace(
            self,
            cases=self.cases or (None if self.hours else DEFAULT_CASES),
            seed=secrets.randbelow(1 << 32) if self.seed is None else self.seed,
            bot=self.bot or ("custom" if target.bot else None),
            generation=self.generation or DEFAULT_GENERATION,
            blame_seconds=blame.SECONDS if self.blame_seconds is None else self.blame_seconds,
        )

    def for_game(self, game: Game) -> "Settings":
        """Fills in the defaults that are known only once the game has started."""
        if game.facts.ticks_are_frames:
            bot = REAL_TIME
        elif game.facts.unknown_controls and not game.target.glyphs.player:
            bot = SCOUT
        else:
            bot = "mixed"
        seconds = self.shrink_seconds
        if seconds is None:
            seconds = SHRINK_SECONDS_WITH_FRAMES if game.facts.own_window else SHRINK_SECONDS
        return replace(self, bot=self.bot or bot, shrink_seconds=seconds)

    def resuming(self, stored: dict[str, Any]) -> "Settings":
        """Returns the settings that a campaign began with. These must not contradict them."""
        for name, value in asdict(self).items():
            if value is not None and value != stored.get(name):
                flag = flag_for(name)
                was = f"no {flag}" if stored.get(name) is None else f"{flag} {stored[name]}"
                raise UserError(
                    f"this campaign began with {was}, and --resume cannot change that. "
                    f"Leave {flag} out, or start another campaign with a new --out."
                )
        return Settings(**stored)


def flag_for(name: str) -> str:
    return "--" + name.replace("_", "-")


def from_flags(flags: Mapping[str, Any]) -> tuple[Settings, Options]:
    """Sorts flags, by their fields' names, into settings and options. Other names are ignored.

    A value of None counts as not given, and `program` is a list of words.
    """
    given = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in flags.items()
        if value is not None
    }
    for switch in ("strict", "fail_fast", "unconfined", "share_saves"):
        given[switch] = given.get(switch) or None
    given["out"] = Path(given["out"]) if given.get("out") else None
    if program := given.pop("program", None):
        given["program"] = program if isinstance(program, str) else shlex.join(map(str, program))
        given["typed_in"] = os.getcwd()

    def fields_given(kind: Any) -> dict[str, Any]:
        return {each.name: given[each.name] for each in fields(kind) if each.name in given}

    settings, options = Settings(**fields_given(Settings)), Options(**fields_given(Options))
    return settings.with_local_target(options.out), options
