"""What the tests share: the checkout, and its builds."""

import atexit
import fcntl
import functools
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / os.environ.get("BUILD", "build")
HAS_NAMESPACES = not subprocess.run("unshare -rmpf --mount-proc true 2>&-", shell=True).returncode
needs_namespaces = pytest.mark.skipif(not HAS_NAMESPACES, reason="this machine refuses namespaces")
FIXES_ADDRESSES = not subprocess.run("setarch -R true 2>&-", shell=True).returncode
needs_fixed_addresses = pytest.mark.skipif(not FIXES_ADDRESSES, reason="this machine keeps ASLR on")


@functools.cache
def sdl_flags():
    return subprocess.check_output(["pkg-config", "--cflags", "--libs", "sdl2"], text=True).split()


@functools.cache
def make(*targets):
    """Builds make targets. Tests run in several processes, which take turns here."""
    environment = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL")}
    # The lock that the harness takes to build comedown.
    descriptor = os.open(ROOT / "fuzz/targets", os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        build = os.environ.get("BUILD", "build")
        command = ["make", "-C", ROOT, "-j2", f"BUILD={build}", *targets]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    finally:
        os.close(descriptor)
    assert done.returncode == 0, done.stdout + done.stderr


@functools.cache
def preloadable(library):
    """A link to it, since LD_PRELOAD cannot name a file in a checkout with a space in its path."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    link = Path(folder.name, library.name)
    link.symlink_to(library)
    return link
