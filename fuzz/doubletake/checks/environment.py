"""The locale, time zone, date, working folder and the player's options."""

import datetime
import functools
import glob
import re
import shlex
import subprocess
from pathlib import Path
from random import Random
from typing import Any

from .. import cache
from ..driving.plan import Plan
from ..errors import Unavailable
from ..game import Game
from ..trial import Setting
from .base import Check, Subject

# A decimal comma with grouped thousands, and a dotless i.
LOCALES = ("de_DE", "tr_TR")
# POSIX rules, which need no time zone files.
ZONES = ("<+14>-14", "<-12>12", "<+0545>-5:45", "CET-1CEST,M3.5.0,M10.5.0/3")
FOLDERS = ("a folder with spaces", "spielstände-游戏", "x" * 120)
OPTIONS_SHARE = 0.5
NO_FAKETIME = "faking the date needs libfaketime: apt-get install faketime"
NO_LOCALES = "other locales need their definitions: apt-get install locales"


@functools.cache
def _faketime() -> str | None:
    patterns = ("/usr/lib/*/faketime", "/usr/lib*/faketime", "/usr/local/lib/faketime")
    found = [path for folder in patterns for path in glob.glob(f"{folder}/libfaketimeMT.so.1")]
    return found[0] if found else None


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


class Environment(Check):
    name = "environment"
    per_process = True

    def gaps(self, game: Game) -> dict[str, str]:
        return {
            **({} if _faketime() else {"date": NO_FAKETIME}),
            **({} if _locale_path() else {"locale": NO_LOCALES}),
        }

    def vary(self, subject: Subject, rng: Random) -> Setting:
        options: dict[str, Any] = {"folder": rng.choice(FOLDERS), "zone": rng.choice(ZONES)}
        locale = rng.choice(LOCALES)
        date = datetime.datetime(2001, 1, 1) + datetime.timedelta(hours=rng.randrange(24 * 13000))
        if _locale_path():
            options["locale"] = locale
        if _faketime():
            options["date"] = str(date)
        if (choices := subject.game.target.option_args) and rng.random() < OPTIONS_SHARE:
            options["args"] = shlex.join(rng.choice(choices))
        return Setting(options)

    def apply(self, setting: Setting, plan: Plan) -> None:
        options = setting.options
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
            if not (path := _locale_path()) or options["locale"] not in LOCALES:
                raise Unavailable(NO_LOCALES)
            name = f"{options['locale']}.UTF-8"
            # LANGUAGE keeps messages as they were: a translated screen is no desync.
            plan.environment.update(LOCPATH=path, LC_ALL=name, LANG=name, LANGUAGE="en")
        if "date" in options:
            if not (library := _faketime()):
                raise Unavailable(NO_FAKETIME)
            plan.preload.append(library)
            plan.environment.update(
                FAKETIME=f"@{datetime.datetime.fromisoformat(options['date'])}",
                FAKETIME_DONT_FAKE_MONOTONIC="1",
                FAKETIME_DISABLE_SHM="1",
                NO_FAKE_STAT="1",
            )

    def describe(self, setting: Setting) -> str:
        return "; ".join(f"{name} {value}" for name, value in setting.options.items())

    def facet(self, setting: Setting) -> str:
        return str(setting.options.get("args", ""))

    def pin(self, setting: Setting) -> Setting:
        if not _faketime() or not {"date", "zone"} & setting.options.keys():
            return Setting()
        return Setting({"date": str(datetime.datetime.now().replace(microsecond=0))})
