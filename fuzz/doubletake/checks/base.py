"""A check: one way in which two runs of a game can be made to differ, and all that follows from it.

A new one needs `name`, `differs`, `vary`, `apply` and `describe`. The rest has defaults.
"""

from dataclasses import replace
from random import Random
from typing import Iterable, Iterator, Protocol, Sequence

from ..model.case import Case
from ..model.cause import Cause
from ..model.game import Game
from ..model.moment import Moment
from ..model.note import Note
from ..model.outcome import Failure, Outcome
from ..model.script import parse, spell_step
from ..model.step import Steps
from ..model.target import State, Target
from ..model.trial import Setting, Trial
from .plan import Plan
from .subject import Subject

TRIAGE_TRIES = 8
PLAYBACK_TRIES = 3
NEEDS_PORTING = "the game must be ported, as in docs/tutorial.md"
NEEDS_STATE = "the target file must name the game's state under [state]"


class Judging(Protocol):
    """What runs a check's experiments."""

    @property
    def game(self) -> Game:
        """The game under test."""

    @property
    def checks(self) -> tuple[str, ...]:
        """Those that were asked for, and can run."""

    def failure(self, trial: Trial) -> Failure | None:
        """Runs the trial alone."""

    def outcome(self, trial: Trial) -> Outcome:
        """The same, with all that came of it."""

    def but(
        self, patience: float | None = None, attempts: int | None = None, pinpoints: bool = False
    ) -> "Judging":
        """The same, with other limits."""


