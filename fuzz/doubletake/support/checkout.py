"""Checks out other commits, and leaves no trace in the user's repository.

Each working tree is a repository of its own. It borrows the objects of the user's repository, the
**lender**, and knows the same remotes. So it has all that the user has, pushed or not, and fetches
for itself what is missing: the blobs of a partial clone, LFS objects, a submodule, or the history
behind a shallow clone.
"""

import os
import shutil
from pathlib import Path
from typing import Iterator

from . import git
from .errors import UserError

# The settings that say where objects come from, and hold the credentials.
_SOURCES = (
    r"^(remote|credential|http|url|protocol|lfs|filter\.lfs)\."
    r"|^(core\.sshcommand|submodule\..*\.url)$"
)
_SUBMODULE_MODE = "160000"


def check_out(top: Path, ref: str, tree: Path) -> None:
    """Makes `tree` a working tree of `ref`, with its submodules."""
    fetched = (tree / ".git").exists() and _has(tree, ref)  # By `complete_history`, perhaps.
    _check_out(top, ref if fetched else git.commit(top, ref), tree)


def complete_history(tree: Path, old: str, new: str) -> None:
    """Fetches into `tree` the commits between the two that a shallow clone left out."""
    shallow = tree / ".git/shallow"
    cuts = set(shallow.read_text().split()) if shallow.exists() else set()
    if cut := cuts.intersection(git.run(tree, "rev-list", f"{old}..{new}").split()):
        try:
            git.run(
                tree, "fetch", "--quiet", "--no-recurse-submodules", "--unshallow", "origin", *cut
            )
        except UserError as error:
            raise UserError(
                f"this shallow clone lacks commits between {old[:12]} and {new[:12]}. Get them "
                f"with `git fetch --unshallow`. {error}"
            ) from None


def _has(tree: Path, commit: str) -> bool:
    """Says whether `commit` is the full hash of a commit that `tree` has."""
    found = git.run(
        tree, "rev-parse", "-q", "--verify", "--end-of-options", f"{commit}^0", ok=(0, 1)
    )
    return found.strip() == commit


def _check_out(lender: Path | None, commit: str, tree: Path, url: str = "origin") -> None:
    if not (tree / ".git").exists():
        _create(lender, tree, url, commit)
    (tree / ".git/index.lock").unlink(missing_ok=True)  # A killed run may have held it.
    if not _has(tree, commit):
        git.run(tree, "fetch", "--quiet", "--no-recurse-submodules", "--", url, commit)
    git.run(tree, "checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", commit)
    for name, path, pinned, source in _submodules(tree):
        _check_out(lender and _submodule_of(lender, name, path), pinned, tree / path, source)


def _create(lender: Path | None, tree: Path, url: str, commit: str) -> None:
    partial = tree / ".git.partial"
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    hashing = "sha256" if len(commit) == 64 else "sha1"
    git.run(partial, "init", "--quiet", f"--object-format={hashing}")
    if lender:
        _borrow(lender, partial)
    if not _settings(partial, r"^remote\.origin\.url$"):
        # Relative submodule URLs start from here, and LFS looks here.
        remotes = [value for _, value in _settings(partial, r"^remote\..*\.url$")]
        origin = remotes[0] if remotes else str(lender or url)
        git.run(partial, "config", "--", "remote.origin.url", origin)
    (partial / ".git").rename(tree / ".git")
    partial.rmdir()


def _borrow(lender: Path, tree: Path) -> None:
    objects, shallow = _inside(lender, "objects"), _inside(lender, "shallow")
    (tree / ".git/objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")
    if shallow.exists():
        shutil.copyfile(shallow, tree / ".git/shallow")
    for key, value in _settings(lender, _SOURCES):
        if key.endswith(".url") and (lender / value).exists():
            value = str((lender / value).resolve())
        if key != "lfs.storage":  # That would send our downloads to the user's store.
            git.run(tree, "config", "--add", "--", key, value)
    # A build may ask `git describe` for its version.
    tags = _read(lender, "for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags")
    git.run(tree, "update-ref", "--stdin", stdin=tags)


def _submodules(tree: Path) -> Iterator[tuple[str, str, str, str]]:
    """Yields the name, path, commit and URL of each submodule."""
    if not (tree / ".gitmodules").exists():
        return
    entries = (entry.split(maxsplit=3) for entry in git.listed_files(tree, "--stage"))
    pinned = {path: commit for mode, commit, _, path in entries if mode == _SUBMODULE_MODE}
    declared = _settings(tree, r"^submodule\..*\.path$", "--file=.gitmodules")
    for key, path in declared:
        if path in pinned:
            git.run(tree, "submodule", "--quiet", "init", "--", path)  # Resolves its URL.
            section, known = key.removesuffix(".path"), dict(_settings(tree, r"^submodule\."))
            if known.get(f"{section}.update") != "none":
                name = section.removeprefix("submodule.")
                yield name, path, pinned[path], known[f"{section}.url"]


def _submodule_of(lender: Path, name: str, path: str) -> Path | None:
    """Finds the user's own clone of a submodule, in their working tree or in .git/modules."""
    if (lender / path / ".git").exists():
        return lender / path
    stored = _inside(lender, f"modules/{name}")
    return stored if stored.is_dir() else None


def _read(lender: Path, *arguments: str, ok: tuple[int, ...] = (0,)) -> str:
    # A submodule that was deinitialised still names a working tree, which is gone.
    bare = () if (lender / ".git").exists() else ("--git-dir=.", "--work-tree=.")
    return git.run(lender, *bare, *arguments, ok=ok)


def _inside(lender: Path, name: str) -> Path:
    return (lender / _read(lender, "rev-parse", "--git-path", name).rstrip("\n")).resolve()


def _settings(folder: Path, pattern: str, scope: str = "--local") -> list[tuple[str, str]]:
    listing = _read(folder, "config", scope, "--includes", "-z", "--get-regexp", pattern, ok=(0, 1))
    entries = (entry.partition("\n") for entry in listing.split("\0")[:-1])
    return [(key, value if has_value else "true") for key, has_value, value in entries]
