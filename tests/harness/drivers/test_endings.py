"""How a process's status and last words are read."""

import pytest

from doubletake.drivers import endings


@pytest.mark.parametrize(
    "status, log, kind, summary",
    [
        (-11, "", "crash", "killed by SIGSEGV"),
        (0, "invariant failed: gold\n", "invariant", "gold"),
        (
            0,
            "run.sh: line 2: 9 Segmentation fault\n",
            "crash",
            "exit status 0, after: Segmentation fault",
        ),
        (0, "thread 'ai' panicked at src/a.rs:1:1:\n", "crash", "panicked"),
        (2, "panic: runtime error: index out of range\n", "crash", "exit status 2"),
        (7, "", "crash", "exit status 7"),
        (-6, "invariant failed: one per cell: 3,4\n", "invariant", "one per cell: 3,4"),
        (1, "a.c:1:2: runtime error: overflow\n", "sanitizer", "overflow"),
        (
            86,
            "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\n",
            "sanitizer",
            "AddressSanitizer: heap-use-after-free",
        ),
    ],
)
def test_an_exit_is_classed_by_its_status_and_last_words(status, log, kind, summary):
    stop = endings.of_exit(status, (0,), log, log)
    assert (stop.kind, stop.summary) == (kind, summary)


def test_an_ordinary_end_is_no_stop():
    assert not endings.of_exit(255, (0, 255), "Killed by a newt.\nGoodbye.\n", "Killed by a newt.")
    assert not endings.of_exit(0, (0,), "Traceback (most recent call last), long ago", "Bye")


def test_a_silent_script_whose_game_has_died_is_no_hang():
    assert endings.of_silence("no reply", "", "").kind == "hang"
    assert endings.of_silence("no reply", "", "Segmentation fault").kind == "crash"
