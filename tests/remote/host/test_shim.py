"""Time, chance and memory, in hosted games and in others."""

import ctypes.util
import subprocess
import sys

import pytest

import support

SHIM = support.preloadable(support.BUILD / "lib/libdoubletake-shim.so")
RISING = "<" * 11


def preloaded(*command, beside="", **variables):
    environment = {"LD_PRELOAD": f"{SHIM} {beside}", "TZ": "UTC", **variables}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=20)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_the_seed_decides_time_process_id_and_entropy(butler):
    def facts(seed):
        game = butler("time", "pid", "entropy", seed=seed)
        return [fact for key in "ABCC" for fact in game.press(key).split()]

    first, other = facts(1), facts(2)
    assert facts(1) == first
    assert len({*first, *other}) == 16


def test_time_is_virtual(butler):
    game = butler("time", "sleep=86400", "spin")
    start = int(game.press("A"))
    assert int(game.press("B A")) - start in (86400, 86401)
    assert int(game.press("C A")) - start in (86405, 86406)


def test_a_key_takes_a_tenth_of_a_second(butler):
    game = butler("time")
    assert int(game.press("A")) + 10 == int(game.press("A " * 100))


def test_a_key_may_name_its_pause(butler):
    game = butler("time")
    assert int(game.press("A@30x100")) + 3 == int(game.press("A"))


def test_the_player_is_the_same_everywhere(butler):
    assert butler("user").press("A") == "player player"


def test_a_hosted_game_takes_a_date(butler):
    game = butler("time", DOUBLETAKE_DATE="2001-09-09 01:46:40", TZ="UTC")
    assert game.press("A") == "1000000000"


def test_a_sanitizer_still_reports(host, guests):
    status, errors = host(guests / "butler-sanitized", "count", "overflow=1").end("A B")
    assert status == 1 and "heap-buffer-overflow" in errors


def test_any_program_takes_a_date_and_its_timeouts_still_end(guests):
    program = "import threading, time; threading.Event().wait(0.01); print(time.strftime('%F'))"
    for day in ("1999-12-31", "2037-05-04"):
        assert preloaded(sys.executable, "-c", program, DOUBLETAKE_DATE=f"{day} 03:00:00") == [day]


@pytest.fixture(params=["glibc", "jemalloc"])
def heap(request, guests):
    beside = ctypes.util.find_library("jemalloc") if request.param == "jemalloc" else ""
    assert beside is not None, "install libjemalloc2"
    return lambda **variables: preloaded(guests / "heap", beside=beside, **variables)


def test_no_setting_changes_nothing(heap):
    assert heap() == [RISING, "0"]


def test_shuffled_addresses_follow_their_seed(heap):
    orders = [heap(DOUBLETAKE_SHUFFLE=seed)[0] for seed in "112"]
    assert RISING != orders[0] == orders[1] != orders[2]


def test_stored_failures_get_their_addresses_again(guests):
    assert preloaded(guests / "heap", DOUBLETAKE_SHUFFLE="7")[0] == "><><>><><><"


def test_orderly_addresses(heap):
    assert heap(DOUBLETAKE_ORDERLY="rising") == [RISING, "0"]
    assert heap(DOUBLETAKE_ORDERLY="falling") == [">" * 11, "0"]
    assert heap(DOUBLETAKE_ORDERLY="spoilt") == [RISING, "1"]


def test_fresh_memory_is_filled_whatever_the_allocator(heap):
    assert heap(MALLOC_PERTURB_="55")[1] == "200"
