"""`Check`: one way in which two runs of a game can be made to differ.

A new check needs `name`, `differs`, `vary`, `apply` and `describe`. The rest has defaults.
"""

from dataclasses import dataclass
from random import Random
from typing import Iterator, Protocol, Sequence

from ..model.game import Game
from ..model.moment import Moment
from ..model.note import Note
from ..model.outcome import Failure, Outcome, Playback, Transcript
from ..model.rate import Rate, Until
from ..model.script import parse, spell_step
from ..model.step import Steps
from ..model.trial import Setting, Trial
from .plan import Plan
from .played_case import PlayedCase

NEEDS_PORTING = "the game must be ported, as in docs/tutorial.md"
NEW_GAME = "a new game"
NEEDS_STATE = "the target file must name the game's state under [state]"


class Judging(Protocol):
    """The methods of `runs.judge.Judge` that checks use for their experiments."""

    @property
    def game(self) -> Game:
        """The game under test."""

    @property
    def checks(self) -> tuple[str, ...]:
        """The checks that were asked for, and can run."""

    def failure(self, trial: Trial) -> Failure | None:
        """Runs the trial, and returns its failure if it has one."""

    def first_run(self, trial: Trial) -> Transcript:
        """Plays run a alone."""

    def compare(self, trial: Trial, a: Transcript, b: Transcript | Playback) -> Outcome:
        """Compares two finished runs."""

    def recurs(self, trial: Trial, runs: int, until: Until = Until.END) -> Rate:
        """Runs the trial several times, and counts its failures."""

    def for_experiments(self) -> "Judging":
        """Returns a judge with short timeouts, whose findings must be confirmed afterwards."""


@dataclass(frozen=True)
class Part:
    """A part of a check that may be unusable while the others work, such as other locales."""

    gap: str = ""  # Why it cannot run here, with the remedy.
    # If it loads a tool into the game: a setting that loads the tool and changes nothing. A game
    # that fails under this setting cannot bear the tool, which is no bug of the game's.
    control: Setting = Setting()


@dataclass(frozen=True)
class Schedule:
    """How a check takes part in the second runs that all checks share."""

    share: float  # The fraction of those runs in which `vary` is called.
    rotation: Sequence[Setting] = ()  # Successive processes get these settings in turn.


@dataclass(frozen=True)
class Circumstances:
    """What went on around a run, besides its steps, and may have caused its failure."""

    view_radius: int | None = None  # A bot read a view of this size after each step...
    reads_screens: bool = False  # ...and the whole screen too.
    neighbours: Sequence[Trial] = ()  # These games shared its process.
    notes: Sequence[Note] = ()  # A person played it, and the recording notes their pace.


@dataclass(frozen=True)
class Effects:
    """What a setting does to a run, as far as diagnosis and reports need to know."""

    # The kind of bug that needs this setting, such as "load" or "saving". It is part of the bug's
    # signature, so it must stay the same from one release to the next.
    facet: str = ""
    # The first field that differs is the direct work of the setting, and so tells bugs apart.
    names_field: bool = False
    extra_steps: int = 0  # How many steps it takes of its own.
    steps_before: Steps = ()  # Those of them that come before the trial's first step...
    steps_before_are: str = ""  # ...and words for them, such as "in an earlier game".
    restorations: Sequence[Moment] = ()  # When the game has just rebuilt its state...
    restorer: str = ""  # ...and what has: NEW_GAME, or something that brings back what was saved.
    builds: tuple[str, ...] = ()  # The further builds that it runs.
    advice: str = ""  # How to mend a bug that needs it, where no line of source can say so.


