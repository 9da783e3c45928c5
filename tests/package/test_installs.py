"""doubletake installed outside the checkout: from a wheel, and from a git URL."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

import doubletake
from support import ROOT

PACKAGED = ("pyproject.toml", "setup.py", "MANIFEST.in", "README.md", "LICENSE", "Makefile")
PACKAGED_FOLDERS = ("docs", "fuzz", "game", "mk", "remote", "scripts")


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


class Install:
    def __init__(self, folder, requirement, cache):
        self.folder, self.bin, self.cache = folder, folder / "venv/bin", cache
        run(
            sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", self.bin.parent
        )
        unset = ("PYTHONPATH", "BUILD", "MAKEFLAGS")
        self.environment = {k: v for k, v in os.environ.items() if k not in unset}
        self.environment.update(XDG_CACHE_HOME=str(cache), CFLAGS="-O0")  # It builds sooner.
        offline = ("--no-index", "--no-build-isolation", "--no-cache-dir", "--no-compile")
        self.run("python", "-m", "pip", "install", *offline, requirement)

    def run(self, program, *arguments, status=0, **variables):
        environment = {**self.environment, **variables}
        return run(self.bin / program, *arguments, status=status, cwd=self.folder, env=environment)

    def files(self):
        (package,) = self.folder.glob("venv/lib/*/site-packages/doubletake")
        return {
            str(path.relative_to(package)): (path.read_bytes(), os.access(path, os.X_OK))
            for path in package.rglob("*")
            if path.is_file() and "__pycache__" not in path.parts
        }


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository that holds the working tree as it is now."""
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGED:
        if (ROOT / name).exists():
            shutil.copy(ROOT / name, folder)
    for name in PACKAGED_FOLDERS:
        litter = shutil.ignore_patterns("__pycache__", "*.egg-info")
        shutil.copytree(ROOT / name, folder / name, ignore=litter)
    identity = ("-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for command in (("init",), ("add", "."), (*identity, "commit", "-m", "All")):
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """Built from the source distribution, which is thereby shown to be whole."""
    out = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", out, source, cwd=out)
    (path,) = out.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def from_wheel(wheel, cache, tmp_path_factory):
    return Install(tmp_path_factory.mktemp("wheel"), wheel, cache)


@pytest.fixture(scope="module")
def from_git(source, cache, tmp_path_factory):
    return Install(tmp_path_factory.mktemp("git"), f"git+file://{source}", cache)


@pytest.mark.long
def test_the_wheel_holds_the_package_alone_and_dask_is_an_extra(wheel):
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.split("/")[0] for name in archive.namelist()}
        info = f"doubletake-{doubletake.__version__}.dist-info"
        metadata = archive.read(f"{info}/METADATA").decode().splitlines()
    assert tops == {"doubletake", info}
    (dask,) = (line for line in metadata if line.startswith("Requires-Dist: distributed"))
    assert "extra ==" in dask


@pytest.mark.long
def test_both_installs_hold_every_file_of_the_package(source, from_wheel, from_git):
    installed, package = from_wheel.files(), source / "fuzz/doubletake"
    assert installed == from_git.files()
    wanted = {str(path.relative_to(package)) for path in package.rglob("*") if path.is_file()}
    assert {name for name in installed if not name.startswith("bundled/")} == wanted
    assert "py.typed" in installed and "bundled/docs/tutorial.md" in installed
    assert installed["bundled/scripts/cross-cjson.sh"][1], "it must stay executable"


@pytest.mark.long
def test_with_no_arguments_it_builds_comedown_in_the_cache_and_plays(from_wheel):
    before = from_wheel.files()
    assert "No bugs: 250 of 250 cases passed." in from_wheel.run("doubletake")
    (report,) = from_wheel.folder.glob("campaigns/*/index.html")
    assert "250 of 250" in report.read_text()
    assert list(from_wheel.cache.glob("doubletake/bundled-*/build/fuzz/comedown"))
    assert from_wheel.files() == before


@pytest.mark.long
def test_it_builds_the_host_in_the_cache_and_plays_a_real_game(from_wheel):
    said = from_wheel.run("doubletake", *"run --cases 1 --steps 50 --out worm -- worm".split())
    assert "No bugs: 1 of 1 case passed." in said
    assert list(from_wheel.cache.glob("doubletake/host.*/bin/doubletake-host"))


@pytest.mark.long
def test_the_functions_serve_a_pytest_user(from_git):
    save = ROOT / "tests/harness/fingerprint/save.json"
    script = f"""
import json, doubletake
summary = doubletake.run(cases=4, turns=50, seed=1, out="out")
print(json.dumps([doubletake.__file__, summary, doubletake.fingerprint({str(save)!r})]))
"""
    file, summary, fingerprint = json.loads(from_git.run("python", "-c", script))
    assert file.startswith(str(from_git.folder))
    assert (summary["game"], summary["passed"], summary["failures"]) == ("comedown", 4, [])
    assert fingerprint == doubletake.fingerprint(save)


def test_version_help_and_init(from_git):
    assert from_git.run("doubletake", "--version") == f"doubletake {doubletake.__version__}\n"
    assert "examples:\n  doubletake run -- nethack" in from_git.run("doubletake", "--help")
    assert "doubletake doctor --target doubletake.toml" in from_git.run("doubletake", "init")


def test_a_missing_library_is_named_with_its_remedy(from_wheel, tmp_path):
    bare = {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    said = from_wheel.run("doubletake", status=2, **bare)
    assert "czmq is missing. On Debian: sudo apt-get install libczmq-dev" in said
    assert "Traceback" not in said and "czmq.h" not in said


def test_a_missing_make_is_named_with_its_remedy(from_wheel, tmp_path):
    said = from_wheel.run("doubletake", status=2, PATH=str(tmp_path))
    assert "make is not installed: sudo apt-get install" in said
