"""Starts a child process, keeps the end of its output, and ends its whole group with it."""

import contextlib
import math
import os
import re
import select
import signal
import subprocess
import threading
from pathlib import Path
from typing import IO, Mapping, Sequence

from .errors import UserError

LOG_BYTES = 64 << 10  # The size of a Linux pipe, so one read empties it.
LONGEST_MATCH = 512  # Bytes of output that `keep` may match. Chosen by judgement.


def cannot_run(program: str, cause: str) -> UserError:
    remedy = "Commands run in a scratch folder, so start their paths with {root}/."
    if os.path.isabs(program):
        remedy = "Check the target file's path, and that its 'build' command makes this."
    return UserError(f"cannot run {program}: {cause}. {remedy}")


class Process:
    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
        *,
        stdout: IO[bytes] | None = None,
        on_terminal: bool = False,
        keep: re.Pattern[bytes] | None = None,
    ) -> None:
        """`on_terminal` lends the user's terminal to the process, as a debugger needs.

        The output from the first match of `keep` stays in the log, however much follows it.
        """
        self.written = 0  # Bytes of output so far.
        self._keep, self._kept, self._tail = keep, b"", b""
        self._status = 0
        self._exited = threading.Event()
        self._on_terminal = on_terminal
        output, sink = os.pipe()
        try:
            self._child = subprocess.Popen(
                command,
                cwd=folder,
                # libdw, gdb and a sanitizer's symbolizer would ask these servers at every start.
                env={**environment, "DEBUGINFOD_URLS": ""},
                stdin=None if on_terminal else subprocess.DEVNULL,
                stdout=None if on_terminal else stdout or sink,
                stderr=None if on_terminal else sink,
                start_new_session=not on_terminal,
            )
        except OSError as error:
            os.close(output)
            raise cannot_run(command[0], error.strerror) from None
        finally:
            os.close(sink)
        self.pid = self._child.pid
        os.set_blocking(output, False)
        self._output: int | None = output  # None once it has ended.
        self._reading = threading.Lock()
        self._reader = threading.Thread(target=self._read, args=(output,), daemon=True)
        self._reader.start()
        threading.Thread(target=self._await_exit, daemon=True).start()

    def _read(self, output: int) -> None:
        waiting = select.poll()
        waiting.register(output, select.POLLIN)
        while waiting.poll() and self._read_chunk() != b"":
            continue
        with self._reading:
            self._output = None
            os.close(output)

    def _read_chunk(self) -> bytes | None:
        """Returns b"" at the end of the output, and None if there is nothing to read just now."""
        with self._reading:
            try:
                chunk = b"" if self._output is None else os.read(self._output, LOG_BYTES)
            except BlockingIOError:
                return None
            text = self._tail + chunk
            lost = max(0, len(text) - LOG_BYTES)
            if lost and self._keep and not self._kept:
                if match := self._keep.search(text, 0, lost + LONGEST_MATCH):
                    self._kept = text[match.start() :][: LOG_BYTES // 4] + b"\n[...]\n"
            self._tail = text[lost:]
            self.written += len(chunk)
            return chunk

    def catch_up(self) -> None:
        """Brings the log up to date with what the process has written until now."""
        self._read_chunk()  # One chunk is all that a pipe holds.

    def _await_exit(self) -> None:
        # The child is reaped only in close(), so no other process can get its group's id first.
        with contextlib.suppress(ChildProcessError):
            if result := os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOWAIT):
                exited = result.si_code == os.CLD_EXITED
                self._status = result.si_status if exited else -result.si_status
        self._exited.set()

    def wait(self, seconds: float | None) -> int | None:
        """Returns the exit status, negative for a signal, or None if it runs on after `seconds`."""
        return self._status if self._exited.wait(None if seconds == math.inf else seconds) else None

    @property
    def log(self) -> str:
        """Returns the end of the output so far."""
        return (self._kept + self._tail).decode(errors="replace")

    def log_since(self, written: int) -> str:
        fresh = min(len(self._tail), self.written - written)
        return self._tail[len(self._tail) - fresh :].decode(errors="replace")

    def ask_to_end(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGTERM)
        self.wait(1)

    def close(self) -> str:
        """Ends the process and its group, and returns the end of its output."""
        if self._child.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                kill = os.kill if self._on_terminal else os.killpg
                kill(self.pid, signal.SIGKILL)
            self._exited.wait()
            self._child.wait()
            # A ported game's sandbox leaves its supervisor in the group, as one more child of ours.
            with contextlib.suppress(ChildProcessError):
                while not self._on_terminal:
                    os.waitid(os.P_PGID, self.pid, os.WEXITED)
            self._reader.join(0.5)  # A child that left the group may hold the pipe open.
        return self.log
