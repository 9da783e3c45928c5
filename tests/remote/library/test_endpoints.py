"""Where a game may listen, and how it leaves."""

import os
import signal
import stat
import subprocess

import pytest


@pytest.fixture
def refusal(toy_program):
    def start(endpoint, **settings):
        env = {**os.environ, "DOUBLETAKE_ENDPOINT": endpoint, **settings}
        result = subprocess.run([toy_program], env=env, capture_output=True, text=True, timeout=20)
        assert result.returncode == 2
        return result.stderr

    return start


def test_the_default_is_a_socket_in_a_private_folder(launch, toy_program, sockets):
    game = launch(toy_program, DOUBLETAKE_ENDPOINT="", XDG_RUNTIME_DIR=str(sockets))
    assert game.endpoint == f"ipc://{sockets}/doubletake/toy.sock"
    assert stat.S_IMODE((sockets / "doubletake").stat().st_mode) == 0o700
    assert stat.S_IMODE((sockets / "doubletake/toy.sock").stat().st_mode) == 0o600
    assert game.ask("hello")["game"] == "toy"


def test_a_default_folder_that_others_can_enter_is_refused(refusal, sockets):
    (sockets / "doubletake").mkdir()
    (sockets / "doubletake").chmod(0o755)
    assert "only you can enter" in refusal("", XDG_RUNTIME_DIR=str(sockets))


@pytest.mark.parametrize("endpoint", ["ipc://{}/shared", "tcp://127.0.0.1:*", "tcp://localhost:0"])
def test_an_endpoint_in_use_is_never_taken_over(launch, toy_program, refusal, sockets, endpoint):
    first = launch(toy_program, DOUBLETAKE_ENDPOINT=endpoint.format(sockets))
    assert "is in use" in refusal(first.endpoint)
    first.socket.disconnect(first.endpoint)
    first.socket.connect(first.endpoint)
    assert first.ask("hello")["game"] == "toy"


def test_a_stale_socket_is_reused_and_removed_at_the_end(launch, toy_program, sockets):
    killed = launch(toy_program)
    killed.process.kill()
    killed.process.wait()
    assert len(list(sockets.iterdir())) == 1
    game = launch(toy_program, DOUBLETAKE_ENDPOINT=killed.endpoint)
    assert "cells" in game.ask(code="Q")
    assert game.process.wait(20) == 0
    assert list(sockets.iterdir()) == []


def test_a_file_in_the_way_is_kept(refusal, sockets):
    (sockets / "notes").write_text("precious")
    assert "not a socket" in refusal(f"ipc://{sockets}/notes")
    assert (sockets / "notes").read_text() == "precious"


def test_a_file_that_replaced_the_socket_is_kept(toy, sockets):
    toy.ask("hello")
    (sockets / "new").write_text("precious")
    (sockets / "new").replace(sockets / "0.sock")
    toy.ask(code="Q")
    toy.process.wait(20)
    assert (sockets / "0.sock").read_text() == "precious"


def test_a_path_may_have_107_bytes_and_no_more(launch, toy_program, refusal, sockets):
    longest = "ipc://" + f"{sockets}/".ljust(107, "s")
    assert "108 bytes" in refusal(longest + "s")
    assert launch(toy_program, DOUBLETAKE_ENDPOINT=longest).ask("hello")["game"] == "toy"


def test_a_bad_endpoint_is_explained(refusal, sockets):
    assert "not an endpoint" in refusal("game.sock")
    assert "names no file" in refusal("ipc://")
    assert "No such file" in refusal(f"ipc://{sockets}/missing/game.sock")
    assert "valid port" in refusal("tcp://127.0.0.1")
    assert "valid port" in refusal("tcp://127.0.0.1:70000")


@pytest.mark.parametrize("host", ["*", "0.0.0.0", "[::]"])
def test_tcp_beyond_loopback_needs_a_second_opt_in(refusal, host):
    assert "other machines" in refusal(f"tcp://{host}:*")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_waiting_game(launch, toy_program, number):
    # A shell's background job inherits an ignored SIGINT.
    game = launch("env", "--default-signal", toy_program)
    game.ask("hello")
    game.process.send_signal(number)
    assert game.process.wait(20) == -number


def test_a_game_with_its_own_handler_shuts_down_cleanly(launch, toy_program, sockets):
    game = launch(toy_program, "handler")
    game.ask("hello")
    game.process.terminate()
    assert game.process.wait(20) == 7
    assert list(sockets.iterdir()) == []


def test_a_game_quits_though_nobody_reads_the_reply(toy):
    toy.ask("hello")
    toy.socket.send_json({"code": "Q"})
    assert toy.process.wait(20) == 0
