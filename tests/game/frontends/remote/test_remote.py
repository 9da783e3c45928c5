"""comedown behind a real socket."""

import json
import signal

import pytest
import zmq

WALK = "Right Right Down Shift+Left E Ctrl+Right Up Up L L N B"


def test_a_ten_line_script_plays(comedown):
    game = comedown.serve("--seed", 7, "--invincible", "--replay-file", "a.replay")
    with zmq.Context.instance().socket(zmq.REQ) as socket:
        socket.rcvtimeo, socket.linger = 20_000, 0
        socket.connect(game.endpoint)
        for code in ["Up", "NumPad9", "Right", "E", "J", "D2"] * 10:
            socket.send_json({"code": code, "alt": False, "ctrl": False, "shift": False})
            screen = socket.recv_json()
            assert list(screen) == ["width", "height", "cells"]
            assert (screen["width"], screen["height"], len(screen["cells"])) == (63, 43, 63 * 43)
            assert screen["cells"].count("@") == 1
        socket.send_json({"code": "Q", "shift": True})  # and nobody reads the reply
        assert game.process.wait(20) == 0
    assert comedown.verify("a.replay")["step"] == 60


def test_it_offers_every_capability(comedown):
    game = comedown.serve()
    hello = game.ask("hello")
    expected = "screen reset timing window view checkpoint dump trace save load marks script lanes"
    assert sorted(hello["capabilities"]) == sorted([*expected.split(), "snapshot"])
    marks = dict(zip((mark["name"] for mark in hello["marks"]), game.ask("marks")["marks"]))
    assert (marks["will"], marks["distance"], marks["ending"]) == (2, 0, 0)


def test_bad_requests_leave_the_game_unchanged(comedown):
    game = comedown.serve("--seed", 7, "--replay-file", "a.replay")
    game.ask("play", keys=[WALK])
    before = game.ask("checkpoint"), game.ask("dump"), game.ask("screen")
    (comedown.folder / "junk").write_text("{")
    requests = [
        {"code": "Sideways"},
        {"code": "Up", "shift": "yes"},
        {"op": "fly"},
        {"op": "play", "keys": ["Up Sideways"]},
        {"op": "reset", "seed": "-1"},
        {"op": "reset", "seed": "1", "record": "junk"},
        {"op": "reset", "seed": "1", "record": "junk", "lane": 1},
        {"op": "checkpoint", "lane": 1},
        {"op": "load", "path": "junk"},
        {"op": "save", "path": "no/such/folder"},
    ]
    messages = [[json.dumps(request).encode()] for request in requests]
    for frames in messages + [[b""], [b"\xff\x00"], [b"[" * 100_000], [b'{"code":"Up"}'] * 2]:
        assert list(game.raw(*frames)) == ["error"], frames
        assert (game.ask("checkpoint"), game.ask("dump"), game.ask("screen")) == before
    assert game.quit() == 0
    assert comedown.verify("a.replay") == before[0]


def test_lanes_play_the_same_games_as_a_fresh_process(comedown):
    alone = comedown.serve("--seed", 2**64 - 1, "--invincible")
    expected = alone.ask("play", keys=[f"{WALK} ?"], view=2)

    game = comedown.serve("--invincible")
    for lane in range(3):
        game.ask("reset", lane=lane, seed="5")
        game.ask("play", lane=lane, keys=[f"{WALK} Esc"])
        assert game.ask("view", lane=lane, radius=1) == {"view": ""}
        game.ask("reset", lane=lane, seed=str(2**64 - 1), record=f"{lane}.replay")
    game.ask("window", lane=1, width=80, height=24, draw=True)
    hurried = " ".join(f"{key}@0x0 QuestionMark Right Esc" for key in WALK.split())
    played = game.ask("play", keys=[f"{WALK} ?", f"{hurried} ?", f"{WALK} ?"], view=2)

    checkpoint = expected["checkpoints"][0][1]
    assert played["views"] == expected["views"] * 3
    assert played["checkpoints"] == [[lane, checkpoint] for lane in range(3)]
    assert game.ask("screen", lane=1)["width"] == 80
    assert game.ask("screen", lane=2) == alone.ask("screen")
    assert game.quit() == 0
    assert [comedown.verify(f"{lane}.replay") for lane in range(3)] == [checkpoint] * 3


