"""Renders index.html, one page that opens offline. Its templates are in page/."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from ..checks import CHECKS
from ..model.outcome import DIFFERENCES
from ..model.script import spell_step
from ..support.text import clip, plural, printable
from ..support.version import __version__
from . import charts, commands, facts, reach, screens, slider, suspects, timeline, words
from .summary import Summary

_PAGE = Path(__file__).with_name("page")


def _as_text(value: Any) -> Any:
    """Makes control characters harmless, as Jinja's autoescape does for markup."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(
        clip=clip,
        plural=plural,
        number="{:,.0f}".format,
        duration=charts.duration,
        filled_in=commands.filled_in,
    )
    environment.globals.update(
        words=words,
        charts=charts,
        commands=commands,
        facts=facts,
        reach=reach,
        suspects=suspects,
        slider=slider,
        timeline=timeline,
        checks=CHECKS,
        DIFFERENCES=DIFFERENCES,
        spell=spell_step,
        version=__version__,
    )
    return environment


def render(summary: Summary) -> str:
    style, script = ((_PAGE / name).read_text("utf-8") for name in ("report.css", "report.js"))
    template = _environment().get_template("report.html")
    return template.render(
        summary=summary,
        about=summary.about,
        masks=screens.masks_in(summary.about["target_text"]),
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
