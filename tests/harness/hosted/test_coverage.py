"""Coverage of real processes, held against what is known to have run."""

import contextlib
import functools
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from doubletake.drivers import coverage
from doubletake.drivers.connect import open_session
from doubletake.drivers.connection import Stopped
from doubletake.drivers.coverage import Tracker, code_map
from doubletake.drivers.handshake import greet
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.setup import Setup
from doubletake.model.code_map import Variable
from doubletake.model.game import Game
from doubletake.model.screen import Screen
from doubletake.model.step import press, presses
from doubletake.runs.prepare import BuildOrder, prepare
from doubletake.support.scratch import open_scratch
from doubletake.targets import program, target_file
from support import ROOT

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="breakpoints need x86-64")

COMEDOWN = ROOT / "fuzz/targets/comedown.toml"
SOURCES = "gauntlet.c", "gauntlet_library.c"
HARD_KEYS = "abcdhmwnst"  # All that the game survives. Those that start threads come last.


@pytest.fixture(scope="module")
def launcher():
    with open_scratch() as scratch:
        yield Launcher(scratch)


class Rig:
    def __init__(self, launcher, folder, words, unconfined=False):
        self.launcher, self.folder = launcher, folder
        self.game = greet(Game(program.target_for(words, folder, unconfined)), launcher.scratch)
        self.map = code_map(launcher, self.game)

    def tracker(self, known=()):
        return Tracker(self.launcher, self.map, known)

    @contextlib.contextmanager
    def session(self, tracker):
        setup = Setup(self.game, 1, coverage=tracker and tracker.path)
        with contextlib.closing(open_session(self.launcher, setup)) as session:
            session.begin(setup)
            yield session

    def play(self, keys, tracker):
        """Returns the last screen."""
        with self.session(tracker) as session:
            type_keys(session, keys)
            return Screen.from_reply(session.ask("screen")).rows()

    def hits(self, keys, known=()):
        tracker = self.tracker(known)
        self.play(keys, tracker)
        return tracker.hits()

    def marked(self, keys):
        """Returns the points of the lines that say that they run on one of these keys."""
        points = set()
        for file in self.map.files:
            for line, text in enumerate(Path(file.path).read_text().splitlines(), 1):
                if (mark := re.search(r"(?://|#) on (.)$", text)) and mark[1] in keys:
                    points.add(file.first + file.lines.index(line))
        assert points
        return points


def type_keys(session, keys):
    for key in keys:
        session.take(press(key.upper() if key.isalpha() else key))


def build(folder, flags):
    for name in SOURCES:
        shutil.copy(Path(__file__).with_name(name), folder)
    library = "-shared -fPIC -o libbonus.so gauntlet_library.c"
    game = "-D_GNU_SOURCE -pthread -o gauntlet gauntlet.c -L. -lbonus -Wl,-rpath,$ORIGIN,-z,now"
    for words in (f"{flags.replace('-no-pie', '')} {library}", f"{flags} {game}"):
        subprocess.run(["cc", *words.split()], cwd=folder, check=True)


@pytest.fixture(scope="module")
def rig(launcher, tmp_path_factory):
    @functools.cache
    def make(flags="-g -O0"):
        folder = tmp_path_factory.mktemp("gauntlet")
        build(folder, flags)
        return Rig(launcher, folder, ["./gauntlet"])

    return make


@pytest.mark.parametrize("flags", ["-g -O0", "-g -O2", "-g -O2 -fno-pie -no-pie"])
@pytest.mark.parametrize("key", HARD_KEYS)
def test_the_lines_that_ran_are_logged_once_and_no_others(rig, flags, key):
    game = rig(flags)
    hits = game.hits(key * 2)
    assert game.map.unit == "lines"
    assert len(hits) == len({*hits})
    assert {*hits} & game.marked(HARD_KEYS + "i!") == game.marked(key)


def test_only_the_games_own_files_count(rig):
    assert [Path(file.path).name for file in rig("-g -O2").map.files] == [*SOURCES]


