"""What a campaign was asked to do."""

import secrets
import shlex
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, get_args, get_type_hints

from ..diagnosis import blame
from ..drivers import sniffing
from ..model.case import BATCH_SIZE, BOTS, REAL_TIME, SCOUT
from ..model.target import SDL, Target
from ..store import database
from ..support.errors import UserError, suggest
from ..targets import target_file

DEFAULT_CASES = 250
MAX_TURNS = 1_000_000


@dataclass(frozen=True)
class Options:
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


@dataclass(frozen=True)
class Settings:
    """All that decides which cases run and how they are judged. None means "not given"."""

    cases: int | None = None
    hours: float | None = None
    seed: int | None = None
    turns: int | None = None
    bot: str | None = None
    check: str | None = None
    target: str | None = None
    ref: str | None = None
    against: str | None = None
    strict: bool | None = None
    known: str | None = None
    corpus: str | None = None
    generation: int | None = None
    shrink_seconds: float | None = None
    fail_fast: bool | None = None
    program: str | None = None  # In place of `target`: a command, quoted as for a shell...
    typed_in: str | None = None  # ...and the folder from which its paths start.
    unconfined: bool | None = None
    blame_seconds: float | None = None

    def __post_init__(self) -> None:
        self._check_types()
        for name in ("cases", "hours", "turns", "generation"):
            if (value := getattr(self, name)) is not None and not 0 < value < float("inf"):
                raise UserError(
                    f"--{name} must be above 0: a run that checks nothing never passes."
                )
        if self.program and self.target:
            raise UserError("name either --target or a program after --, and not both.")
        if self.turns and self.turns > MAX_TURNS:
            raise UserError(f"--turns may be at most {MAX_TURNS:,}.")
        if self.seed is not None and not 0 <= self.seed < 1 << 64:
            raise UserError("--seed must be from 0 to 18446744073709551615.")
        for name in ("shrink", "blame"):
            if (seconds := getattr(self, f"{name}_seconds")) is not None and not seconds >= 0:
                raise UserError(f"--{name}-seconds must be 0 or more.")
        if self.generation and self.generation % BATCH_SIZE:
            raise UserError(f"--generation must be a multiple of {BATCH_SIZE}.")
        if self.bot and self.bot not in BOTS:
            raise UserError(f"--bot: no bot is called '{self.bot}'. {suggest(self.bot, BOTS)}")

    def _check_types(self) -> None:
        """A caller in Python has no argument parser before it."""
        for name, kind in get_type_hints(Settings).items():
            value, wanted = getattr(self, name), get_args(kind)[0]
            if value == "":
                raise UserError(f"{name} is empty. Give it a value, or leave it out.")
            if not isinstance(value, kind | int if wanted is float else kind):
                raise UserError(f"{name} must be of type {wanted.__name__}, and is {value!r}.")

    def with_local_target(self, out: Path | None) -> "Settings":
        """A campaign that has begun in `out` keeps its own target, wherever it is resumed."""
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
        return replace(self, **{n: str(Path(path).resolve()) for n, path in paths.items() if path})

    def with_defaults(self, target: Target) -> "Settings":
        usual_bot = SCOUT if target.host and not target.glyphs.player else "mixed"
        usual_bot = REAL_TIME if target.host == SDL else usual_bot
        seconds = 40.0 if target.host == SDL else 8.0  # Each of its runs draws every frame.
        return replace(
            self,
            cases=self.cases or (None if self.hours else DEFAULT_CASES),
            seed=secrets.randbelow(1 << 32) if self.seed is None else self.seed,
            bot=self.bot or ("custom" if target.bot else usual_bot),
            generation=self.generation or 4 * BATCH_SIZE,
            shrink_seconds=seconds if self.shrink_seconds is None else self.shrink_seconds,
            blame_seconds=blame.SECONDS if self.blame_seconds is None else self.blame_seconds,
        )

    def resuming(self, stored: dict[str, Any]) -> "Settings":
        """The stored settings, which these must not contradict."""
        for name, value in asdict(self).items():
            if value is not None and value != stored.get(name):
                flag = "--" + name.replace("_", "-")
                was = f"{flag} {stored[name]}" if stored.get(name) is not None else f"no {flag}"
                raise UserError(
                    f"this campaign began with {was}, and --resume cannot change that. "
                    f"Leave {flag} out, or start another campaign with a new --out."
                )
        return Settings(**stored)
