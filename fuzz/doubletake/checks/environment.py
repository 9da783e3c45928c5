"""The locale, time zone, date and hour, working folder, and the player's options and settings."""

import contextlib
import datetime
import functools
import re
import shlex
import subprocess
import zoneinfo
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Iterator

from ..drivers import native
from ..drivers.connect import open_session
from ..drivers.connection import Refused, Stopped
from ..drivers.launcher import Launcher
from ..drivers.setup import Setup
from ..model import script
from ..model.case import Case
from ..model.game import Game
from ..model.step import Steps
from ..model.trial import Setting, Trial
from ..support import cache
from ..support.errors import Unavailable
from .base import Check
from .plan import Plan
from .subject import Subject

# A decimal comma with grouped thousands, and a dotless i.
LOCALES = ("de_DE", "tr_TR")
# +14, -12, +5:45 and summer time. By name, since Node ignores POSIX rules.
ZONES = ("Pacific/Kiritimati", "Etc/GMT+12", "Asia/Kathmandu", "Europe/Berlin")
FOLDERS = ("a folder with spaces", "spielstände-游戏", "x" * 120)
FIRST_DAY, DAYS = datetime.datetime(2001, 1, 1), 13000
OPTIONS_SHARE = 0.5
SETTINGS_EVERY = 8  # Cases.
NO_COMPILER = f"moving the date needs a C compiler: apt-get install {native.SHIM_PACKAGES}"
SEEDED_BY_CLOCK = "the game may take its seed from the clock, so pass it {seed} in 'play'"
NO_ZONES = "other time zones need their definitions: apt-get install tzdata"
NO_LOCALES = "other locales need their definitions: apt-get install locales"


@functools.cache
def _locale_path() -> str | None:
    """A folder of compiled locales, so that the system need not have generated them."""

    def compile_into(folder: Path) -> None:
        for name in LOCALES:
            command = ["localedef", "-i", name, "-f", "UTF-8", str(folder / f"{name}.UTF-8")]
            subprocess.run(command, check=True, capture_output=True)

    try:
        return str(cache.entry("locales-" + "-".join(LOCALES), compile_into))
    except (OSError, subprocess.CalledProcessError):
        return None


@functools.cache
def _has_zones() -> bool:
    return any(Path(folder, ZONES[0]).exists() for folder in zoneinfo.TZPATH)


def _used_home(earlier: Setup, steps: Steps, launcher: Launcher) -> Path:
    """A home in which a game has taken these steps, and quit."""
    home = launcher.new_folder()
    setup = replace(earlier, home=lambda _: home)
    with contextlib.closing(open_session(launcher, setup)) as session:
        with contextlib.suppress(Stopped, Refused):  # What it has written by then will do.
            session.begin(setup)
            session.apply(steps)
            session.quit()
    return home


class Environment(Check):
    name = "environment"
    differs = "Locale, time zone, date, working folder, options, settings"
    shows = True
    per_process = True

    def gaps(self, game: Game) -> dict[str, str]:
        by_clock = game.facts.virtual_system and game.has_state and not game.seeded
        lacking = {
            "date": SEEDED_BY_CLOCK if by_clock else not native.shim() and NO_COMPILER,
            "locale": not _locale_path() and NO_LOCALES,
            "zone": not _has_zones() and NO_ZONES,
        }
        return {part: why for part, why in lacking.items() if why} | super().gaps(game)

    def controls(self, game: Game) -> dict[str, Setting]:
        controls = {"date": Setting({"date": None})}
        if game.records and game.target.keys.options:
            controls["settings"] = Setting({"settings": []})
        return {part: own for part, own in controls.items() if part not in self.gaps(game)}

    def vary(self, subject: Subject, rng: Random) -> Setting:
        drawn = {
            "folder": rng.choice(FOLDERS),
            "zone": rng.choice(ZONES),
            "locale": rng.choice(LOCALES),
            "date": str(FIRST_DAY + datetime.timedelta(hours=rng.randrange(24 * DAYS))),
        }
        gaps = self.gaps(subject.game)
        options = {part: value for part, value in drawn.items() if part not in gaps}
        if (choices := subject.game.target.option_args) and rng.random() < OPTIONS_SHARE:
            options["args"] = shlex.join(rng.choice(choices))
        return Setting(options)

    def _with_settings(self, subject: Subject, rng: Random) -> Iterator[Trial]:
        """Live play may rightly follow the settings, but a replay must bring its own."""
        if "settings" in self.controls(subject.game):
            known = subject.game.target.keys.options
            chosen = [" ".join(keys) for keys in rng.sample(known, rng.randint(1, len(known)))]
            yield replace(subject.trial, b={self.name: Setting({"settings": chosen})})

    def own_trials(self, subject: Subject, case: Case) -> Iterator[Trial]:
        due = case.number % SETTINGS_EVERY == 0
        return self._with_settings(subject, case.rng("settings")) if due else iter(())

    def attempts(self, subject: Subject) -> Iterator[Trial]:
        yield from super().attempts(subject)
        yield from self._with_settings(subject, Random(0))

    def apply(self, setting: Setting, plan: Plan) -> None:
        options, gaps = setting.options, self.gaps(plan.game)
        for part in gaps.keys() & options.keys():
            raise Unavailable(gaps[part])
        if "folder" in options:
            plan.folder_name = re.sub(r"[/.\0]", "_", options["folder"])
        if "args" in options:
            # Only the target file may say what runs; a failure folder could come from anyone.
            listed = {shlex.join(args): args for args in plan.game.target.option_args}
            if options["args"] not in listed:
                raise Unavailable(f"the target file's 'option_args' lack {options['args']}.")
            plan.args = listed[options["args"]]
        if "settings" in options:
            steps = script.parse(" ".join(options["settings"]))
            plan.home = functools.partial(_used_home, Setup(plan.game, plan.seed), steps)
        if "zone" in options:
            plan.environment["TZ"] = str(options["zone"])
        if "locale" in options:
            if options["locale"] not in LOCALES:
                raise Unavailable(NO_LOCALES)
            path, name = str(_locale_path()), f"{options['locale']}.UTF-8"
            # LANGUAGE keeps messages as they were: a translated screen is no desync.
            plan.environment.update(LOCPATH=path, LC_ALL=name, LANG=name, LANGUAGE="en")
        if "date" in options:
            plan.shimmed = True
            date = options["date"] and datetime.datetime.fromisoformat(options["date"])
            plan.environment["DOUBLETAKE_DATE"] = str(date or "now")

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        chosen = setting.options.get("settings", ())
        for n in range(len(chosen)) if len(chosen) > 1 else ():
            yield Setting({**setting.options, "settings": chosen[:n] + chosen[n + 1 :]})

    def describe(self, setting: Setting) -> str:
        if "settings" in setting.options:
            keys = ", ".join(setting.options["settings"])
            return f"a home in which an earlier game changed its settings by {keys}"
        return "; ".join(f"{name} {value}" for name, value in setting.options.items())

    def facet(self, setting: Setting) -> str:
        return "settings" if "settings" in setting.options else str(setting.options.get("args", ""))

    def pin(self, game: Game, setting: Setting) -> Setting:
        if (
            game.facts.virtual_system
            or "date" in self.gaps(game)
            or not {"date", "zone"} & setting.options.keys()
        ):
            return Setting()
        return Setting({"date": str(datetime.datetime.now().replace(microsecond=0))})
