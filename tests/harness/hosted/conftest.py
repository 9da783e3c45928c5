import shutil
import subprocess
from pathlib import Path

import pytest

from harness_support import fuzz, summary_of

SOURCE = Path(__file__).with_name("cellar.c")


class Project:
    """A user's folder, with the game in it."""

    def __init__(self, folder, fault="SOUND", *flags):
        self.folder, self.out = folder, folder / "out"
        shutil.copy(SOURCE, folder)
        self.build(fault, *flags)

    def build(self, fault, *flags):
        command = ["cc", f"-DFAULT={fault}", *(flags or ["-g"]), "-o", "cellar", "cellar.c"]
        subprocess.run(command, cwd=self.folder, check=True)

    def write_target(self, more):
        (self.folder / "doubletake.toml").write_text(f'name = "cellar"\nhost = "terminal"\n{more}')

    def command(self, *words, expect, **options):
        done = fuzz(*words, cwd=self.folder, **options)
        assert done.returncode == expect, done.output
        return done.output

    def run(self, flags, expect):
        """Returns the summary."""
        usual = "--out", self.out, "--seed", 1, "--jobs", 1, "--shrink-seconds", 0
        self.command("run", *usual, *flags.split(), expect=expect)
        return summary_of(self.out)


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    return lambda *how: Project(tmp_path_factory.mktemp("cellar"), *how)
