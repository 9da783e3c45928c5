"""Builds a target, and notes exactly what was built."""

import hashlib
import os
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any, Iterable

from ..model.game import Game
from ..model.target import MAIN, Target
from ..support import cache, checkout, git
from ..support.console import Say
from ..support.errors import BuildError, UserError
from ..support.process import Process
from ..support.scratch import Scratch
from ..support.text import last_lines
from . import own_saves
from .inventory import programs, which

_FLAG_VARIABLES = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS")
# A compiler leaves its version and flags in the debugging information.
_PRODUCER = re.compile(rb"(?:GNU C(?:\+\+)?\d\d |clang version )[ -~]{1,500}")
_SANITIZER = re.compile(rb"__[atm]san_init|__ubsan_handle")
# An outer make's variables and job server must not steer the target's own build.
_MAKE_VARIABLES = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "BUILD")


def repository_of(target: Target) -> Path:
    if not (top := git.repository(target.root)):
        raise UserError(
            f"{target.path} is not in a git repository, so there is no commit to build."
        )
    return top


def _stray_program(target: Target, top: Path) -> str | None:
    """Returns anything that the commands would run in place of the game in the target's tree."""
    main, tree = target.builds[MAIN], target.tree.resolve()
    for program in (command[0] for command in (main.play, main.replay) if command):
        if "{" not in program and any(path.is_file() for path in tree.rglob(Path(program).name)):
            return shutil.which(program) or program
    for word in (*main.play, *main.replay):
        in_checkout = re.search(rf"{re.escape(str(top))}(/|$)", word)
        if in_checkout and not Path(word).name.startswith("python"):  # A virtual environment's.
            return word
    for word in main.play:
        path = re.search(r"\{root\}[^\s:\"';]*", word)
        if path and Path(target.expand((path[0],))[0]).resolve().is_relative_to(tree):
            return None
    return shlex.join(main.play)


def at_commit(target: Target, ref: str, tree: Path) -> Target:
    """Returns `target` with its root moved into `tree`, a working tree of `ref`."""
    top = repository_of(target)
    checkout.check_out(top, ref, tree)
    root = tree / target.root.relative_to(top)
    root.mkdir(parents=True, exist_ok=True)  # The target file may be newer than the commit.
    moved = replace(target, root=root, tree=tree)
    if stray := _stray_program(moved, top):
        raise UserError(
            f"{target.path} would run {stray}, which is not {ref}'s. Start the game from under "
            '{root}, as in "{root}/build/mygame", or test what is installed without naming a ref.'
        )
    return moved


def lacks(target: Target, name: str) -> str | None:
    """Says which program a build needs that is not installed, if there is one."""
    build = target.builds[name]
    programs = [*build.requires, *(c[0] for c in (build.build, build.play, build.replay) if c)]
    for program in programs:
        if "{" not in program and not which(program, bool(target.host)):
            return f"{program} is not installed" + (f": {build.remedy}" if build.remedy else "")
    return None


def _run_build(target: Target, name: str, scratch: Scratch, say: Say) -> None:
    command = target.expand(target.builds[name].build)
    say(f"Building {f'{target.name} {name}'.strip()}: {shlex.join(command)}")
    environment = {k: v for k, v in scratch.environment.items() if k not in _MAKE_VARIABLES}
    with cache.locked(target.root), scratch.room() as room:
        process = Process(command, room.path, environment)
        try:
            status = process.wait(None)
        finally:
            process.ask_to_end()  # An interrupted build deletes what it had half written.
            log = process.close()
    if status:
        raise BuildError(f"the build failed: {shlex.join(command)}\n{last_lines(log, 40)}")


def _describe_programs(target: Target, names: Iterable[str]) -> tuple[dict[str, Any], set[str]]:
    described: dict[str, Any] = {}
    sanitized = set()
    for name in names:
        hashes = {}
        compilers: set[str] = set()
        for word, path in programs(target, name).items():
            data = path.read_bytes()
            hashes[word] = hashlib.sha256(data).hexdigest()
            compilers.update(match.decode() for match in _PRODUCER.findall(data))
            if _SANITIZER.search(data):
                sanitized.add(name)
        described[name or "main"] = {
            "command": list(target.builds[name].build),
            "compilers": sorted(compilers)[:4],
            "sha256": hashes,
        }
    return described, sanitized


def _describe_source(target: Target) -> dict[str, Any]:
    top = git.repository(target.root)
    if not top or not git.run(top, "rev-parse", "--verify", "-q", "HEAD", ok=(0, 1)):
        return {"commit": None, "dirty": False}
    return {"commit": git.commit(top, "HEAD"), "dirty": git.is_dirty(top)}


def build(target: Target, extra: Iterable[str], scratch: Scratch, say: Say) -> Game:
    """Builds the main build, and those of `extra` whose tools are installed."""
    source = _describe_source(target)
    built, unbuilt = [], {}
    for name in dict.fromkeys([MAIN, *extra]):
        if reason := lacks(target, name):
            if name == MAIN:
                raise UserError(f"{target.path}: {reason}.")
            unbuilt[name] = reason
            continue
        if target.builds[name].build:
            _run_build(target, name, scratch, say)
        built.append(name)
    builds, sanitized = _describe_programs(target, built)
    flags = {name: os.environ[name] for name in _FLAG_VARIABLES if name in os.environ}
    provenance: dict[str, Any] = {**source, "builds": builds, "flags": flags}
    if target.own_saves:
        provenance["saves"] = own_saves.hash_of(target)
    return Game(
        target, tuple(built), unbuilt, sanitized=frozenset(sanitized), provenance=provenance
    )


def hashes(game: Game) -> dict[str, Any]:
    """Returns the hashes of every program of a campaign, as they are on disk now."""
    builds = _describe_programs(game.target, game.built)[0]
    own = {name: described["sha256"] for name, described in builds.items()}
    return {**own, "previous": hashes(game.previous)} if game.previous else own


def modification_times(game: Game) -> list[int]:
    """These change whenever `hashes` does, and are much quicker to read."""
    paths = [path for name in game.built for path in programs(game.target, name).values()]
    return [path.stat().st_mtime_ns for path in paths]
