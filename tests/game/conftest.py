"""Runs the real comedown, with its state folder and sockets in scratch space."""

import json
import os
import subprocess
import tempfile

import pytest
import zmq

import support


class Comedown:
    def __init__(self, folder, sockets):
        self.folder, self.sockets = folder, sockets
        self.state = folder / "state"
        self.env = {"PATH": os.environ["PATH"], "XDG_STATE_HOME": str(self.state)}
        self.program = support.BUILD / "fuzz/comedown"
        self.processes, self.clients = [], []

    def command(self, args):
        return [str(arg) for arg in (self.program, *args)]

    def run(self, *args, keys=""):
        return subprocess.run(
            self.command(args),
            input=keys,
            capture_output=True,
            text=True,
            env=self.env,
            cwd=self.folder,
            timeout=30,
        )

    def read_aloud(self, *args, keys=""):
        return self.run("--backend", "reader", *args, keys=keys)

    def start(self, *args, **streams):
        streams = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")} | streams
        process = subprocess.Popen(
            self.command(args), env=self.env, cwd=self.folder, text=True, bufsize=1, **streams
        )
        self.processes.append(process)
        return process

    def serve(self, *args):
        endpoint = f"ipc://{self.sockets}/{len(self.clients)}"
        self.clients.append(Bot(self.start("--remote", "--endpoint", endpoint, *args), endpoint))
        return self.clients[-1]

    def verify(self, replay):
        """The checkpoint that a replay ends on, which must hold."""
        verdict = json.loads(self.run("--verify", "--json", replay).stdout)
        assert verdict["status"] == "ok", verdict
        return verdict["last"]


class Bot:
    def __init__(self, process, endpoint):
        self.process, self.endpoint = process, endpoint
        self.socket = zmq.Context.instance().socket(zmq.REQ)
        self.socket.rcvtimeo, self.socket.linger, self.socket.reconnect_ivl = 20_000, 0, 5
        self.socket.connect(endpoint)

    def raw(self, *frames):
        self.socket.send_multipart(frames)
        return self.socket.recv_json()

    def press(self, code, **more):
        return self.raw(json.dumps({"code": code, **more}).encode())

    def ask(self, op, **more):
        return self.raw(json.dumps({"op": op, **more}).encode())

    def quit(self):
        self.press("Q")
        return self.process.wait(20)


@pytest.fixture(scope="session")
def fuzz_build():
    support.make("fuzz-build")


@pytest.fixture(scope="session")
def samples():
    support.make("save-samples")
    return support.BUILD / "tests/game/store/samples"


@pytest.fixture
def comedown(fuzz_build, tmp_path):
    # pytest's own folder can be too long for a socket's path.
    with tempfile.TemporaryDirectory() as sockets:
        game = Comedown(tmp_path, sockets)
        yield game
        for client in game.clients:
            client.socket.close()
        for process in game.processes:
            with process:
                process.kill()