class Check:
    name: str
    differs: str  # What differs in the second run, for `doctor` and the reports.
    capabilities: tuple[str, ...] = ()  # What the game must offer.
    by_default = True
    optional = False  # Many games have no use for it, so --strict does not insist on it.
    compares_builds = False  # Asking for it makes all of the target's builds.
    varies = True  # If not, its second run is the game's own replay, or the same steps again.
    # The fraction of second runs that include it. The shares are chosen by judgement: a run should
    # mix several checks, and the checks that cost further processes should be rarer.
    share = 0.4
    seeks_rare_states = False  # It is also included whenever a case reached a rare mark.
    per_process = False  # Cases that share a process must share its setting.
    cosmetic = False  # It only changes what the game shows, or when.
    changes_screen = False  # It may rightly change a screen, so screens alone cannot judge it.
    changes_play = False  # It may rightly change the game, if the recording then replays.
    presses_keys = False  # It presses keys of its own, during which a game in real time runs on.
    interrupts = True  # Its events come between steps, and are no part of one.

    # Whether it can run.

    def missing(self, game: Game) -> str | None:
        """Returns why the check cannot run on this game, with the remedy."""
        return lacking(game, *self.capabilities)

    def parts(self, game: Game) -> dict[str, Part]:
        """Returns its parts by name. An option of the same name stands for a part in a setting."""
        return {}

    # Choosing settings.

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        """Returns what a person might do in this respect in a first run of `length` steps."""
        return Setting()

    def recreate(self, game: Game, circumstances: Circumstances) -> Setting:
        """Returns the setting by which a rerun gets the same circumstances."""
        return Setting()

    def schedule(self, game: Game) -> Schedule:
        return Schedule(self.share)

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        """Returns a random setting for a second run."""
        raise NotImplementedError

    def trials(self, case: PlayedCase) -> Iterator[Trial]:
        """Yields trials that it cannot share with other checks. They are run until one fails."""
        return iter(())

    # Running.

    def apply(self, setting: Setting, plan: Plan) -> None:
        """Raises Unavailable if this machine or build cannot do what the setting says."""
        raise NotImplementedError

    def review(self, judge: Judging, trial: Trial, outcome: Outcome) -> Failure | None:
        """Returns the failure of a trial that it took part in, or None if that is no bug."""
        return outcome.failure

    # Reducing a failure.

    def milder(self, setting: Setting) -> Iterator[Setting]:
        """Yields settings that do less, and so tell one cause from another. The best is first."""
        for name in setting.options:
            yield setting.without(name)

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        """Yields settings that do the same with fewer steps, for the shrinker."""
        return iter(())

    # Explaining a failure.

    def effects(self, setting: Setting) -> Effects:
        return Effects()

    def describe(self, setting: Setting) -> str:
        raise NotImplementedError


def lacking(game: Game, *capabilities: str) -> str | None:
    """Returns why the game cannot offer these capabilities and be compared, with the remedy."""
    if absent := [name for name in capabilities if not game.can(name)]:
        if game.facts.unmodified:
            return NEEDS_PORTING
        noun = "capabilities" if len(absent) > 1 else "capability"
        return f"the game must offer the {' and '.join(map(repr, absent))} {noun}"
    if not game.comparable:
        return "the game must offer 'checkpoint', or the target file set compare_screens"
    return None


def broken_parts(check: Check, game: Game) -> dict[str, str]:
    """Returns the parts whose tools were found to break this game, each with the reason."""
    prefix = f"{check.name}:"
    broken = game.broken.items()
    return {name.removeprefix(prefix): why for name, why in broken if name.startswith(prefix)}


def gaps(check: Check, game: Game) -> dict[str, str]:
    """Returns all of the check's parts that cannot run, each with the reason."""
    unusable = {name: part.gap for name, part in check.parts(game).items() if part.gap}
    return broken_parts(check, game) | unusable


def controls(check: Check, game: Game) -> dict[str, Setting]:
    """Returns the control setting of each usable part that loads a tool."""
    unusable = gaps(check, game)
    parts = check.parts(game).items()
    return {name: part.control for name, part in parts if part.control and name not in unusable}


def scattered(rng: Random, length: int, one_in: int) -> list[int]:
    """Returns about one in `one_in` of the positions from 0 to `length`, and a few in any case."""
    return sorted({int(rng.random() * (length + 1)) for _ in range(max(3, length // one_in))})


def shortened(script: str) -> Iterator[str]:
    """Yields `script` with a span of its steps left out, the widest spans first."""
    words = [*map(spell_step, parse(script))]
    width = len(words)
    while width:
        for start in reversed(range(0, len(words), width)):
            yield " ".join(words[:start] + words[start + width :])
        width //= 2
