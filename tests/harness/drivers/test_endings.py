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


@pytest.mark.parametrize(
    "log, summary",
    [
        ("WARN java.io.IOException: full\n\tat G.save(G.java:4)\n", "java.io.IOException: full"),
        ("failed: TypeError: no x\n    at turn (/g/main.js:2:9)\n", "TypeError: no x"),
        (
            "g.rb:3:in `/': divided by 0 (ZeroDivisionError)\n",
            "divided by 0 (ZeroDivisionError)",
        ),
        ("g.lua:3: attempt to call a nil value\n", "attempt to call a nil value"),
        ("Illegal division by zero at g.pl line 3.\n", "Illegal division by zero at g.pl line 3"),
        ("Assertion failure at f (g.c:3), triggered 1 time:\n  'hp > 0'\n", "hp > 0"),
    ],
)
def test_a_logged_failure_is_known_in_each_runtimes_words(log, summary):
    assert endings.reported(log).summary == summary
    assert not endings.reported(log, [summary])


@pytest.mark.parametrize(
    "log",
    [
        "Error: no such command\n  at the door, you can go north (n)\n",
        'Traceback (most recent call last):\n  File "g.py", line 1, in f\nKeyboardInterrupt\n',
        'Exception ignored in: <f>\nTraceback (most recent call last):\n  File "g.py"\nOSError\n',
    ],
)
def test_what_only_resembles_a_failure_is_none(log):
    assert not endings.reported(log)


@pytest.mark.parametrize(
    "output, is_crash",
    [
        ("FATAL: no map\n[after a key that may quit]\n", True),
        ("Score: 7\nError: no level 9\nPress a key\n", True),
        ("game: scores: Bad address\n", True),
        ("Score: 7\ninvalid score -5\n", True),
        ("invalid input\nWhat length: \n[after a key that may quit]\n", False),
        ("Mission failed.\n", False),
        ("Demo a.lmp recorded\n[on standard error] Demo a.lmp recorded\n", False),
        ("Sunk.\n", False),
        ("", False),
    ],
)
def test_the_last_lines_decide_what_an_allowed_status_means(output, is_crash):
    assert bool(endings.of_exit(1, (0, 1), output, output)) == is_crash
