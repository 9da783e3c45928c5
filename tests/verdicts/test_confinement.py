"""No game changes the user's files, and what the sandbox does is never the game's failure."""

import json
import os
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness.pocket import REPLAY, install
from harness.pocket_game import Pocket

from harness_support import FUZZ
from support import BUILD, needs_namespaces

QUICK = "--jobs 1 --seed 1 --cases 1 --steps 30 --check replay --shrink-seconds 0 --blame-seconds 0"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    for name in ("courier", "like_docker"):
        source = Path(__file__).with_name(f"{name}.c")
        subprocess.run(["cc", "-D_GNU_SOURCE", "-o", folder / name, source], check=True)
    return folder


@pytest.fixture
def elsewhere():
    """A folder of the user's that lies neither in /tmp nor beside the game."""
    BUILD.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        yield Path(folder)


@pytest.fixture
def run(tmp_path, programs):
    def run(target, *flags, expect, in_docker=False, **variables):
        wrapper = [programs / "like_docker"] if in_docker else []
        named = ["--target", target] if target else []
        done = subprocess.run(
            [*wrapper, *FUZZ, "run", *QUICK.split(), *named, *flags],
            cwd=tmp_path,
            env={**os.environ, "DOUBLETAKE_SANDBOX": "", **variables},
            capture_output=True,
            text=True,
        )
        assert done.returncode == expect, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def courier(tmp_path, programs):
    def target(*words, more="", folder=tmp_path):
        play = json.dumps([str(word) for word in (programs / "courier", *words)])
        (folder / "courier.toml").write_text(f'host = "terminal"\nplay = {play}\n{more}')
        return folder / "courier.toml"

    return target


class Autosaves(Pocket):
    """It would desync if a save of one process reached another."""

    def after_turn(self, turn):
        for path in os.environ["SAVES"].split(":"):
            path = os.path.expanduser(path)
            with open(path) as old, open(f"{path}.new", "w") as new:
                self.state["gold"] += new.write(old.read() + "+")
            os.replace(f"{path}.new", path)


@needs_namespaces
def test_a_ported_game_saves_anywhere_and_changes_nothing(run, tmp_path, elsewhere):
    target = install(tmp_path / "game", Autosaves, REPLAY)
    saves = [tmp_path / "game/save", tmp_path / "home/save", elsewhere / "a", elsewhere / "b"]
    (tmp_path / "home").mkdir()
    (tmp_path / "home/synced").symlink_to(elsewhere)
    for save in saves:
        save.write_text("mine")
    names = f"{saves[0]}:~/save:~/synced/a:{saves[3]}"
    run(target, expect=0, HOME=str(tmp_path / "home"), SAVES=names)
    assert [save.read_text() for save in saves] == ["mine"] * 4


@pytest.mark.long
def test_without_namespaces_a_ported_game_needs_the_users_consent(run, tmp_path):
    target, save = install(tmp_path / "game", Autosaves), tmp_path / "home/save"
    save.parent.mkdir()
    save.write_text("mine")
    said = run(target, expect=2, in_docker=True, SAVES=str(save))
    assert all(remedy in said for remedy in ("--unconfined", "sysctl", "--security-opt"))
    target.write_text(f'from_home = ["save"]\nunconfined = true\n{target.read_text()}')
    said = run(target, expect=0, in_docker=True, SAVES="~/save", HOME=str(save.parent))
    assert "ran unconfined" in said and save.read_text() == "mine"


def test_without_namespaces_the_bundled_game_still_runs(run):
    assert "ran unconfined" in run(None, expect=0, in_docker=True)


@needs_namespaces
def test_a_hosted_game_saves_in_any_folder_of_the_users(run, courier, elsewhere):
    (elsewhere / "old").write_text("mine")
    script = f"cd {elsewhere} && mkdir new && mv old new && test $(cat new/old) = mine"
    run(courier("run", script), expect=0)
    assert [path.name for path in elsewhere.iterdir()] == ["old"]


