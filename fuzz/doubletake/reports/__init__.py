"""Turns a campaign's folder into reports, for people and for CI. Nothing here runs a game.

`summary` reads the database and the failure folders into one `Summary`, with a row for each
distinct bug and the exit status. It is also what summary.json holds. `terminal`, `html` and `junit`
each present that summary, and they share their wording:

  words, facts, suspects     the sentences about a campaign, a bug and its suspect lines
  reach                      the sentences about coverage and progress
  screens                    which cells of two screenshots differ
  commands                   the commands that a report tells its reader to run
  charts, slider, timeline   data for the page's graphics; its templates are in page/
"""

import json
from pathlib import Path

from ..store import out_folder, recordings
from ..support.files import write_atomically
from . import html, junit, summary
from .summary import Summary

__all__ = ["Summary", "write_all"]


def write_all(out: Path) -> Summary:
    out_folder.require_own_reports(out)
    found = summary.read(out)
    write_atomically(out / "summary.json", json.dumps(found.to_json(), indent=1) + "\n")
    write_atomically(out / "junit.xml", junit.render(found))
    write_atomically(out / "index.html", html.render(found))
    if lcov := found.code_map and found.code_map.lcov(found.points):
        write_atomically(out / out_folder.LCOV, lcov)
    recordings.write(out, found.about["game"], found.recordings)
    return found
