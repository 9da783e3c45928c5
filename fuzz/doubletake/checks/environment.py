"""The locale, time zone, date, working folder and the player's options."""

import datetime
import functools
import re
import shlex
import subprocess
import zoneinfo
from pathlib import Path
from random import Random

from ..drivers import native
from ..model.game import Game
from ..model.trial import Setting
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


class Environment(Check):
    name = "environment"
    differs = "Locale, time zone, date, working folder, options"
    shows = True
    per_process = True

    def gaps(self, game: Game) -> dict[str, str]:
        by_clock = game.target.state.fields and not game.seeded
        lacking = {
            "date": SEEDED_BY_CLOCK if by_clock else not native.shim() and NO_COMPILER,
            "locale": not _locale_path() and NO_LOCALES,
            "zone": not _has_zones() and NO_ZONES,
        }
        return {part: why for part, why in lacking.items() if why} | super().gaps(game)

    def controls(self, game: Game) -> dict[str, Setting]:
        return {} if "date" in self.gaps(game) else {"date": Setting({"date": None})}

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

    def describe(self, setting: Setting) -> str:
        return "; ".join(f"{name} {value}" for name, value in setting.options.items())

    def facet(self, setting: Setting) -> str:
        return str(setting.options.get("args", ""))

    def pin(self, game: Game, setting: Setting) -> Setting:
        if (
            game.target.host
            or "date" in self.gaps(game)
            or not {"date", "zone"} & setting.options.keys()
        ):
            return Setting()
        return Setting({"date": str(datetime.datetime.now().replace(microsecond=0))})
