"""Finds and explains crashes, hangs and desyncs in games.

    summary = doubletake.run(target="doubletake.toml", cases=50, out=tmp_path)
    assert summary["failures"] == []

    assert doubletake.fingerprint("fixed.save") == EXPECTED
"""

__all__ = ["UserError", "__version__", "fingerprint", "run"]

import os
import shlex
import sqlite3
from pathlib import Path
from typing import Any, Sequence, cast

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
    out: _Path | None = None,
    seed: int | str | None = None,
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

    `program` is what follows `--`. `seed` may be the decimal text that a summary holds.
    `quiet=False` prints the progress.

    Returns what summary.json holds, with "out" (the campaign's folder) and "exit_code" (0 or 1).
    Raises UserError where the command would exit with 2, as when nothing could be checked.
    """
    # Imported here, so that `fingerprint` needs nothing but the standard library.
    from .campaign.driver import run_campaign
    from .campaign.settings import Options, Settings

    def text(path: _Path | None) -> str | None:
        return None if path is None else os.fspath(path)

    settings = Settings(
        cases=cases,
        hours=hours,
        seed=int(seed) if isinstance(seed, str) and seed.isdecimal() else cast(int | None, seed),
        turns=turns,
        bot=bot,
        check=check,
        target=text(target),
        ref=ref,
        against=against,
        strict=strict or None,
        known=text(known),
        corpus=text(corpus),
        generation=generation,
        shrink_seconds=shrink_seconds,
        blame_seconds=blame_seconds,
        fail_fast=fail_fast or None,
        program=program if isinstance(program, str) else shlex.join(map(str, program)) or None,
        typed_in=os.getcwd() if program else None,
        unconfined=unconfined or None,
    )
    disk_mb = Options.max_disk_mb if max_disk_mb is None else max_disk_mb
    options = Options(Path(out) if out else None, resume, jobs, scheduler, disk_mb, quiet)
    try:
        summary = run_campaign(settings.with_local_target(options.out), options)
    except (OSError, sqlite3.Error) as error:
        raise UserError(str(error)) from error
    if summary.interrupted:
        raise KeyboardInterrupt
    if summary.exit_code == 2:
        raise UserError(f"no verdict: {summary.doubt}.")
    return {**summary.to_json(), "out": str(summary.out), "exit_code": summary.exit_code}
