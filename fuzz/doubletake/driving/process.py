"""A child process with capped memory, files and output, whose whole group ends with it."""

import contextlib
import math
import os
import re
import resource
import signal
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Mapping, Sequence

from ..errors import UserError

LOG_BYTES = 64 << 10
_SANITIZER = re.compile(r"ERROR: (\w+Sanitizer: [\w -]+?)(?: on |\n|:| \()|runtime error: (.*)")
_INVARIANT = re.compile(r"^invariant failed: (.*)", re.MULTILINE)


@dataclass(frozen=True)
class Stop:
    """Why a process did not do what it was asked: a crash, hang, sanitizer or invariant."""

    kind: str
    summary: str
    log: str


def abnormal_exit(status: int, log: str) -> Stop:
    if match := _SANITIZER.search(log):
        return Stop("sanitizer", match[1] or match[2], log)
    if match := _INVARIANT.search(log):
        return Stop("invariant", match[1], log)
    if status >= 0:
        return Stop("crash", f"exit status {status}", log)
    with contextlib.suppress(ValueError):
        return Stop("crash", f"killed by {signal.Signals(-status).name}", log)
    return Stop("crash", f"killed by signal {-status}", log)


class Process:
    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
        *,
        stdout: IO[bytes] | None = None,
        on_terminal: bool = False,
    ) -> None:
        """`on_terminal` lends the user's terminal to the process, as a debugger needs."""
        self._tail = b""
        self._status = 0
        self._exited = threading.Event()
        self._on_terminal = on_terminal
        output, sink = os.pipe()
        try:
            self._child = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=None if on_terminal else subprocess.DEVNULL,
                stdout=None if on_terminal else stdout or sink,
                stderr=None if on_terminal else sink,
                start_new_session=not on_terminal,
            )
        except OSError as error:
            os.close(output)
            remedy = "Commands run in a scratch folder, so start their paths with {root}/."
            if os.path.isabs(command[0]):
                remedy = "Check the target file's path, and that its 'build' command makes this."
            raise UserError(f"cannot run {command[0]}: {error.strerror}. {remedy}") from None
        finally:
            os.close(sink)
        self.pid = self._child.pid
        self._reader = threading.Thread(target=self._read, args=(output,), daemon=True)
        self._reader.start()
        threading.Thread(target=self._await_exit, daemon=True).start()

    def _read(self, output: int) -> None:
        while chunk := os.read(output, LOG_BYTES):
            self._tail = (self._tail + chunk)[-LOG_BYTES:]
        os.close(output)

    def _await_exit(self) -> None:
        # Not reaped until close(), so the group's id cannot pass to a stranger meanwhile.
        with contextlib.suppress(ChildProcessError):
            if result := os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOWAIT):
                exited = result.si_code == os.CLD_EXITED
                self._status = result.si_status if exited else -result.si_status
        self._exited.set()

    def limit(self, memory_mb: int | None, file_mb: int) -> None:
        limits = {resource.RLIMIT_FSIZE: file_mb, resource.RLIMIT_CORE: 0}
        if memory_mb:
            limits[resource.RLIMIT_DATA] = memory_mb
        for which, megabytes in limits.items():
            # The process may be gone, or be under a lower limit already.
            with contextlib.suppress(OSError, ValueError):
                resource.prlimit(self.pid, which, (megabytes << 20, megabytes << 20))

    def wait(self, seconds: float | None) -> int | None:
        """The exit status, negative for a signal, or None if it runs on after `seconds`."""
        return self._status if self._exited.wait(None if seconds == math.inf else seconds) else None

    @property
    def log(self) -> str:
        """The end of the output so far."""
        return self._tail.decode(errors="replace")

    def ask_to_end(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGTERM)
        self.wait(1)

    def close(self) -> str:
        """Ends the process and its group, and returns the end of its output."""
        if self._child.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                (os.kill if self._on_terminal else os.killpg)(self.pid, signal.SIGKILL)
            self._exited.wait()
            self._child.wait()
            self._reader.join(0.5)  # A child that left the group may hold the pipe open.
        return self.log
