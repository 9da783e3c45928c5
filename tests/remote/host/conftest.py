"""Runs small games under the host, which is built with sanitizers."""

import itertools
import json
import subprocess

import pytest

import support

HOST = support.BUILD / "tests/doubletake-host"
GUESTS = support.BUILD / "tests/guests"
ANYWHERE = [] if support.HAS_NAMESPACES else ["--unconfined"]


class Hosted:
    def __init__(self, client):
        self.client, self.process = client, client.process

    def ask(self, op, **request):
        """Unchecked, since the schema takes long over a screen."""
        return self.client.raw(json.dumps({"op": op, **request}).encode())

    def rows(self):
        screen = self.ask("screen")
        cells, width = screen["cells"], screen["width"]
        return ["".join(cells[at : at + width]).rstrip() for at in range(0, len(cells), width)]

    def press(self, script):
        """What the screen then says."""
        assert "error" not in self.ask("play", keys=[script])
        return "\n".join(self.rows()).strip()

    def end(self, script):
        """The host's exit status and complaints, after keys that end the game."""
        self.ask("play", keys=[script])
        errors = self.process.communicate(timeout=20)[1]
        return self.process.returncode, errors


@pytest.fixture(scope="session")
def guests():
    support.make("host-checked")
    return GUESTS


@pytest.fixture
def host(launch, sockets, guests):
    numbers = itertools.count()

    def start(*command, options=(), seed=1, program=HOST, **settings):
        endpoint = f"ipc://{sockets}/host-{next(numbers)}"
        words = [program, "--seed", str(seed), *ANYWHERE, *options, "--", *command]
        return Hosted(launch(*words, endpoint=endpoint, **settings))

    return start


@pytest.fixture
def butler(host, guests):
    """The keys A, B, C and so on run the errands."""
    return lambda *errands, **settings: host(guests / "butler", *errands, **settings)


@pytest.fixture
def run_host(sockets, guests):
    """For a host that ends with no client."""

    def run(*words):
        environment = {"PATH": "/usr/bin:/bin", "DOUBLETAKE_ENDPOINT": f"ipc://{sockets}/host"}
        return subprocess.run(
            [HOST, *ANYWHERE, *words],
            cwd=sockets,
            env=environment,
            capture_output=True,
            text=True,
            timeout=20,
        )

    return run
