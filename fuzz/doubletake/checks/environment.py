"""The locale, time zone, date and hour, working folder, and the player's options and settings."""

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
from ..model import script
from ..model.game import Game
from ..model.trial import Setting, Trial
from ..support import cache
from ..support.errors import Unavailable
from .base import Check, Effects, Part, controls, gaps
from .plan import Plan
from .played_case import PlayedCase

# A decimal comma with grouped thousands, and a dotless i.
LOCALES = ("de_DE", "tr_TR")
# +14, -12, +5:45 and summer time. By name, since Node ignores POSIX rules.
ZONES = ("Pacific/Kiritimati", "Etc/GMT+12", "Asia/Kathmandu", "Europe/Berlin")
FOLDERS = ("a folder with spaces", "spielstände-游戏", "x" * 120)
FIRST_DAY, DAYS = datetime.datetime(2001, 1, 1), 13000
OPTIONS_SHARE = 0.5  # Of its runs, those with 'option_args'. Chosen by judgement, as is the next.
SETTINGS_EVERY = 8  # One case in this many is replayed in a home with changed settings.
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


def _date_gap(game: Game) -> str:
    if game.facts.virtual_system and game.has_state and not game.seeded:
        return SEEDED_BY_CLOCK
    return "" if native.shim() else NO_COMPILER


def with_date_fixed(game: Game, trial: Trial) -> Trial:
    """Gives run a today's date for good, lest a rerun on another day happen to agree with run b."""
    name = Environment.name
    varied = trial.b.get(name, Setting()).options.keys() & {"date", "zone"}
    if not varied or name in trial.a:
        return trial
    if game.facts.virtual_system or "date" in gaps(Environment(), game):
        return trial
    now = datetime.datetime.now().replace(microsecond=0)
    return trial.with_setting("a", name, Setting({"date": str(now)}))


class Environment(Check):
    name = "environment"
    differs = "Locale, time zone, date, working folder, options, settings"
    changes_screen = True
    per_process = True

    def parts(self, game: Game) -> dict[str, Part]:
        parts = {
            "date": Part(_date_gap(game), Setting({"date": None})),
            "locale": Part("" if _locale_path() else NO_LOCALES),
            "zone": Part("" if _has_zones() else NO_ZONES),
        }
        if game.records and game.target.keys.options:
            parts["settings"] = Part(control=Setting({"settings": []}))
        return parts

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        drawn = {
            "folder": rng.choice(FOLDERS),
            "zone": rng.choice(ZONES),
            "locale": rng.choice(LOCALES),
            "date": str(FIRST_DAY + datetime.timedelta(hours=rng.randrange(24 * DAYS))),
        }
        unusable = gaps(self, case.game)
        options = {part: value for part, value in drawn.items() if part not in unusable}
        if (choices := case.game.target.option_args) and rng.random() < OPTIONS_SHARE:
            options["args"] = shlex.join(rng.choice(choices))
        return Setting(options)

    def trials(self, case: PlayedCase) -> Iterator[Trial]:
        """Live play may rightly follow the player's settings, but a replay must bring its own."""
        if case.number % SETTINGS_EVERY == 0 and "settings" in controls(self, case.game):
            known, rng = case.game.target.keys.options, case.rng("settings")
            chosen = [" ".join(keys) for keys in rng.sample(known, rng.randint(1, len(known)))]
            yield replace(case.trial, b={self.name: Setting({"settings": chosen})})

    def apply(self, setting: Setting, plan: Plan) -> None:
        options = setting.options
        for part, why in gaps(self, plan.game).items():
            if part in options:
                raise Unavailable(why)
        if "folder" in options:
            plan.folder_name = re.sub(r"[/.\0]", "_", options["folder"])
        if "args" in options:
            # Only the target file may say what runs; a failure folder could come from anyone.
            listed = {shlex.join(args): args for args in plan.game.target.option_args}
            if options["args"] not in listed:
                raise Unavailable(f"the target file's 'option_args' lack {options['args']}.")
            plan.args = listed[options["args"]]
        if "settings" in options:
            plan.used_home = script.parse(" ".join(options["settings"]))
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
        if len(chosen) > 1:
            for n in range(len(chosen)):
                yield Setting({**setting.options, "settings": chosen[:n] + chosen[n + 1 :]})

    def effects(self, setting: Setting) -> Effects:
        options = setting.options
        return Effects("settings" if "settings" in options else str(options.get("args", "")))

    def describe(self, setting: Setting) -> str:
        if "settings" in setting.options:
            keys = ", ".join(setting.options["settings"])
            return f"a home in which an earlier game changed its settings by {keys}"
        return "; ".join(f"{name} {value}" for name, value in setting.options.items())
