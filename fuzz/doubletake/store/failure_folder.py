"""Writes, reads and finds failure folders. Each holds what is needed to read and rerun one bug."""

import contextlib
import json
import shlex
from pathlib import Path
from typing import Any, Sequence

from .. import checks
from ..model import script
from ..model.bug import Bug, Explanation, Origin
from ..model.game import Game
from ..model.moment import Moment
from ..model.target import Target
from ..model.trial import Trial
from ..support import files, git, typed
from ..support.errors import UserError
from ..support.redaction import redact, redact_bytes
from ..targets import own_saves, target_file
from . import upgrade

RECORD = "failure.json"
# Any other file in a folder is the user's.
_OUR_FILES = {
    *(
        RECORD,
        "keys.txt",
        "target.toml",
        "a.log",
        "b.log",
        own_saves.NAME,
        *upgrade.RETIRED_FAILURE_FILES,
    ),
    *("original.replay", "shrunk.replay", "player.replay", "a.state.json", "b.state.json"),
}
_READ = {Trial: Trial.from_json, Moment: Moment.from_json}
_WRITE: typed.Conversions = {Trial: Trial.to_json, Moment: Moment.to_json}
_REMEDY = "Name a folder from a campaign's failures/, copied whole."


def origin_of(game: Game, target: Target, is_default: bool) -> Origin:
    """Describes where a campaign's bugs are found.

    `target` is the user's own file. `game.target` may be a copy in a working tree of another
    commit.
    """
    top = None if target.program else git.repository(target.path.parent)
    return Origin(
        target_name=target.name,
        target_path=str(target.path),
        target_in_repository=str(target.path.relative_to(top)) if top else None,
        default_target=is_default,
        folder="",
        verifier=game.verifier,
        against=game.previous.provenance["commit"] if game.previous else None,
        provenance=dict(game.provenance),
        program=list(target.program),
    )


def _keys(trial: Trial) -> str:
    """Returns the text of keys.txt."""
    lists = [f"# First, {whose}\n{script.spell(s)}\n" for whose, s in checks.keys_before(trial)]
    if not lists:
        return f"{script.spell(trial.steps)}\n"
    then = f"# Then\n{script.spell(trial.steps)}\n" if trial.steps else ""
    return "".join(lists) + then


def write(folder: Path, explanation: Explanation, game: Game) -> None:
    """Replaces `folder` as a whole, so that a crash never leaves half of one."""
    bug = explanation.bug
    record: dict[str, Any] = {
        "format": "doubletake failure",
        "version": upgrade.FAILURE_VERSION,
        **redact(typed.dump(bug, _WRITE)),
    }
    record["origin"]["folder"] = str(folder.resolve())
    # Screenshots are long and nobody reads them, so they go on one line at the end.
    pictures = json.dumps(record.pop("screenshots"), separators=(",", ":"))
    readable = json.dumps(record, indent=1).removesuffix("\n}")
    contents = {
        **{name: redact_bytes(data) for name, data in explanation.files.items()},
        RECORD: f'{readable},\n "screenshots": {pictures}\n}}\n'.encode(),
        "keys.txt": _keys(bug.trial).encode(),
        "target.toml": redact_bytes(game.target.text.encode()),
    }
    if game.target.own_saves and game.target.saves.share:
        contents[own_saves.NAME] = own_saves.pack(game.target.own_saves)
    assert contents.keys() <= _OUR_FILES
    partial, old = (folder.with_name(f".{folder.name}.{age}") for age in ("partial", "old"))
    partial.mkdir(parents=True, exist_ok=True)
    for name, data in contents.items():
        (partial / name).write_bytes(data)
    if folder.exists():
        folder.rename(old)
    partial.rename(folder)
    if old.exists():
        _retire(old, folder)


def _retire(old: Path, new: Path) -> None:
    """Removes a folder that was replaced. What the user had put there moves to the new one."""
    for path in list(old.iterdir()):
        if path.name not in _OUR_FILES:
            path.rename(new / path.name)
    remove(old)