def test_hits_come_in_the_order_of_play(rig):
    game = rig()
    (first,), second = game.marked("a"), min(game.marked("w"))
    for keys, order in (("aw", [first, second]), ("wa", [second, first])):
        assert [point for point in game.hits(keys) if point in order] == order


@pytest.mark.parametrize("flags", ["-g -O0", "-g -O2", "-s -O2", "-s -O2 -fno-pie -no-pie"])
def test_the_game_shows_the_same_screen_with_coverage(rig, flags):
    game = rig(flags)
    screen = game.play(HARD_KEYS, game.tracker())
    assert "58500174" in "".join(screen)  # The data in its code is intact.
    assert screen == game.play(HARD_KEYS, None)


def test_a_sanitized_game_is_covered(rig):
    game = rig("-g -fsanitize=address")
    assert {*game.hits("abcht")} & game.marked(HARD_KEYS) == game.marked("abcht")


def test_a_stripped_game_has_blocks_for_each_case_of_a_switch(rig):
    game = rig("-s -O2")
    assert (game.map.unit, game.map.lcov(())) == ("blocks", None)
    tracker, counts = game.tracker(), []
    for key in HARD_KEYS:
        game.play(key, tracker)
        counts.append(len(tracker.hits()))
    assert counts == sorted({*counts}) and counts[-1] < game.map.total
    assert re.fullmatch(r"gauntlet\+0x[0-9a-f]+", game.map.never_run((), 1)[0].name)


def test_an_illegal_instruction_of_the_games_own_is_still_a_crash(rig):
    game = rig()
    tracker = game.tracker()
    with pytest.raises(Stopped) as stopped:
        game.play("i", tracker)
    assert "SIGILL" in stopped.value.stop.summary
    assert game.marked("i") <= {*tracker.hits()}


def test_known_points_are_not_logged(rig):
    game = rig()
    known = game.hits("a")
    assert game.hits("aw", known) == game.hits("aw")[len(known) :] != []


def test_snapshots_share_the_log(rig):
    game = rig()
    tracker = game.tracker()
    with game.session(tracker) as session:
        session.snapshot(0)
        for keys in ("a", "aw", "wb"):
            type_keys(session, keys)
            session.restore(0)
    assert tracker.hits() == game.hits("awb")


@pytest.mark.parametrize("unconfined", [False, True])
def test_a_launcher_script_is_seen_through(launcher, rig, unconfined):
    direct = rig()
    script = direct.folder / f"start-{unconfined}"
    script.write_text('#!/bin/sh\nls >/dev/null\n"$(dirname "$0")/gauntlet"\necho bye\n')
    script.chmod(0o755)
    game = Rig(launcher, direct.folder, [f"./{script.name}"], unconfined)
    assert game.map == direct.map
    assert game.hits("ab") == direct.hits("ab")


@pytest.mark.parametrize("name", ["/bin/sh", "./lua5.4"])
def test_an_interpreter_has_no_coverage(launcher, tmp_path, name):
    shutil.copy("/bin/sh", tmp_path / "lua5.4")
    (tmp_path / "game.sh").write_text("while read line; do echo $line; done\n")
    assert Rig(launcher, tmp_path, [name, "game.sh"]).map is None


def test_the_map_is_remembered_until_the_game_is_rebuilt(launcher, tmp_path, monkeypatch):
    build(tmp_path, "-g")
    game = Rig(launcher, tmp_path, ["./gauntlet"])
    with monkeypatch.context() as patch:
        patch.delattr(coverage, "open_session")
        assert code_map(launcher, game.game) is game.map
    build(tmp_path, "-s")
    assert code_map(launcher, game.game).unit == "blocks"


@pytest.mark.parametrize("flags, base", [("-g -O2", 0), ("-g -O2 -fno-pie -no-pie", 0x400000)])
def test_variables_are_found_with_their_sizes(rig, flags, base):
    game = rig(flags)
    symbols = subprocess.check_output(["nm", game.folder / "gauntlet"], text=True)
    at = {name: int(n, 16) - base for n, name in re.findall(r"(\w+) [BD] (\w+)", symbols)}
    assert {*game.map.variables} >= {
        Variable(at["score"], 4, False),
        Variable(at["keys"], 2, False),
        Variable(at["speed"], 4, True),
        Variable(at["distance"], 8, True),
        Variable(at["unnamed"] + 12, 4, False),
    }
    assert at["distance"] + 4 not in {variable.offset for variable in game.map.variables}


