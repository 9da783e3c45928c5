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


def end_marked(folder: str, how: signal.Signals) -> int:
    mark = os.fsencode(f"{MARK}={folder}")
    ended = 0
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(OSError), open(f"/proc/{pid}/environ", "rb") as environ:
            if mark in environ.read().split(b"\0"):
                # A game leads its session; the group holds children that dropped the mark.
                (os.killpg if os.getsid(pid) == pid else os.kill)(pid, how)
                ended += 1
    return ended


def main(folder: str) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)  # They may be sent to the harness's whole tree.
    if not sys.stdin.buffer.read():
        time.sleep(0.1)  # No goodbye: a child may be between fork and exec, still unmarked.
    for attempt in range(50):
        # Gently at first, so that a build can delete what it had half written.
        if not end_marked(folder, signal.SIGKILL if attempt > 4 else signal.SIGTERM):
            break
        time.sleep(0.02)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