def test_a_snapshot_of_one_lane_plays_on_alike_in_another(comedown):
    game = comedown.serve("--seed", 7, "--invincible", "--replay-file", "a.replay")
    assert game.ask("hello")["shared_snapshots"] is True
    game.ask("reset", lane=1, seed="5")
    game.ask("play", lane=1, keys=[WALK])
    game.ask("snapshot", lane=1, slot=3)
    expected = game.ask("play", lane=1, keys=[f"{WALK} ?"], view=2)
    recorded = game.ask("play", keys=[f"{WALK} ? Esc"])["checkpoints"][0][1]
    assert "menu" in game.ask("snapshot", slot=3)["error"]
    for _ in range(2):
        game.ask("restore", slot=3)
        assert game.ask("play", keys=[f"{WALK} ?"], view=2) == expected
    assert game.quit() == 0
    assert comedown.verify("a.replay") == recorded, "the recording ends before the first restore"


def test_timed_keys_stop_in_mid_animation(comedown):
    def blasted():
        return sum(bg == 0x6DC2CA and i % 63 < 43 for i, bg in enumerate(game.ask("screen")["bg"]))

    game = comedown.serve("--seed", 3)
    game.ask("play", keys=["Up Up@0x0"])  # the second step is into the glow of the first dose
    game.press("Up", frames=1, ms=50)
    assert blasted() == 5 * 5
    game.press("Space", frames=2, ms=50)
    assert blasted() == 7 * 7
    game.press("Space")
    assert blasted() == 0


def test_the_wire_and_the_verifier_agree_on_dump_and_draws(comedown):
    game = comedown.serve("--seed", 7, "--invincible", "--replay-file", "a.replay")
    game.ask("play", keys=[WALK])
    game.ask("trace")
    game.ask("play", keys=["Esc N"])
    draws, state = game.ask("trace")["draws"], game.ask("dump")["state"]
    step = game.ask("checkpoint")["step"]
    game.quit()
    result = comedown.run("--verify", "--json", "--dump-at", step, "--trace-at", step, "a.replay")
    verdict = json.loads(result.stdout)
    assert draws and verdict["draws"] == draws
    assert verdict["state"] == state
    assert verdict["screen"]["cells"].count("@") == 1


def test_a_game_saved_on_quitting_loads_by_flag_and_by_wire(comedown):
    game = comedown.serve("--seed", 7, "--invincible", "--save-file", "a.save")
    game.ask("play", keys=[WALK])
    digest = game.ask("checkpoint")["digest"]
    assert game.quit() == 0
    assert comedown.serve("--load", "a.save").ask("checkpoint")["digest"] == digest
    other = comedown.serve()
    assert other.ask("load", path="a.save") == {}
    assert other.ask("checkpoint")["digest"] == digest


def test_exit_after_ends_with_the_game(comedown):
    game = comedown.serve("--seed", 7, "--exit-after", "--replay-file", "a.replay")
    for code in ["Left", "Up", "Right", "Down"] * 100:
        if "Tip:" in "".join(game.press(code)["cells"]):
            break
    assert game.process.wait(20) == 0
    assert comedown.run("--remote", "--exit-after", "a.replay").returncode == 0


@pytest.mark.parametrize("number, status", [(signal.SIGKILL, -9), (signal.SIGTERM, 0)])
def test_a_killed_game_leaves_a_replay_up_to_its_last_key(comedown, number, status):
    game = comedown.serve("--seed", 7, "--invincible", "--replay-file", "a.replay")
    live = game.ask("play", keys=[f"{WALK} ?"])["checkpoints"][0][1]
    game.process.send_signal(number)
    assert game.process.wait(20) == status
    assert comedown.verify("a.replay") == live


def test_an_endpoint_in_use_is_not_taken_over(comedown):
    game = comedown.serve("--seed", 7)
    before = game.ask("checkpoint")
    second = comedown.run("--remote", "--endpoint", game.endpoint, "--replay-file", "b.replay")
    assert second.returncode == 2 and "in use" in second.stderr
    assert not (comedown.folder / "b.replay").exists()
    assert game.ask("checkpoint") == before


def test_the_endpoint_comes_from_the_environment_or_a_private_folder(comedown):
    comedown.env["XDG_RUNTIME_DIR"] = comedown.sockets
    said = comedown.start("--remote").stderr.readline()
    assert said.startswith(f"comedown: listening on ipc://{comedown.sockets}/")

    game = comedown.serve()
    game.ask("hello")
    comedown.env["DOUBLETAKE_ENDPOINT"] = game.endpoint
    assert game.endpoint.removeprefix("ipc://") in comedown.run("--remote").stderr