@pytest.mark.parametrize("flags", ["-g -O0", "-g -O2"])
def test_functions_that_never_ran_are_named(rig, flags):
    game = rig(flags)
    missed = game.map.never_run(game.hits(HARD_KEYS.replace("b", "")), 5)
    assert [function.name for function in missed] == ["never_called", "bonus"]
    assert "bonus(" in Path(missed[1].file).read_text().splitlines()[missed[1].line - 1]


def test_genhtml_accepts_the_tracefile(rig, tmp_path):
    game = rig("-g -O2")
    hits = game.hits("ab")
    (tmp_path / "coverage.info").write_text(game.map.lcov(hits))
    said = subprocess.check_output(["genhtml", "coverage.info"], cwd=tmp_path, text=True)
    assert f"({len(hits)} of {game.map.total} lines)" in said


PYTHON_GAME = {
    "game.py": """\
import os, sys, threading, tty

def later():
    import rules.bonus  # on b

def in_thread():
    print("thread")  # on t

def never_called():
    print("never")  # on !

def obey(key):
    if key == b"a":
        print(sys.customized, [os.path.basename(each) for each in sys.path[:2]])  # on a
    elif key == b"b":
        later()
    elif key == b"t":
        thread = threading.Thread(target=in_thread)
        thread.start()
        thread.join()

tty.setcbreak(0)
while True:
    obey(os.read(0, 1))
""",
    "rules/__init__.py": "",
    "rules/bonus.py": "print('bonus')  # on b\n",
    "unrelated.py": "print('a tool that lies beside the game')\n",
    "site/sitecustomize.py": "import sys\nsys.customized = 'customized'\n",
}


@pytest.fixture(scope="module")
def python_game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    for name, text in PYTHON_GAME.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder / "site"))
        with open_scratch() as scratch:
            yield Rig(Launcher(scratch), folder, [sys.executable, "game.py"])


@pytest.mark.parametrize("key", "abt")
def test_the_lines_of_a_python_game_are_logged(python_game, key):
    hits = python_game.hits(f"xx{key}{key}")
    assert len(hits) == len({*hits})
    assert {*hits} & python_game.marked("abt!") == python_game.marked(key)


def test_a_python_game_is_the_files_that_it_can_import(python_game):
    assert [Path(file.path).name for file in python_game.map.files] == ["game.py", "bonus.py"]
    hits = python_game.hits("abt")
    assert len(hits) == python_game.map.total - 1
    assert [function.name for function in python_game.map.never_run(hits, 5)] == ["never_called"]


def test_a_python_game_keeps_its_own_path_and_sitecustomize(python_game):
    screen = python_game.play("a", python_game.tracker())
    assert "customized" in screen[0] and screen == python_game.play("a", None)


def test_a_python_games_snapshots_share_the_log(python_game):
    known = python_game.hits("x")
    tracker = python_game.tracker(known)
    with python_game.session(tracker) as session:
        session.snapshot(0)
        for keys in ("a", "ab"):
            type_keys(session, keys)
            session.restore(0)
    assert tracker.hits() == python_game.hits("xab")[len(known) :] != []


def test_a_ported_game_is_covered(launcher):
    target = target_file.parse(COMEDOWN.read_text(), COMEDOWN)
    game = prepare(target, BuildOrder(), launcher.scratch.root, launcher.scratch, print)
    points = code_map(launcher, game)
    tracker = Tracker(launcher, points, ())
    setup = Setup(game, 1, coverage=tracker.path)
    with contextlib.closing(open_session(launcher, setup)) as session:
        session.begin(setup)
        at_start = len(tracker.hits())
        session.apply(presses(target.keys.moves))
    assert 0 < at_start < len(tracker.hits()) < points.total
    assert not any("remote/library" in file.path for file in points.files)