class Check:
    name: str
    differs: str  # What differs in the second run, for `doctor` and the reports.
    capabilities: tuple[str, ...] = ()  # What the game must offer.
    by_default = True
    varies = True  # If not, its second run is the game's own replay, or else the same again.
    share = 0.4  # Of second runs, those that include it.
    per_process = False  # Cases that share a process must share the setting.
    cosmetic = False  # It only changes what the game shows, or when.
    shows = False  # It may rightly change a screen, so it needs more than screens to compare.
    optional = False  # Many games have no use for it, so --strict does not insist.
    takes_time = False  # It presses keys of its own, during which a game in real time runs on.
    interrupts = True  # Its events come between steps, and are no part of one.

    # Whether it can run.

    def builds(self, target: Target) -> tuple[str, ...]:
        """The further builds to make when it is asked for."""
        return ()

    def is_implied(self, game: Game) -> bool:
        """Whether the other flags ask for it."""
        return False

    def needs(self, game: Game) -> tuple[str, ...]:
        """Its `capabilities`, unless it has another way into this game."""
        return self.capabilities

    def missing(self, game: Game) -> str | None:
        """Why it cannot run, with the remedy."""
        if lacking := [name for name in self.needs(game) if not game.can(name)]:
            if game.facts.unmodified:
                return NEEDS_PORTING
            noun = "capabilities" if lacking[1:] else "capability"
            return f"the game must offer the {' and '.join(map(repr, lacking))} {noun}"
        if not game.comparable:
            return "the game must offer 'checkpoint', or the target file set compare_screens"
        return None

    def needs_word(self, game: Game) -> bool:
        """Whether it runs only if the user names it."""
        return self.shows and game.checkpoints_are_screens

    def compares_screens(self, game: Game) -> bool:
        """Whether a game with [state] must also show the same, as it would have to with none."""
        if not self.shows:
            return True
        stateless = replace(game, target=replace(game.target, state=State()))
        return self.name in game.named_checks and not (self.takes_time or self.missing(stateless))

    def gaps(self, game: Game) -> dict[str, str]:
        """The parts of it that cannot run, each with its remedy."""
        prefix = f"{self.name}:"
        return {
            k.removeprefix(prefix): why for k, why in game.broken.items() if k.startswith(prefix)
        }

    def controls(self, game: Game) -> dict[str, Setting]:
        """For each part that loads a tool into the game, a setting that loads it and no more."""
        return {}

    # In a first run.

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        """What a person might do in this respect, in `length` steps."""
        return Setting()

    def watching(self, game: Game, radius: int, screens: bool) -> Setting:
        """What a bot does by looking, which a rerun without the bot must do too."""
        return Setting()

    def crowding(self, neighbours: Sequence[Trial]) -> Setting:
        """What recreates a process that held these other games."""
        return Setting()

    def as_noted(self, game: Game, notes: Sequence[Note]) -> Setting:
        """What a player did in this respect, by the notes in their recording."""
        return Setting()

    # In a second run.

    def mixes(self, game: Game) -> bool:
        """Whether it takes part in second runs, with `vary`."""
        return bool(self.share)

    def vary(self, subject: Subject, rng: Random) -> Setting:
        """A random setting."""
        raise NotImplementedError

    def is_due(self, subject: Subject) -> bool:
        """Whether the case is too good a chance to be left to `share`."""
        return False

    def dealt(self, game: Game, serial: int) -> Setting:
        """For a check that goes through its settings in turn: that of the n-th process."""
        return Setting()

    def own_trials(self, subject: Subject, case: Case) -> Iterator[Trial]:
        """Trials that share nothing with other checks. They are run until one fails."""
        return iter(())

    def attempts(self, subject: Subject) -> Iterator[Trial]:
        """The trials by which `triage` rules it out."""
        played = subject.trial
        for attempt in range(TRIAGE_TRIES):
            setting = self.vary(replace(subject, number=attempt), Random(attempt))
            yield replace(played, b={**played.a, self.name: setting}, replayed=False)

    def for_playback(self, game: Game) -> Iterator[Setting]:
        """The settings under which `triage` plays a recording that notes no keys."""
        for attempt in range(PLAYBACK_TRIES if self.per_process else 0):
            subject = Subject(game, attempt, Trial(0, False, ()), (0,))
            yield self.vary(subject, Random(attempt))
        yield from filter(None, (self.dealt(game, n) for n in range(len(game.rivals))))

    def apply(self, setting: Setting, plan: Plan) -> None:
        """Raises Unavailable if this machine or build cannot do what the setting says."""
        raise NotImplementedError

    def review(self, judge: Judging, trial: Trial, outcome: Outcome) -> Failure | None:
        """The failure of a trial that it takes part in, unless it allows for that."""
        return outcome.failure

    def may_rightly_differ(self, judge: Judging, trial: Trial) -> bool:
        """Whether two live runs that differ in this respect need not agree."""
        return False

    # Narrowing and shrinking.

    def milder(self, setting: Setting) -> Iterator[Setting]:
        """Settings that tell one cause from another, most telling first."""
        for name in setting.options:
            options = {key: value for key, value in setting.options.items() if key != name}
            yield Setting(options, setting.events)

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        """Further shrinking, beyond `milder` and the dropping of events."""
        return iter(())

    def plainer(self, judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
        """Other ways to the same code, so that a bug has one cause. The first to fail wins."""
        return iter(())

    def extra_keys(self, setting: Setting) -> int:
        """How many steps the setting takes of its own."""
        return 0

    # For a check whose bugs show under every other check too.

    def is_cure(self, judge: Judging, trial: Trial) -> bool:
        """Whether the trial passes once this check's kind of bug is made harmless."""
        return False

    def may_underlie(self, judge: Judging, cause: Cause) -> bool:
        """Whether a narrowed failure could still be of its kind."""
        return False

    def isolate(self, judge: Judging, trial: Trial) -> tuple[Trial, Failure] | None:
        """A trial of these steps whose sides differ in this alone, and which fails for that."""
        return None

    def may_pose_as(self, cause: Cause) -> bool:
        """As `may_underlie`, but only if what `isolate` finds parts in the very same fields."""
        return False

    def extremes(self, game: Game) -> Iterator[Setting]:
        """Settings that show the bugs of its kind which later checks meet in passing."""
        return iter(())

    def owns(self, trial: Trial) -> bool:
        """Whether `isolate` made the trial."""
        return False

    # What identifies its bugs.

    def facet(self, setting: Setting) -> str:
        """What kind of bug needs this setting, once no milder one will do."""
        return ""

    def isolated_as(self, setting: Setting) -> tuple[str, ...]:
        """The name of a bug that `isolate` showed with this on side b: as if narrowing had."""
        return (f"{self.name} {self.facet(setting)}".strip(),)

    def names_field(self, setting: Setting) -> bool:
        """Whether the field that this setting changes directly tells one bug from another."""
        return False

    def is_bystander(self, trial: Trial) -> bool:
        """Whether it only sets the scene for another check's bug."""
        return False

    def restorations(self, setting: Setting) -> Iterable[Moment]:
        """When the game has just rebuilt its state, and may have left out a part."""
        return ()

    # In a failure folder.

    def describe(self, setting: Setting) -> str:
        raise NotImplementedError

    def advice(self, setting: Setting) -> str:
        """How to mend a bug that needs this setting, where no line can say so."""
        return ""

    def keys_before(self, setting: Setting) -> tuple[str, Steps]:
        """The steps that the setting takes before the trial's first, and words on what they are."""
        return "", ()

    def pin(self, game: Game, setting: Setting) -> Setting:
        """What side a must fix, lest another day or machine happen to agree with side b."""
        return Setting()

    def builds_of(self, setting: Setting) -> tuple[str, ...]:
        """The further builds that a rerun needs."""
        return ()


def scattered(rng: Random, length: int, one_in: int) -> list[int]:
    """About one in `one_in` of the positions from 0 to `length`, and a few in any case."""
    return sorted({int(rng.random() * (length + 1)) for _ in range(max(3, length // one_in))})


def shortened(script: str) -> Iterator[str]:
    """`script` with a span of its steps left out, the widest spans first."""
    words = [*map(spell_step, parse(script))]
    width = len(words)
    while width:
        for start in reversed(range(0, len(words), width)):
            yield " ".join(words[:start] + words[start + width :])
        width //= 2
