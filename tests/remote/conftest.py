"""Starts games, talks to them over real sockets, and holds all traffic to the schema."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import jsonschema
import pytest
import zmq

import support

SCHEMA = json.loads((support.ROOT / "docs/protocol.schema.json").read_text())


def check_schema(message, definition):
    jsonschema.Draft202012Validator({**SCHEMA, "$ref": f"#/$defs/{definition}"}).validate(message)


class Client:
    def __init__(self, process, endpoint):
        self.process, self.endpoint = process, endpoint
        self.socket = zmq.Context.instance().socket(zmq.REQ)
        self.socket.rcvtimeo, self.socket.linger = 20_000, 0
        self.socket.connect(endpoint)

    def raw(self, *frames):
        self.socket.send_multipart(frames)
        return json.loads(self.socket.recv().decode("utf-8"))

    def ask(self, op=None, **request):
        request = {"op": op, **request} if op else request
        reply = self.raw(json.dumps(request).encode())
        if "error" in reply:
            check_schema(reply, "error")
        else:
            check_schema(request, "request")
            check_schema(reply, f"{op or 'key'}_reply")
        return reply


@pytest.fixture
def conforms():
    return check_schema


@pytest.fixture
def sockets():
    """A folder with a short path: pytest's own can be too long for a socket."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Path(folder)


@pytest.fixture
def launch(sockets):
    """Starts a command. Without an `endpoint`, the first line it prints must be one."""
    processes, clients = [], []

    def start(*command, endpoint=None, **settings):
        own = {"DOUBLETAKE_ENDPOINT": endpoint or f"ipc://{sockets}/{len(processes)}.sock"}
        process = subprocess.Popen(
            command,
            env={**os.environ, **own, **settings},
            cwd=sockets,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        processes.append(process)
        endpoint = endpoint or process.stdout.readline().strip()
        assert endpoint, process.stderr.read()
        clients.append(Client(process, endpoint))
        return clients[-1]

    yield start
    for client in clients:
        client.socket.close()
    for process in processes:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def toy_program():
    support.make("remote-toy")
    return support.BUILD / "tests/remote/library/toy"


@pytest.fixture
def toy(launch, toy_program):
    """The toy game. It must then quit in silence, which a sanitizer's report would break."""
    client = launch(toy_program)
    yield client
    if client.process.poll() is None:
        client.ask(code="Q")
    assert client.process.communicate(timeout=20) == ("", "")
    assert client.process.returncode == 0


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Where the library is installed."""
    folder = tmp_path_factory.mktemp("prefix")
    support.make("install-library", f"PREFIX={folder}", "LDCONFIG=true")
    return folder


@pytest.fixture
def installed(prefix, monkeypatch):
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(prefix / "lib"))
    return prefix
