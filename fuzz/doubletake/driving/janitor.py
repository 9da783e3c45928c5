"""Cleans up after the harness, however it ends. Runs as a program of its own.

It waits for its standard input to close, which even `kill -9` of the harness brings about. Then
it ends every process that carries this scratch folder's mark, and removes the folder.
"""

import contextlib
import os
import shutil
import signal
import sys
import time

MARK = "DOUBLETAKE_SCRATCH"


def end_marked(folder: str) -> int:
    mark = os.fsencode(f"{MARK}={folder}")
    ended = 0
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(OSError), open(f"/proc/{pid}/environ", "rb") as environ:
            if mark in environ.read().split(b"\0"):
                # A game leads its session; the group holds children that dropped the mark.
                (os.killpg if os.getsid(pid) == pid else os.kill)(pid, signal.SIGKILL)
                ended += 1
    return ended


def main(folder: str) -> None:
    if not sys.stdin.buffer.read():
        time.sleep(0.1)  # No goodbye: a child may be between fork and exec, still unmarked.
    for _ in range(100):
        if not end_marked(folder):
            break
        time.sleep(0.01)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
