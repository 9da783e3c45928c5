"""Hosts a subclass of the pocket game: in memory, or as a process with a target file."""

import inspect
import json
import shutil
import textwrap
import traceback
from dataclasses import replace
from functools import partial

from harness import pocket_game

from doubletake.diagnosis.diagnose import Filing, explain, find_cause
from doubletake.drivers import endings
from doubletake.drivers.connection import Connection, Stopped
from doubletake.drivers.launcher import Launcher
from doubletake.model.bug import Origin
from doubletake.model.case import make_case
from doubletake.model.game import Game
from doubletake.model.target import MAIN, Build, KeyMap, Target
from doubletake.support.scratch import Scratch
from doubletake.runs.batch import run_batch
from doubletake.runs.judge import Judge
from support import ROOT

KEYS = KeyMap(northeast="", southeast="", southwest="", northwest="", ui=(("QuestionMark",),))
PLAY = 'play = ["{python}", "-SB", "{root}/game.py", "{seed}", "{replay}"]'
REPLAY = 'replay = ["{python}", "-SB", "{root}/game.py", "{replay}"]'
TABLES = """
[keys]
northeast = ""
southeast = ""
southwest = ""
northwest = ""
ui = [["QuestionMark"]]
"""


class InMemory(Connection):
    def __init__(self, game, recording):
        self.server, self.recording, self.log = pocket_game.Server(game), recording, ""

    def exchange(self, message, grace=0.0):
        assert not self.gone
        try:
            return json.dumps(self.server.answer(json.loads(message))).encode()
        except SystemExit as exit:
            status = exit.code
        except Exception:
            status, self.log = 1, traceback.format_exc()
        raise Stopped(endings.of_exit(status, (0,), self.close(), self.log))

    def await_exit(self):
        pass

    def close(self):
        self.gone = True
        return self.log


class InMemoryLauncher(Launcher):
    def __init__(self, kind, scratch, timeout_scale):
        super().__init__(scratch, timeout_scale)
        self.kind = kind

    def connect(self, setup):
        return InMemory(self.kind(setup.seed, None, setup.environment), self.scratch.new_path())


def judge_of(kind, folder, *checks, **target):
    target = replace(Target("pocket", builds={MAIN: Build(play=("none",))}, keys=KEYS), **target)
    lanes = 8 if "lanes" in kind.capabilities else 1
    game = Game(target, capabilities=frozenset(kind.capabilities), lanes=lanes, seats=2)
    return Judge(game, Scratch(folder, folder, {}), checks, partial(InMemoryLauncher, kind))


def play(judge, cases=8, turns=30):
    """`cases` is how many, or their numbers."""
    target, numbers = judge.game.target, range(cases) if isinstance(cases, int) else cases
    return run_batch(judge, [make_case(target, 1, n, "classic", turns) for n in numbers])


def diagnose(judge, result):
    """A bug for each cause that the symptoms have."""
    origin, bugs = Origin("pocket", "", None, False, "", MAIN, None, {}), {}
    for symptom in result.symptoms:
        if (cause := find_cause(judge, symptom)).id not in bugs:
            bugs[cause.id] = explain(judge, symptom, cause, Filing(cause.id, origin, 0)).bug
    return [*bugs.values()]


def install(folder, kind=pocket_game.Pocket, top="", tables="", play=PLAY):
    """Writes the game, which may use only the modules imported here, and returns its target."""
    folder.mkdir(exist_ok=True)
    for path in (pocket_game.__file__, ROOT / "tests/rep_socket.py"):
        shutil.copy(path, folder)
    source = "" if kind is pocket_game.Pocket else textwrap.dedent(inspect.getsource(kind))
    header = "import ctypes, json, mmap, os, signal, sys, time\nfrom pocket_game import *\n"
    (folder / "game.py").write_text(f"{header}{source}\nmain({kind.__name__})\n")
    (folder / "pocket.toml").write_text(f"{play}\n{top}\n{TABLES}{tables}")
    return folder / "pocket.toml"
