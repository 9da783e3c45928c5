"""A failure folder: all that is needed to read, rerun and mend one bug."""

import json
import shutil
from pathlib import Path
from typing import Iterable, Sequence

from . import checks, files, git
from .bug import VERSION, Bug, Origin
from .diagnosis.explain import Explanation
from .errors import UserError
from .game import Game
from .target import Target

RECORD = "failure.json"
_REMEDY = "Name a folder from a campaign's failures/, copied whole."


def origin_of(game: Game, target: Target, is_default: bool) -> Origin:
    """`target` is the user's own; the game's may lie in a working tree of another commit."""
    top = git.repository(target.path.parent)
    return Origin(
        target_name=target.name,
        target_path=str(target.path),
        target_in_repository=str(target.path.relative_to(top)) if top else None,
        default_target=is_default,
        folder="",
        verifier=game.verifier,
        against=game.previous.provenance["commit"] if game.previous else None,
        provenance={name: value for name, value in game.provenance.items() if name != "diff"},
    )


def write(folder: Path, explanation: Explanation, game: Game) -> None:
    """Replaces `folder` whole, so that a crash leaves no half of one."""
    bug = explanation.bug
    record = bug.to_json()
    record["origin"]["folder"] = str(folder.resolve())
    stills = json.dumps(record.pop("stills"), separators=(",", ":"))
    contents = {
        **explanation.files,
        # The pictures are long and for no one to read, so they get one line at the end.
        RECORD: f'{json.dumps(record, indent=1)[:-2]},\n "stills": {stills}\n}}\n'.encode(),
        "keys.txt": f"{' '.join(bug.trial.keys)}\n".encode(),
        "target.toml": game.target.text.encode(),
    }
    if diff := game.provenance.get("diff"):
        contents["uncommitted.diff"] = diff.encode(errors="surrogateescape")
    partial, old = (folder.with_name(f".{folder.name}.{age}") for age in ("partial", "old"))
    for stale in (partial, old):
        shutil.rmtree(stale, ignore_errors=True)
    partial.mkdir(parents=True)
    for name, data in contents.items():
        (partial / name).write_bytes(data)
    if folder.exists():
        folder.rename(old)
    partial.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def tidy(failures: Path, ids: Iterable[str]) -> None:
    """After a crash: puts back a folder that was being replaced, and drops unrecorded ones."""
    wanted = set(ids)
    for old in failures.glob(".*.old"):
        if not (folder := old.with_name(old.name.split(".")[1])).exists():
            old.rename(folder)
    for folder in failures.glob("*"):
        ours = folder.suffix in (".partial", ".old") or (folder / RECORD).exists()
        if ours and folder.name not in wanted:
            shutil.rmtree(folder, ignore_errors=True)


def read(folder: Path) -> Bug:
    path = folder / RECORD
    data = files.read_versioned(path, "failure", VERSION, _REMEDY)
    try:
        bug = Bug.from_json(data)
        for trial in (bug.trial, bug.original):
            checks.describe(trial.a), checks.describe(trial.b), checks.length(trial)
        return bug
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}. {_REMEDY}") from None
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise UserError(f"{path} is damaged: a variation is wrong ({error!r}). {_REMEDY}") from None


def find(path: Path) -> list[Path]:
    """`path` if it is a failure folder; else those in it, or in its failures/."""
    if not path.is_dir():
        cause = "a file, not a folder" if path.exists() else "no such folder"
        raise UserError(f"{path}: {cause}. {_REMEDY}")
    if (path / RECORD).exists() or (path / "keys.txt").exists():
        return [path]
    parent = path / "failures" if (path / "failures").is_dir() else path
    inside = (child for child in parent.iterdir() if not child.name.startswith("."))
    return sorted(
        child for child in inside if any((child / n).exists() for n in (RECORD, "keys.txt"))
    )


def find_some(paths: Sequence[Path]) -> list[Path]:
    if folders := [folder for path in paths for folder in find(path)]:
        return folders
    raise UserError(f"{paths[0]} holds no failure folder: no {RECORD} is in it. {_REMEDY}")
