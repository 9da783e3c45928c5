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

import psutil

MARK = "DOUBLETAKE_SCRATCH"


def end_marked(folder: str, how: signal.Signals) -> int:
    ended = 0
    for process in psutil.process_iter():
        with contextlib.suppress(OSError, psutil.Error):
            if process.environ().get(MARK) == folder:
                # A game leads its session; the group holds children that dropped the mark.
                is_leader = os.getsid(process.pid) == process.pid
                kill = os.killpg if is_leader else os.kill
                kill(process.pid, how)
                ended += 1
    return ended


def main(folder: str) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)  # They may be sent to the harness's whole tree.
    if not sys.stdin.buffer.read():
        # The harness was killed, so a child may be between fork and exec, and not yet marked.
        time.sleep(0.1)
    for attempt in range(50):
        # SIGTERM comes first, so that a build can delete what it had half written.
        if not end_marked(folder, signal.SIGKILL if attempt > 4 else signal.SIGTERM):
            break
        time.sleep(0.02)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
