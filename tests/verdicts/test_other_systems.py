"""What differs on users' machines. `make test-debian13` runs these with newer libraries and gdb."""

import os
import socket
import subprocess

import pytest
from ferry_game import build, build_for_sdl, run

from harness_support import fuzz
from support import needs_fixed_addresses

TARGET = """\
name = "ferry"
host = "terminal"
play = ["{root}/ferry"]

[state]
fields = %s
"""
# What libudev does from version 257 on, when SDL asks it for a monitor.
UDEV_MONITOR = (
    "struct sockaddr_nl name = {AF_NETLINK}; socklen_t size = sizeof name; "
    "int udev = socket(AF_NETLINK, SOCK_RAW, NETLINK_KOBJECT_UEVENT); "
    "if (setsockopt(udev, SOL_SOCKET, SO_PASSCRED, &size, sizeof size) || "
    "bind(udev, (void *)&name, size) || getsockname(udev, (void *)&name, &size)) abort()"
)


def test_an_sdl_game_starts_every_subsystem_and_gets_typed_text(tmp_path):
    headers = "-include", "sys/socket.h", "-include", "linux/netlink.h"
    build_for_sdl(tmp_path, *headers, ON_START=UDEV_MONITOR)
    output = run(tmp_path, "--check", "replay", expect=0)[1]
    assert "Played: in 1 of 1 case" in output  # Only text steers it.


def test_a_mistake_in_a_target_file_is_named_by_its_whole_key(tmp_path):
    (tmp_path / "doubletake.toml").write_text(TARGET % '"ferry"')
    assert "'state.fields': expected a list" in fuzz("run", cwd=tmp_path).stderr


@pytest.mark.long
def test_a_home_and_a_game_with_odd_paths_are_tested(tmp_path):
    folder = tmp_path / "Jo O'Neil, 50%: $HOME (é)"
    folder.mkdir()
    build(folder)
    environment = {**os.environ, "HOME": str(folder), "XDG_CACHE_HOME": ""}
    output = run(folder, "--", "./ferry", expect=0, env=environment)[1]
    assert "Checked: replay 1, heap 1" in output


@pytest.mark.long
@needs_fixed_addresses
def test_a_global_gets_a_suspect_and_no_debuginfod_server_is_asked(tmp_path):
    (tmp_path / "stripped.c").write_text("int unused;")
    shared = ["cc", "-shared", "-s", "-Wl,--build-id", "stripped.c", "-o", "libstripped.so"]
    subprocess.run(shared, cwd=tmp_path, check=True)
    build(
        tmp_path,
        "-Wl,--no-as-needed",
        tmp_path / "libstripped.so",
        CURRENT='({ unsigned n; FILE *file = fopen("/proc/sys/kernel/random/uuid", "r"); '
        'fscanf(file, "%x", &n); fclose(file); ferry.moves += n / 2; 0; })',
    )
    (tmp_path / "doubletake.toml").write_text(TARGET % '["ferry"]')
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        environment = {**os.environ, "DEBUGINFOD_URLS": url, "DEBUGINFOD_TIMEOUT": "1"}
        flags = "--check", "replay", "--blame-seconds", 60
        run(tmp_path, *flags, expect=1, env=environment)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    (folder,) = (tmp_path / "out/failures").iterdir()
    assert "steer at" in fuzz("show", folder, cwd=tmp_path).stdout
