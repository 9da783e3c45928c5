"""Runs a campaign's tasks on Dask Distributed, whose workers share no disk with the driver.

Each task goes out with the hashes of the game's archives. A worker that lacks them says so, and the
task is sent again with the archives. The worker then builds the game, and keeps the build.
"""

import contextlib
import logging
import os
import queue
import traceback
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Iterator

from .. import checks
from ..checks.base import Check
from ..model.bug import Explanation
from ..model.cause import Cause
from ..model.frames import Frame
from ..model.game import Game
from ..support.errors import UserError
from ..support.scratch import Scratch, open_scratch
from ..support.version import __version__
from ..runs.judge import Judge
from . import bundle
from .workers import Task, Then

CONNECT_SECONDS = 5
# Dask sets these in its workers. A game must see the driver's, or a fixed hash seed hides bugs.
_SET_BY_DASK = (
    "PYTHONHASHSEED",
    "MALLOC_TRIM_THRESHOLD_",
    *(f"{library}_NUM_THREADS" for library in ("OMP", "MKL", "OPENBLAS")),
)
_built_here: dict[tuple[bundle.Manifest, str, tuple[str, ...]], Game] = {}  # In a worker.


@dataclass(frozen=True)
class _Context:
    """What a worker needs to stand in for this machine."""

    version: str
    game: Game
    checks: list[Check]
    variables: dict[str, str]
    manifests: list[bundle.Manifest]
    archives: list[bytes] | None = None  # Sent only to a worker that lacks them.


class _Job:
    """A task and its context. It is no dataclass, since Dask would search one for tasks."""

    def __init__(self, context: _Context, task: Task) -> None:
        self.context, self.task = context, task


class _NeedsArchives:
    """A worker's request for the archives."""


def _game_here(context: _Context, scratch: Scratch) -> Game:
    games = []
    for index, game in enumerate(filter(None, (context.game, context.game.previous))):
        manifest = context.manifests[index]
        key = manifest, game.target.text, game.built
        if key not in _built_here:
            data = context.archives[index] if context.archives else None
            _built_here[key] = bundle.unpack_and_build(game, manifest, data, scratch)
        games.append(replace(game, target=_built_here[key].target))
    return replace(games[0], previous=games[1] if games[1:] else None)


def _moved(result: Any, theirs: Path, ours: Path) -> Any:
    """Replaces the worker's paths with the driver's, in the stacks of a result."""

    def move(frame: Frame) -> Frame:
        return replace(frame, file=frame.file.replace(str(theirs), str(ours)))

    if isinstance(result, Cause):
        return replace(result, stack=[*map(move, result.stack)])
    if isinstance(result, Explanation):
        site, stack = result.bug.site and move(result.bug.site), [*map(move, result.bug.stack)]
        return replace(result, bug=replace(result.bug, site=site, stack=stack))
    return result


def _work(job: _Job) -> Any:
    """Runs one job, in a worker."""
    context = job.context
    if context.version != __version__:
        raise UserError(f"a worker has doubletake {__version__}; install {context.version} there.")
    if context.archives is None and not all(map(bundle.is_unpacked, context.manifests)):
        return _NeedsArchives()
    for check in context.checks:
        checks.add(check)
    with open_scratch() as scratch:
        own = {k: v for k, v in scratch.environment.items() if k not in _SET_BY_DASK}
        scratch = replace(scratch, environment=own | context.variables)
        game = _game_here(context, scratch)
        try:
            result = job.task(Judge(game, scratch, tuple(check.name for check in context.checks)))
        except Exception as error:  # If it were raised, it would pass for a failure of the cluster.
            error.add_note(traceback.format_exc())
            return error
    return _moved(result, game.target.tree, context.game.target.tree)


@contextlib.contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        import distributed
    except ImportError:
        raise UserError(
            "--scheduler needs Dask: pipx inject --include-apps doubletake dask distributed, or "
            "for scripts/fuzz.py: apt-get install python3-distributed"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    dask: Any = distributed
    try:
        # A Client that fails on a malformed address hangs, then prints a traceback at exit.
        dask.comm.get_address_host_port(address)
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise UserError(
            f"cannot reach a Dask scheduler at {address} ({error}). Start one with "
            "`dask scheduler`, and pass the address that it prints."
        ) from None
    with client:
        yield client


class Cluster:
    def __init__(self, client: Any, judge: Judge, out: Path) -> None:
        packed = [bundle.pack(game, out) for game in (judge.game, judge.game.previous) if game]
        variables = {name: os.environ[name] for name in _SET_BY_DASK if name in os.environ}
        enabled = [checks.CHECKS[name] for name in judge.checks]
        manifests = [manifest for manifest, _ in packed]
        self._context = _Context(__version__, judge.game, enabled, variables, manifests)
        self._client, self._archives = client, [data for _, data in packed]
        self._done: queue.SimpleQueue[tuple[Any, Task, Then]] = queue.SimpleQueue()

    def size(self) -> int:
        return sum(self._client.nthreads().values())

    def _start(self, context: _Context, task: Task, then: Then, urgent: bool) -> None:
        future = self._client.submit(_work, _Job(context, task), pure=False, priority=int(urgent))
        future.add_done_callback(lambda done: self._done.put((done, task, then)))

    def submit(self, task: Task, then: Then, urgent: bool = False) -> None:
        self._start(self._context, task, then, urgent)

    def collect(self, seconds: float) -> None:
        try:
            future, task, then = self._done.get(timeout=seconds)
            result = future.result()
        except queue.Empty:
            return
        except UserError:
            raise
        except Exception as error:
            raise UserError(
                f"the cluster failed: {error!r}. Workers need doubletake installed, and the "
                "scheduler must stay up."
            ) from None
        if isinstance(result, Exception):
            raise result
        if isinstance(result, _NeedsArchives):
            self._start(replace(self._context, archives=self._archives), task, then, True)
        else:
            then(result)
