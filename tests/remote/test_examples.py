"""The example games, spoken to directly. burrow also exercises the library's verifier."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import zmq

import support

EXAMPLES = support.ROOT / "examples"


@pytest.fixture
def burrow(installed, tmp_path):
    def build(*patches):
        folder = shutil.copytree(EXAMPLES / "burrow", tmp_path / "burrow")
        for patch in patches:
            subprocess.run(["patch", "-p1", "-i", patch], cwd=folder, check=True)
        subprocess.run(["make", "-B", "CFLAGS=-Wall -Wextra -Werror"], cwd=folder, check=True)
        return folder / "burrow"

    return build


@pytest.fixture
def verify(conforms):
    def run(program, file, *more):
        result = subprocess.run([program, "--replay", file, *more], capture_output=True)
        verdict = json.loads(result.stdout)
        conforms(verdict, "verdict")
        assert result.returncode == ["ok", "desync", "unreadable"].index(verdict["status"])
        return verdict

    return run


def record(program, file, keys):
    command = [program, "--seed", "1", "--record", file]
    subprocess.run(command, input=keys, stdout=subprocess.DEVNULL, text=True, check=True)
    return file


def test_a_replay_shows_what_the_live_game_showed(burrow, launch, verify, sockets):
    program, endpoint, file = burrow(), f"ipc://{sockets}/game", sockets / "replay"
    game = launch(program, "--remote", endpoint, endpoint=endpoint)
    game.ask("reset", seed="5", record=str(file))
    game.ask("play", keys=["H QuestionMark Esc J"])
    game.ask("trace")
    assert game.ask(code="L")["cells"].count("@") == 1
    live = {**game.ask("dump"), **game.ask("trace")}
    game.ask("play", keys=["K K"])

    verdict = verify(program, file, "--inspect", "3")
    assert (verdict["status"], verdict["mismatch"]) == ("ok", None)
    assert verdict["last"] == game.ask("checkpoint")
    assert live["draws"] and {name: verdict[name] for name in live} == live
    assert verify(program, file, "--inspect", "99")["state"] == game.ask("dump")["state"]


def test_a_desync_is_placed_and_can_be_inspected_past(burrow, verify, tmp_path):
    program = burrow("fault.patch")
    file = record(program, tmp_path / "replay", "hh?jlkq")
    verdict = verify(program, file)
    mismatch = verdict["mismatch"]
    assert (mismatch["step"], mismatch["turn"], verdict["last"]["step"]) == (3, 3, 3)
    assert "rng" in mismatch["sections"] and "mole" not in mismatch["sections"]
    assert mismatch["expected"] != mismatch["actual"] == verdict["last"]
    later = verify(program, file, "--inspect", "4")
    assert (later["mismatch"], later["last"]["step"]) == (mismatch, 4)


def test_a_checkpoint_is_compared_by_meaning(burrow, verify, tmp_path):
    program = burrow()
    file = record(program, tmp_path / "replay", "hjq")
    text = file.read_text()

    def after(old, new):
        assert old in text
        file.write_bytes(text.replace(old, new).encode())
        return verify(program, file)

    assert after("\n", "\r\n\r\n")["status"] == after('":', '": ')["status"] == "ok"
    assert after('"turn":2', '"turn":7')["mismatch"]["sections"] == ["turn"]
    assert after('"mole"', '"vole"')["mismatch"]["sections"] == ["mole", "vole"]
    assert "step 0 is damaged" in after("}}", "}")["error"]
    assert "whole number" in verify(program, file, "--inspect", "soon")["error"]


def test_skiff_speaks_the_plain_protocol_and_exits_at_death(launch, sockets):
    endpoint = f"ipc://{sockets}/game"
    command = [sys.executable, EXAMPLES / "skiff/skiff.py", "--seed", "1", "--remote", endpoint]
    game = launch(*command, endpoint=endpoint)
    assert "error" in game.ask("hello") and "error" in game.raw(b"junk")
    assert "@" not in game.ask(code="Up")["cells"]
    screen = game.ask(code="Enter")
    assert len(screen["cells"]) == screen["width"] * screen["height"]
    assert screen["cells"].count("@") == 2 and "≈" in screen["cells"]

    with open(os.pidfd_open(game.process.pid)) as ended:
        for turn in range(5000):
            game.socket.send_json({"code": ("Left", "Right")[turn % 2]})
            if zmq.select([game.socket, ended.fileno()], [], [], 20)[0] != [game.socket]:
                break
            game.socket.recv()
    assert game.process.wait(20) == 0
