"""The library as a stranger's build meets it."""

import os
import re
import subprocess

import pytest

import support

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
CLIENT = support.ROOT / "tests/remote/library/client.c"
HEADER = (support.ROOT / "remote/library/doubletake.h").read_text()


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def flags(*options):
    return output("pkg-config", *options, "doubletake").split()


def symbols(library, *options):
    return set(output("nm", "--format=just-symbols", *options, library).split())


@pytest.mark.parametrize("compiler", [["cc", "-std=c99"], ["c++", "-std=c++11", "-xc++"]])
def test_a_program_builds_with_pkg_config_and_plays(installed, launch, tmp_path, compiler):
    output(*compiler, *STRICT, CLIENT, *flags("--cflags", "--libs"), "-o", tmp_path / "client")
    game = launch(tmp_path / "client")
    assert game.ask("trace") == {"draws": []}
    assert game.ask(code="Z")["cells"] == ["z"]
    assert game.ask("dump") == {"state": {"letter": ord("z")}}
    assert [draw["value"] for draw in game.ask("trace")["draws"]] == [str(ord("z"))]


def test_the_static_library_needs_no_shared_one(installed, launch, tmp_path):
    static = [f.replace("-ldoubletake", "-l:libdoubletake.a") for f in flags("--static", "--libs")]
    output("cc", CLIENT, *flags("--cflags"), *static, "-o", tmp_path / "client")
    assert launch(tmp_path / "client", LD_LIBRARY_PATH="").ask(code="Z")["cells"] == ["z"]


@pytest.mark.parametrize("compiler", [["cc"], ["clang++", "-xc++"]])
def test_one_define_compiles_every_call_away(installed, tmp_path, compiler):
    program = tmp_path / "client"
    output(
        *compiler, *STRICT, "-O1", "-DDOUBLETAKE_DISABLE", CLIENT, *flags("--cflags"), "-o", program
    )
    assert not [name for name in symbols(program) if name.startswith("dt_")]
    assert output(program) == "this build has no remote control\n"


def test_the_libraries_define_only_dt_symbols(installed):
    declared, _, stubbed = HEADER.partition("The manual ends here")
    public = set(re.findall(r"^DT_API [^(]*\b(dt_\w+)\(", declared, re.M))
    assert set(re.findall(r"^DT_API [^(]*\b(dt_\w+)\(", stubbed, re.M)) == public
    assert symbols(installed / "lib/libdoubletake.so", "--dynamic", "--defined-only") == public
    static = symbols(installed / "lib/libdoubletake.a", "--extern-only", "--defined-only")
    assert public <= static and all(name.startswith("dt_") for name in static)


def test_the_library_cannot_exit_print_or_handle_signals(installed):
    used = symbols(installed / "lib/libdoubletake.a", "--undefined-only")
    forbidden = (
        "exit _exit abort atexit printf puts perror stdout stderr signal sigaction zsys_init"
    )
    assert "zframe_recv" in used and not used & set(forbidden.split())


@pytest.mark.long
def test_install_honours_destdir_and_includes_the_game(tmp_path):
    support.make("install", f"DESTDIR={tmp_path}", "PREFIX=/opt/games")
    root = tmp_path / "opt/games"
    assert "prefix=/opt/games\n" in (root / "lib/pkgconfig/doubletake.pc").read_text()
    for name in ("include/doubletake.h", "lib/libdoubletake.a", "lib/libdoubletake.so"):
        assert (root / name).is_file()
    assert os.access(root / "bin/comedown", os.X_OK)


@pytest.mark.skipif(os.getuid() != 0, reason="only root refreshes the loader's cache")
@pytest.mark.parametrize("staged", [False, True])
def test_the_loader_learns_of_a_real_install_only(tmp_path, staged):
    cache = tmp_path / "ld.so.cache"
    refresh = f"LDCONFIG=ldconfig -X -i -C {cache} {tmp_path}/lib"
    support.make("install-library", f"{'DESTDIR' if staged else 'PREFIX'}={tmp_path}", refresh)
    assert (cache.exists() and b"libdoubletake.so" in cache.read_bytes()) != staged


@pytest.mark.long
def test_the_structs_keep_their_released_sizes_with_32_bits():
    source = support.ROOT / "remote/library/server.c"
    output("i686-linux-gnu-gcc", "-fsyntax-only", "-idirafter", "/usr/include", source)
