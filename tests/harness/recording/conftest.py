import json
import shutil
import subprocess
from pathlib import Path

import pytest

from harness_support import fuzz

SOURCE = Path(__file__).with_name("vault.c")
TARGET = 'name = "vault"\nhost = "terminal"\nplay = ["{root}/vault"]\n'
QUICK = "--seed 1 --jobs 1 --check replay --shrink-seconds 0".split()


class Vault:
    """A user's folder, with the game and its target file in it."""

    def __init__(self, folder):
        self.folder = folder
        shutil.copy(SOURCE, folder)
        self.build()
        self.describe()

    def build(self, *flags):
        subprocess.run(["cc", *flags, "-o", "vault", "vault.c"], cwd=self.folder, check=True)

    def describe(self, more=""):
        (self.folder / "doubletake.toml").write_text(TARGET + more)

    def command(self, *words, keys="", expect=0, **options):
        done = fuzz(*words, cwd=self.folder, input=keys, **options)
        assert done.returncode == expect, done.output
        return done.output

    def run(self, flags, expect=0):
        return self.command("run", *QUICK, *flags.split(), expect=expect)

    def corpus(self, name):
        return json.loads((self.folder / name / "corpus.json").read_text())

    def recorded(self, name):
        return [route["steps"] for route in self.corpus(name)["recorded"]]


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path)
