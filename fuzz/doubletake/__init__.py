"""Finds and explains desyncs in deterministic games.

    summary = doubletake.run(target="doubletake.toml", cases=50, out=tmp_path)
    assert summary["failures"] == []

    assert doubletake.fingerprint("fixed.save") == EXPECTED
"""

__version__ = "1.0.0"
__all__ = ["UserError", "fingerprint", "run"]

import os
from pathlib import Path
from typing import Any

from .errors import UserError
from .fingerprints import fingerprint

_Path = str | os.PathLike[str]


def run(
    cases: int | None = None,
    *,
    target: _Path | None = None,
    out: _Path | None = None,
    seed: int | None = None,
    turns: int | None = None,
    hours: float | None = None,
    bot: str | None = None,
    check: str | None = None,
    ref: str | None = None,
    against: str | None = None,
    known: _Path | None = None,
    corpus: _Path | None = None,
    strict: bool = False,
    resume: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    quiet: bool = True,
) -> dict[str, Any]:
    """Runs a campaign. The arguments are the flags of `doubletake run`.

    Returns what summary.json holds, with "out" (the campaign's folder) and "exit_code" (0 or 1).
    Raises UserError where the command would exit with 2, as when nothing could be checked.
    """
    # Imported here, so that `fingerprint` needs nothing but the standard library.
    from .campaign.driver import Means, run_campaign
    from .campaign.settings import Settings

    def text(path: _Path | None) -> str | None:
        return None if path is None else os.fspath(path)

    settings = Settings(
        cases=cases,
        hours=hours,
        seed=seed,
        turns=turns,
        bot=bot,
        check=check,
        target=text(target),
        ref=ref,
        against=against,
        strict=strict or None,
        known=text(known),
        corpus=text(corpus),
    )
    means = Means(Path(out) if out else None, resume, jobs, scheduler, quiet=quiet)
    summary = run_campaign(settings.with_local_target(means.out), means)
    if summary.interrupted:
        raise KeyboardInterrupt
    if summary.exit_code == 2:
        raise UserError(f"no verdict: {summary.doubt}.")
    return {**summary.to_json(), "out": str(summary.out), "exit_code": summary.exit_code}
