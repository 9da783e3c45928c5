"""What a campaign tells people and CI. Nothing here runs a command."""

import json
from pathlib import Path

from ..support.files import write_atomically
from . import html, junit, summary
from .summary import Summary

__all__ = ["Summary", "write_all"]


def write_all(out: Path) -> Summary:
    found = summary.read(out)
    write_atomically(out / "summary.json", json.dumps(found.to_json(), indent=1) + "\n")
    write_atomically(out / "junit.xml", junit.render(found))
    write_atomically(out / "index.html", html.render(found))
    return found
