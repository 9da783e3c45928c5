"""Finds and explains crashes, hangs and desyncs in games.

    summary = doubletake.run(target="doubletake.toml", cases=50, out=tmp_path)
    assert summary["failures"] == []

    assert doubletake.fingerprint("fixed.save") == EXPECTED
"""

__all__ = ["UserError", "__version__", "fingerprint", "run"]

import os
import sqlite3
from typing import Any, Sequence

from .fingerprint.labels import fingerprint
from .support.errors import UserError
from .support.version import __version__

_Path = str | os.PathLike[str]


def run(
    cases: int | None = None,
    *,
    target: _Path | None = None,
    program: Sequence[_Path] = (),
    unconfined: bool = False,
    saves: _Path | None = None,
    share_saves: bool = False,
    out: _Path | None = None,
    seed: int | str | None = None,
    steps: int | None = None,
    turns: int | None = None,
    hours: float | None = None,
    bot: str | None = None,
    check: str | None = None,
    ref: str | None = None,
    against: str | None = None,
    known: _Path | None = None,
    corpus: _Path | None = None,
    generation: int | None = None,
    shrink_seconds: float | None = None,
    blame_seconds: float | None = None,
    strict: bool = False,
    fail_fast: bool = False,
    resume: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    max_disk_mb: int | None = None,
    quiet: bool = True,
) -> dict[str, Any]:
    """Runs a campaign. The arguments are the flags of `doubletake run`.

    `program` is what follows `--`. `seed` may be the decimal text that a summary holds. `turns` is
    another name for `steps`. `quiet=False` prints the progress.

    Returns what summary.json holds, with "out" (the campaign's folder) and "exit_code" (0 or 1).
    Raises UserError where the command would exit with 2, as when nothing could be checked.
    """
    if isinstance(seed, str) and seed.isdecimal():
        seed = int(seed)
    if steps is None:
        steps = turns
    flags = dict(locals())

    # These are imported here, so that `fingerprint` needs nothing but the standard library.
    from .campaign.driver import run_campaign
    from .campaign.settings import from_flags

    try:
        summary = run_campaign(*from_flags(flags))
    except (OSError, sqlite3.Error) as error:
        raise UserError(str(error)) from error
    if summary.interrupted:
        raise KeyboardInterrupt
    if summary.exit_code == 2:
        raise UserError(f"no verdict: {summary.doubt}.")
    return {**summary.to_json(), "out": str(summary.out), "exit_code": summary.exit_code}