def remove(folder: Path) -> None:
    """Deletes our files, and then the folder unless the user has put files of their own in it."""
    for name in _OUR_FILES:
        (folder / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        folder.rmdir()


def recover(failures: Path) -> None:
    """Finishes or undoes the `write` that a crash interrupted."""
    hidden = "." + "[0-9a-f]" * 6
    for partial in failures.glob(f"{hidden}.partial"):
        remove(partial)
    for old in failures.glob(f"{hidden}.old"):
        folder = failures / old.stem.removeprefix(".")
        if folder.exists():
            _retire(old, folder)
        else:
            old.rename(folder)


def written_in(failures: Path) -> list[Bug]:
    """Returns the bugs whose folders were written there, leaving out any that were copied there."""
    bugs = []
    for record in sorted(failures.glob(f"*/{RECORD}")):
        with contextlib.suppress(UserError):
            bug = read(record.parent)
            if bug.origin.folder == str(record.parent.resolve()):
                bugs.append(bug)
    return bugs


def read(folder: Path) -> Bug:
    path = folder / RECORD
    data = upgrade.failure(files.read_versioned(path, "failure", upgrade.FAILURE_VERSION, _REMEDY))
    try:
        bug = typed.load(Bug, data, _READ)
        if not 0 <= bug.hits <= bug.tries:
            raise ValueError("'hits' is not between 0 and 'tries'")
        for name in bug.trial.checks.union(bug.original.checks) - checks.CHECKS.keys():
            raise ValueError(f"no check is called '{name}'; a newer doubletake may have it")
        for trial in (bug.trial, bug.original):  # These calls raise if a variation is malformed.
            checks.describe(trial.a), checks.describe(trial.b), checks.length(trial)
        return bug
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}. {_REMEDY}") from None
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise UserError(f"{path} is damaged: a variation is wrong ({error!r}). {_REMEDY}") from None


def target_text(folder: Path) -> str:
    """Returns the text of the folder's copy of the target file, or "" if that is gone."""
    try:
        return (folder / "target.toml").read_text("utf-8", errors="replace")
    except OSError:
        return ""


def target_of(bug: Bug, folder: Path, named: Path | None) -> Target:
    """Finds the bug's target file in the user's working tree.

    The folder's own copy is never used, since a folder may come from anyone and a target file holds
    commands.
    """
    origin = bug.origin
    if named or origin.default_target:
        return target_file.load(named)
    if origin.program:
        raise UserError(
            f"{folder} was found with no target file, and no command is ever taken from a folder. "
            f"Name the game yourself, by adding: -- {shlex.join(origin.program)}"
        )
    places = [Path(origin.target_path)]
    if origin.target_in_repository:
        for top in (git.repository(folder), git.repository(Path.cwd())):
            if top:
                places.insert(0, top / origin.target_in_repository)
    else:
        places.insert(0, Path.cwd() / places[0].name)
    if str(folder.resolve()) == origin.folder:
        places.insert(0, places.pop())  # The folder has not moved, so neither has the game.
    for path in places:
        if path.is_file() and folder.resolve() not in path.resolve().parents:
            target = target_file.load(path)
            if target.name == origin.target_name:
                return target
    raise UserError(
        f"{folder} is a failure of '{origin.target_name}', whose target file is not at "
        f"{origin.target_path} or in this checkout. Name it with --target."
    )


def _is_failure_folder(path: Path) -> bool:
    return (path / RECORD).exists() or (path / "keys.txt").exists()


def find(path: Path) -> list[Path]:
    """Returns `path` if it is a failure folder, and otherwise those in it or in its failures/."""
    if not path.is_dir():
        cause = "a file, not a folder" if path.exists() else "no such folder"
        raise UserError(f"{path}: {cause}. {_REMEDY}")
    if _is_failure_folder(path):
        return [path]
    parent = path / "failures" if (path / "failures").is_dir() else path
    visible = (child for child in parent.iterdir() if not child.name.startswith("."))
    return sorted(filter(_is_failure_folder, visible))


def find_some(paths: Sequence[Path]) -> list[Path]:
    """Finds the failure folders under all of `paths`, and raises if there is none."""
    if folders := [folder for path in paths for folder in find(path)]:
        return folders
    raise UserError(f"{paths[0]} holds no failure folder: no {RECORD} is in it. {_REMEDY}")
