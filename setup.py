"""The one build step that pyproject.toml cannot express: bundling the C source and the manual."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

# The manual, and what the C builds need. MANIFEST.in puts the same into a source distribution.
BUNDLED = (
    "LICENSE",
    "Makefile",
    "docs/*.*",
    "mk/*.mk",
    "game/**/*.[ch]",
    "remote/**/*.*",
    "fuzz/targets/comedown.toml",
    "scripts/*.sh",
)


class BuildWithGame(build_py):  # type: ignore[misc]
    def run(self) -> None:
        if self.editable_mode:  # Such an install builds the checkout's own game.
            return
        package = Path(self.build_lib, "doubletake")
        shutil.rmtree(package, ignore_errors=True)  # An earlier build's files may be gone by now.
        super().run()
        for pattern in BUNDLED:
            for source in Path().glob(pattern):
                copy = package / "bundled" / source
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, copy)  # With its mode, so that scripts stay executable.


# All of the default, build/lib, would go into the wheel, and make puts libdoubletake there.
setup(cmdclass={"build_py": BuildWithGame}, options={"build": {"build_base": "build/python"}})
