"""index.html: one page that opens offline. Its parts are in page/."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from ..checks import CHECKS
from ..model.script import spell_step
from ..model.target import Rectangle
from ..support.errors import UserError
from ..support.text import clip, plural, printable
from ..support.version import __version__
from ..targets import target_file
from . import charts, slider, timeline, words
from .summary import Summary

_PAGE = Path(__file__).with_name("page")


def _as_text(value: Any) -> Any:
    """Autoescape disarms markup; this disarms control characters."""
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
        clip=clip, plural=plural, number="{:,.0f}".format, duration=charts.duration
    )
    environment.globals.update(
        words=words,
        charts=charts,
        slider=slider,
        timeline=timeline,
        checks=CHECKS,
        spell=spell_step,
        version=__version__,
    )
    return environment


def _masks(summary: Summary) -> tuple[Rectangle, ...]:
    try:
        return target_file.parse(summary.about["target_text"], Path()).screen.masks
    except UserError:  # The campaign may be another version's.
        return ()


def render(summary: Summary) -> str:
    style, script = ((_PAGE / name).read_text("utf-8") for name in ("report.css", "report.js"))
    template = _environment().get_template("report.html")
    return template.render(
        summary=summary,
        about=summary.about,
        masks=_masks(summary),
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
