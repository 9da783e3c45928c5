"""comedown's flags, exit codes and files."""

import re

import pytest


@pytest.mark.parametrize(
    "args, complaint",
    [
        ("--fly", "unknown option '--fly'"),
        ("-x", "unknown option '-x'"),
        ("--verif a", "unknown option '--verif'; did you mean --verify?"),
        ("--see 1", "did you mean --seed?"),
        ("a --see=1", "did you mean --seed?"),
        ("--seed 1 --fly", "unknown option '--fly'"),
        ("--seed", "needs a value"),
        ("--seed=", "needs a value"),
        ("--seed -1", "whole number"),
        ("--seed 1x", "whole number"),
        (f"--seed {2**64}", "whole number"),
        ("--invincible=yes", "takes no value"),
        ("--backend paper", "not 'paper'"),
        ("--backend window", "no window backend"),
        ("--backend reader --remote", "contradicts"),
        ("--checkpoints none", "digest or full"),
        ("--endpoint ipc://a", "need --remote"),
        ("--remote --endpoint nonsense", "nonsense"),
        ("--json", "needs --verify"),
        ("--verify", "at least one replay"),
        ("--verify --seed 1 a", "means nothing with --verify"),
        (f"--verify --dump-at {2**32} a", "whole number"),
        ("--seed 1 a", "cannot be used with a replay"),
        ("a b", "only one replay"),
        ("missing.replay", "missing.replay"),
        ("--load missing.save", "missing.save"),
    ],
)
def test_bad_arguments_exit_2_and_leave_no_replay(comedown, args, complaint):
    result = comedown.run(*args.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr
    assert not list(comedown.folder.rglob("*.replay"))


def test_help_and_version(comedown):
    result = comedown.run("--help")
    assert result.returncode == 0 and "--reduce-motion" in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80
    assert re.match(r"comedown \d+\.\d+\.\d+ ", comedown.run("--version").stdout)


def test_without_a_screen_it_falls_back_to_the_reader(comedown):
    result = comedown.run("--seed", 3, keys="l")
    assert result.returncode == 0
    assert "trying the reader" in result.stderr and "East." in result.stdout


def test_a_replay_file_may_be_empty_but_is_never_overwritten(comedown):
    replay = comedown.folder / "a.replay"
    replay.touch()
    assert comedown.read_aloud("--replay-file", replay, keys="l").returncode == 0
    recorded = replay.read_text()
    again = comedown.read_aloud("--replay-file", replay, keys="l")
    assert again.returncode == 2 and "exists already" in again.stderr
    assert recorded and replay.read_text() == recorded


@pytest.mark.parametrize("args", [[], ["--replay-file", "state/a.replay"]])
def test_an_unwritable_replay_folder_is_only_a_warning(comedown, args):
    comedown.state.touch()  # a file in the folder's place stops even root
    result = comedown.read_aloud("--seed", 3, *args, keys="l")
    assert result.returncode == 0
    assert "not being recorded" in result.stderr and "East." in result.stdout


def test_a_save_that_was_asked_for_and_failed_exits_2(comedown):
    result = comedown.read_aloud("--save-file", "no/such/folder", keys="q")
    assert result.returncode == 2 and "not saved" in result.stderr


def test_the_menu_continues_the_game_that_was_quit(comedown):
    left = comedown.read_aloud("--seed", 3, keys="llsq").stdout.splitlines()[-1]
    comedown.read_aloud(keys="q")  # a glance must not replace it
    assert comedown.read_aloud(keys="\033csq").stdout.splitlines()[-1] == left


def test_watching_exits_as_verifying_does(comedown):
    comedown.read_aloud("--seed", 3, "--replay-file", "a.replay", keys="llhh")
    good = (comedown.folder / "a.replay").read_text()
    for text, status, says in [
        (good, 0, ""),
        (good[:-9], 0, "cut short"),
        (good.replace('"west"', '"east"', 1), 1, "desync at turn 3"),
        (good.replace('"rules":', '"rules":9', 1), 3, "rules"),
    ]:
        (comedown.folder / "b.replay").write_text(text)
        result = comedown.read_aloud("--exit-after", "b.replay")
        assert result.returncode == status and says in result.stderr
        assert comedown.run("--remote", "--exit-after", "b.replay").returncode == status


@pytest.mark.parametrize("cheats", [[], ["--invincible"]])
def test_a_bot_may_replay_with_the_flags_that_it_played_with(comedown, cheats):
    comedown.read_aloud("--seed", 3, *cheats, "--replay-file", "a.replay", keys="lh" * 40)
    replay = comedown.folder / "a.replay"
    command = ["--remote", "--exit-after", "--invincible", replay]
    result = comedown.run(*command)
    assert (result.returncode, result.stdout) == (0, comedown.run("--verify", replay).stdout)
    replay.write_text(replay.read_text().replace('"west"', '"east"', 1))
    assert comedown.run(*command).returncode == 1


def test_a_save_never_replaces_a_replay(comedown):
    assert comedown.read_aloud("--replay-file", "a", "--save-file", "a").returncode == 2
    comedown.read_aloud("--replay-file", "a", keys="l")
    result = comedown.read_aloud("--save-file", "a", keys="q")
    assert result.returncode == 2 and "a replay" in result.stderr
