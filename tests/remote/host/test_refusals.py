"""What the host cannot drive gets exit status 125, a cause and a remedy."""

import pytest


def assert_refused(done, *words):
    assert done.returncode == 125
    assert all(word in done.stderr for word in words), done.stderr


@pytest.mark.parametrize(
    "arguments, words",
    [
        ([], "name the game"),
        (["--seed", "-1", "true"], "is not a seed"),
        (["--size", "80", "true"], "like 80x24"),
        (["--mask", "8x1", "true"], "is not a mask"),
        (["--private", "/absent", "true"], "is not a folder"),
        (["--share", "/", "true"], "cannot have all of /"),
        (["--loud", "true"], "Unknown option --loud"),
        (["--seed"], "Missing argument for --seed"),
        (["--display", "slate", "true"], "no display called 'slate'"),
        (["--reader", "runes", "true"], "no state reader called 'runes'"),
        (["absent-game"], "install it"),
        (["/etc/passwd"], "check its path and its mode"),
        (["true"], "ended before it asked for a key"),
    ],
)
def test_bad_arguments(run_host, arguments, words):
    assert_refused(run_host(*arguments), words)


def test_a_static_binary(run_host, guests):
    assert_refused(run_host(guests / "heap-static"), "linked statically", "Link it dynamically")


def test_a_game_that_waits_unseen(run_host, guests):
    assert_refused(run_host(guests / "waiter", "unseen"), "waiter waits, but not", "porting")


def test_a_launcher_that_drops_the_shim(run_host, guests):
    assert_refused(run_host("env", "-i", guests / "waiter"), "name the game itself")


def test_a_program_that_never_reads(run_host, guests):
    assert_refused(run_host(guests / "waiter", "never"), "never looked for a key")
