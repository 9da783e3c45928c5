"""Chance from an address or from the processor repeats. An order by address is still a bug."""

import platform
from pathlib import Path

import pytest
from ferry_game import build, run

from support import needs_fixed_addresses

pytestmark = needs_fixed_addresses

LUA_GAME = """\
local cargo = {}
for _, name in ipairs{"salt", "wool", "tin", "ale", "rye", "tar"} do cargo[%s] = name end
repeat
    for _, name in pairs(cargo) do io.write(name, " ") end
    print(("~"):rep(math.random(40)) .. "@")
until not io.read()
"""
needs_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="it needs x86-64")
needs_rdrand = pytest.mark.skipif(
    "rdrand" not in Path("/proc/cpuinfo").read_text(), reason="the processor has no rdrand"
)


def passes_both_checks(folder, *command):
    output = run(folder, "--check", "replay,heap", "--", *command, expect=0)[1]
    return "Checked: replay 1, heap 1" in output


def test_luas_generator_and_its_hashes_repeat(tmp_path):
    (tmp_path / "ferry.lua").write_text(LUA_GAME % "name")
    assert passes_both_checks(tmp_path, "lua5.4", "ferry.lua")


@pytest.mark.long
def test_a_lua_table_that_is_keyed_by_address_is_still_a_bug(tmp_path):
    (tmp_path / "ferry.lua").write_text(LUA_GAME % "{}")
    summary = run(tmp_path, "--", "lua5.4", "ferry.lua", expect=1)[0]
    assert [failure["check"] for failure in summary["failures"]] == ["heap"]


def test_openssls_generator_and_a_seed_from_the_stack_repeat(tmp_path):
    build(
        tmp_path,
        "-include",
        "openssl/rand.h",
        "-lcrypto",
        ON_START="srand((unsigned)(uintptr_t)&modes)",
        CURRENT="({ unsigned char byte; RAND_priv_bytes(&byte, 1); byte + rand() % 9; })",
    )
    assert passes_both_checks(tmp_path, "./ferry")


@needs_x86
@needs_rdrand
def test_the_processors_chance_repeats_in_a_stripped_game_that_blocks_signals(tmp_path):
    build(
        tmp_path,
        *"-O2 -s -mrdrnd -include x86intrin.h -include signal.h".split(),
        ON_START="sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, NULL)",
        CURRENT="({ unsigned long long n; unsigned core; while (!_rdrand64_step(&n)); "
        "n + __rdtsc() + __rdtscp(&core); })",
    )
    assert passes_both_checks(tmp_path, "./ferry")


@pytest.mark.long
@needs_x86
def test_a_crash_after_rdtsc_keeps_its_own_line(tmp_path):
    build(tmp_path, "-include", "x86intrin.h", ON_START="srand(__rdtsc())", ON_ARRIVAL="abort()")
    output = run(tmp_path, "--check", "replay", "--", "./ferry", expect=1)[1]
    assert "SIGABRT, in steer at" in output


@pytest.mark.long
def test_a_seed_from_a_block_is_excused_and_named(tmp_path):
    build(tmp_path, ON_START="srand((unsigned)(uintptr_t)malloc(40))", CURRENT="rand()")
    output = run(tmp_path, "--cases", 3, "--", "./ferry", expect=0)[1]
    assert "takes its seed from the address" in output


@pytest.mark.long
def test_hashing_several_addresses_is_still_a_bug(tmp_path):
    build(tmp_path, CURRENT="(uintptr_t)malloc(40) * 2654435761U >> 20 ^ (uintptr_t)malloc(9) % 97")
    summary = run(tmp_path, "--", "./ferry", expect=1)[0]
    assert [failure["check"] for failure in summary["failures"]] == ["heap"]
