"""Plays the batches on Dask Distributed, whose workers share no disk with the driver."""

import contextlib
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any, Iterator, Sequence

from .. import __version__
from ..batch import Job, Result, run_batch
from ..building import Say
from ..cases import Case
from ..driving.scratch import open_scratch
from ..errors import UserError
from ..game import Game
from . import bundle
from .workers import Pending, Workers

CONNECT_SECONDS = 5
_built_here: dict[tuple[bundle.Label, str, tuple[str, ...]], Game] = {}  # In a worker.


def _work(
    version: str,
    job: Job,
    labels: list[bundle.Label],
    archives: list[bytes] | None,
    cases: Sequence[Case],
) -> Result | None:
    """Runs in a worker. None asks for the archives, which are sent only to those that lack them."""
    if version != __version__:
        raise UserError(f"a worker has doubletake {__version__}; install {version} there.")
    if archives is None and not all(map(bundle.is_unpacked, labels)):
        return None
    with open_scratch() as scratch:
        games = []
        for index, game in enumerate(filter(None, (job.game, job.game.previous))):
            key = labels[index], game.target.text, game.built
            if key not in _built_here:
                data = archives[index] if archives else None
                _built_here[key] = bundle.unpack_and_build(game, labels[index], data, scratch)
            games.append(replace(game, target=_built_here[key].target))
        here = replace(games[0], previous=games[1] if games[1:] else None)
        return run_batch(replace(job, game=here), cases, scratch)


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


@contextlib.contextmanager
def cluster_workers(client: Any, job: Job, out: Path, say: Say) -> Iterator[Workers]:
    packed = [bundle.pack(game, out) for game in (job.game, job.game.previous) if game]
    labels, archives = [label for label, _ in packed], [data for _, data in packed]

    def threads() -> int:
        return sum(client.nthreads().values())

    def start(cases: Sequence[Case], sent: list[bytes] | None) -> Any:
        # As one opaque argument, since Dask would search every list for tasks of its own.
        return client.submit(_call, _Call(__version__, job, labels, sent, cases), pure=False)

    def submit(cases: Sequence[Case]) -> Pending:
        future = start(cases, None)

        def wait() -> Result:
            result = _result(future) or _result(start(cases, archives))
            assert result
            return result

        return wait

    if not threads():
        say("Waiting for a worker to join the scheduler.")
    yield Workers(submit, lambda: 2 * max(1, threads()) + 2)


class _Call:
    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments


def _call(call: _Call) -> Result | None:
    return _work(*call.arguments)


def _result(future: Any) -> Result | None:
    try:
        result: Result | None = future.result()
        return result
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"the cluster failed: {error!r}. Workers need doubletake installed, and the "
            "scheduler must stay up."
        ) from None
