"""A failure folder: all that is needed to read, rerun and mend one bug."""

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
from ..targets import target_file
from . import upgrade

RECORD = "failure.json"
# Any other file in a folder is the user's. Earlier releases wrote uncommitted.diff.
_OUR_FILES = {
    *(RECORD, "keys.txt", "target.toml", "uncommitted.diff", "a.log", "b.log"),
    *("original.replay", "shrunk.replay", "player.replay", "a.state.json", "b.state.json"),
}
_READ = {Trial: Trial.from_json, Moment: Moment.from_json}
_WRITE: typed.Conversions = {Trial: Trial.to_json, Moment: Moment.to_json}
_REMEDY = "Name a folder from a campaign's failures/, copied whole."


def origin_of(game: Game, target: Target, is_default: bool) -> Origin:
    """`target` is the user's own; the game's may lie in a working tree of another commit."""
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
    lists = [f"# First, {whose}\n{script.spell(s)}\n" for whose, s in checks.keys_before(trial)]
    if not lists:
        return f"{script.spell(trial.steps)}\n"
    then = f"# Then\n{script.spell(trial.steps)}\n" if trial.steps else ""
    return "".join(lists) + then


def write(folder: Path, explanation: Explanation, game: Game) -> None:
    """Replaces `folder` whole, so that a crash leaves no half of one."""
    bug = explanation.bug
    record: dict[str, Any] = {
        "format": "doubletake failure",
        "version": upgrade.FAILURE_VERSION,
        **redact(typed.dump(bug, _WRITE)),
    }
    record["origin"]["folder"] = str(folder.resolve())
    pictures = json.dumps(record.pop("stills"), separators=(",", ":"))
    contents = {
        **{name: redact_bytes(data) for name, data in explanation.files.items()},
        # The pictures are long and for no one to read, so they get one line at the end.
        RECORD: f'{json.dumps(record, indent=1)[:-2]},\n "stills": {pictures}\n}}\n'.encode(),
        "keys.txt": _keys(bug.trial).encode(),
        "target.toml": redact_bytes(game.target.text.encode()),
    }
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
    """A folder in which the user has put files of their own stays, with only those."""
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
        if (folder := failures / old.stem.removeprefix(".")).exists():
            _retire(old, folder)
        else:
            old.rename(folder)


def written_in(failures: Path) -> list[Bug]:
    """The bugs whose folders were written there, and not those that the user copied there."""
    bugs = []
    for record in sorted(failures.glob(f"*/{RECORD}")):
        with contextlib.suppress(UserError):
            if (bug := read(record.parent)).origin.folder == str(record.parent.resolve()):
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
        for trial in (bug.trial, bug.original):
            checks.describe(trial.a), checks.describe(trial.b), checks.length(trial)
        return bug
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}. {_REMEDY}") from None
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise UserError(f"{path} is damaged: a variation is wrong ({error!r}). {_REMEDY}") from None


def target_text(folder: Path) -> str:
    """Of its copy of the target file, if that is still there."""
    try:
        return (folder / "target.toml").read_text("utf-8", errors="replace")
    except OSError:
        return ""


def target_of(bug: Bug, folder: Path, named: Path | None) -> Target:
    """The working tree's target file. The folder's own copy is for reading, never for running."""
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
            if (target := target_file.load(path)).name == origin.target_name:
                return target
    raise UserError(
        f"{folder} is a failure of '{origin.target_name}', whose target file is not at "
        f"{origin.target_path} or in this checkout. Name it with --target."
    )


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