@needs_namespaces
def test_a_hosted_game_saves_in_a_teams_folder(run, courier, elsewhere):
    groups = {100} if os.geteuid() == 0 else {*os.getgroups()} - {os.getegid()}
    if not groups:
        pytest.skip("this user is in only one group")
    (elsewhere / "saves").mkdir()
    for path in (elsewhere / "scores", elsewhere / "saves/slot"):
        path.write_text("mine")
        for owned in (path, path.parent):
            os.chown(owned, -1, min(groups))
    run(courier("run", "echo >>scores && echo >>saves/slot", folder=elsewhere), expect=0)
    assert (elsewhere / "scores").read_text() == (elsewhere / "saves/slot").read_text() == "mine"


@pytest.mark.sampled(3)
@needs_namespaces
@pytest.mark.parametrize(
    "errand",
    [
        ("run", "sh -i"),
        ("run", "cat >/dev/null </dev/tty"),
        ("run", "(seq 20000 | tail -1) &"),
        ("run", "exec 3<>/dev/ptmx"),
        ("await", "seq 100000 | sort >/dev/null"),
        ("run", "sleep 3600 &"),
        ("call", ""),
    ],
)
def test_a_hosted_game_may_run_programs_and_call_itself(run, courier, errand):
    run(courier(*errand), expect=0)


@pytest.mark.long
@needs_namespaces
def test_a_rename_that_the_sandbox_prevents_is_no_crash(run, courier, elsewhere):
    (elsewhere / "saves").mkdir()
    target = courier("run", "perl -e 'exit !rename(q(saves), q(old))'", folder=elsewhere)
    assert f"rename {elsewhere}/saves" in run(target, expect=2)


@pytest.mark.long
@needs_namespaces
def test_a_program_that_never_ends_is_not_the_games_hang(run, courier):
    target = courier("run", "exec yes >/dev/null", more="[limits]\nreply_seconds = 1")
    assert "waiting for /usr/bin/yes" in run(target, expect=2)


@pytest.mark.long
def test_a_game_that_needs_a_real_server_is_told_how_to_get_it(run, courier):
    with socket.create_server(("127.0.0.1", 0), backlog=1000) as server:
        errand = "call", server.getsockname()[1]
        assert 'allow = ["network"]' in run(courier(*errand), "--unconfined", expect=2)
        assert 'allow = ["network"]' in run(
            courier(*errand), expect=2, DOUBLETAKE_SANDBOX="optional"
        )
        run(courier(*errand, more='allow = ["network"]'), expect=0, DOUBLETAKE_SANDBOX="optional")


@pytest.mark.long
def test_an_unconfined_game_runs_programs_only_if_allowed(run, courier, tmp_path):
    errand = "run", f"touch {tmp_path}/escaped"
    assert 'allow = ["programs"]' in run(courier(*errand), "--unconfined", expect=2)
    assert not (tmp_path / "escaped").exists()
    run(courier(*errand, more='allow = ["programs"]'), "--unconfined", expect=0)
    assert (tmp_path / "escaped").exists()


@pytest.mark.long
def test_a_refusal_that_the_game_coped_with_hides_no_crash(run, courier):
    assert "SIGABRT" in run(courier("try", "true", "buggy"), "--unconfined", expect=1)


@pytest.mark.long
@pytest.mark.parametrize(
    "errand, key",
    [(("memory", "600"), "memory_mb"), (("run", "truncate -s 600M ~/map 2>&-"), "file_mb")],
)
def test_a_limit_of_ours_is_not_the_games_crash(run, courier, errand, key):
    target = courier(*errand, more=f'allow = ["programs"]\n[limits]\n{key} = 500')
    assert f"Raise {key}" in run(target, expect=2, DOUBLETAKE_SANDBOX="optional")


def test_an_unconfined_game_has_the_same_home_in_both_runs(run, courier):
    run(courier("home"), "--unconfined", expect=0)


def test_scores_that_an_unconfined_run_left_are_no_desync(run, courier, tmp_path):
    said = run(courier("scores", "scores"), "--unconfined", expect=2)
    assert f"each run read {tmp_path}/scores" in said


def test_addresses_that_cannot_be_fixed_are_no_desync(run, courier):
    said = run(courier("address"), "--unconfined", expect=2, in_docker=True)
    assert "seccomp=unconfined" in said
