"""Runs a program as a person would, in a terminal."""

import contextlib
import os
import pty
import select
import subprocess

import pyte


class Terminal:
    """A program in a real pseudo-terminal of 80x24."""

    def __init__(self, command, cwd=None, **variables):
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.master, slave = pty.openpty()
        environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=cwd,
            env=environment | variables,
        )
        os.close(slave)

    def read(self):
        """False once the program has closed the terminal."""
        assert select.select([self.master], [], [], 60)[0], self.text()
        with contextlib.suppress(OSError):
            self.stream.feed(os.read(self.master, 65536))
            return True
        return False

    def text(self):
        return "\n".join(self.screen.display)

    def answer(self, words, keys=b""):
        while words not in self.text():
            assert self.read(), self.text()
        os.write(self.master, keys)

    def status(self):
        while self.read():
            pass
        return self.process.wait()

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
