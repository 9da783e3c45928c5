"""A game tries each thing that a bot might make it do, on files and sockets made here.

Each attempt is also made outside the host, where it must succeed.
"""

import contextlib
import os
import select
import socket
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

from support import needs_namespaces

pytestmark = needs_namespaces


@pytest.fixture
def unhosted(guests):
    def run(errand):
        command = [guests / "butler", errand]
        return subprocess.run(command, input="a", capture_output=True, text=True).stdout

    return run


@pytest.fixture(params=["in a private folder", "elsewhere"])
def save(request, tmp_path, guests):
    """A file of the user's. /tmp is private from the start, and other folders when needed."""
    folder = tmp_path if "private" in request.param else guests.parent
    path = folder / f"save-{os.getpid()}"
    path.write_text("mine")
    yield path
    path.unlink(missing_ok=True)


def facts(path):
    return path.exists() and (path.stat().st_mode, path.stat().st_size)


@pytest.mark.parametrize("errand", ["write", "delete", "chmod"])
def test_the_users_files_stay_as_they_are(butler, unhosted, save, errand):
    before, game = facts(save), butler(f"show={save}", f"{errand}={save}")
    assert game.press("A") == "mine"
    assert game.press("B") == "done"
    assert facts(save) == before
    unhosted(f"{errand}={save}")
    assert facts(save) != before


def test_each_game_starts_from_the_same_files(butler, save):
    for _ in range(2):
        errands = f"write={save}", f"show={save}", "write=~/rc", "show=~/rc"
        game = butler(*errands, options=["--private", save.parent])
        assert [game.press(keys) for keys in ("B", "A B", "D", "C D")] == [
            *("mine", "mine+"),
            *("nothing", "+"),
        ]


def test_any_number_of_folders_may_be_private_and_join_a_snapshot(butler, tmp_path):
    folders = [tmp_path / str(number) for number in range(150)]
    for folder in folders:
        folder.mkdir()
    save = folders[-1] / "save"
    options = [f"--private={folder}" for folder in folders]
    game = butler(f"write={save}", f"show={save}", options=options)
    game.press("A")
    assert game.ask("snapshot", slot=0) == {}
    assert game.press("A B") == "++"
    assert "error" not in game.ask("restore", slot=0)
    assert game.press("B") == "+" and not save.exists()


def test_the_home_is_not_the_users(butler, tmp_path):
    (tmp_path / "rc").write_text("mine")
    assert butler("show=~/rc", HOME=str(tmp_path)).press("A") == "nothing"


def test_the_home_may_start_as_a_copy(butler, tmp_path):
    (tmp_path / "rc").write_text("mine")
    assert butler("write=~/rc", "show=~/rc", options=["--home", tmp_path]).press("A B") == "mine+"
    assert (tmp_path / "rc").read_text() == "mine"


@pytest.mark.parametrize("base", ["/tmp", "/dev/shm"])
def test_a_shared_folder_is_really_written(butler, base):
    with tempfile.TemporaryDirectory(dir=base) as folder:
        assert butler(f"write={folder}/replay", options=["--share", folder]).press("A") == "done"
        assert Path(folder, "replay").read_text() == "+"


@pytest.mark.parametrize("errand", ["system", "spawn", "exec"])
def test_no_shell_starts_in_an_unconfined_game(butler, unhosted, tmp_path, errand):
    errand = f"{errand}=touch {tmp_path}/escaped"
    assert butler(errand, options=["--unconfined"]).press("A") in (
        "refused",
        "Operation not permitted",
    )
    assert not (tmp_path / "escaped").exists()
    unhosted(errand)
    assert (tmp_path / "escaped").exists()


@pytest.mark.parametrize("errand", ["system", "spawn"])
def test_a_shell_is_confined_as_the_game_is(butler, save, errand):
    game = butler(f"{errand}=echo theirs >{save}", f"show={save}")
    assert (game.press("A"), game.press("B")) == ("done", "theirs")
    assert save.read_text() == "mine"


def test_a_snapshot_takes_back_a_later_private_folder(butler, save):
    game = butler(f"write={save}", f"show={save}")
    assert game.ask("snapshot", slot=0) == {}
    assert game.press("A B") == "mine+"
    assert "error" not in game.ask("restore", slot=0)
    assert game.press("B") == "mine"


def test_changes_may_outlast_the_game(butler, save, tmp_path):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as changes:
        for expected in ("mine+", "mine++"):
            game = butler(f"write={save}", f"show={save}", "exit=0", options=["--changes", changes])
            assert game.press("A B") == expected
            game.end("C")
            assert [path.read_text() for path in Path(changes).rglob(save.name)] == [expected]
    assert save.read_text() == "mine"


@pytest.mark.parametrize("options", [[], ["--unconfined"]])
def test_no_signal_reaches_a_stranger(butler, unhosted, options):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as stranger:
        assert butler(f"signal={stranger.pid}", options=options).press("A") == "No such process"
        assert stranger.poll() is None
        unhosted(f"signal={stranger.pid}")
        assert stranger.wait(20) < 0


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_no_socket_is_reached(butler, unhosted, sockets, kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    with socket.socket(family, socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM) as ours:
        ours.bind(f"{sockets}/server" if kind == "unix" else ("127.0.0.1", 0))
        if kind != "udp":
            ours.listen()
        errand = f"{kind}={ours.getsockname() if kind == 'unix' else ours.getsockname()[1]}"
        expected = {"tcp": "Connection refused", "udp": "done", "unix": "Permission denied"}[kind]
        assert butler(errand, options=["--share", sockets]).press("A") == expected
        assert not select.select([ours], [], [], 0)[0]
        unhosted(errand)
        assert select.select([ours], [], [], 20)[0]


@pytest.mark.parametrize("options", [[], ["--unconfined"]])
def test_kill_9_leaves_nothing(butler, tmp_path, options):
    mounts = Path("/proc/self/mountinfo").read_text()
    game = butler("write=~/save", "hang", options=options, TMPDIR=str(tmp_path))
    assert game.press("A") == "done"
    assert game.ask("snapshot", slot=0) == {}
    family = psutil.Process(game.process.pid).children(recursive=True)
    assert len(family) == 3  # The supervisor, the game and its snapshot.
    with contextlib.ExitStack() as stack:
        ends = [stack.enter_context(open(os.pidfd_open(member.pid))) for member in family]
        game.client.socket.send_json({"code": "B"})
        game.process.kill()
        assert all(select.select([end], [], [], 20)[0] for end in ends)
    assert Path("/proc/self/mountinfo").read_text() == mounts
    assert not [*tmp_path.iterdir()]
