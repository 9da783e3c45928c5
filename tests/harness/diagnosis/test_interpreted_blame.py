"""A desync in Python or Lua gets its field from the reader, and its line from a probe."""

import contextlib
import json
import sys
import time
from dataclasses import replace

import pytest
from remote.host.test_interpreters import CAVE, CELLAR, needs_love, needs_lua

from doubletake.diagnosis.blame.prober import Prober, hits_of, visited_in
from doubletake.diagnosis.diagnose import Filing, explain, find_cause
from doubletake.model import script
from doubletake.model.bug import Origin
from doubletake.model.target import MAIN
from doubletake.model.cause import Symptom
from doubletake.model.moment import START, Moment
from doubletake.model.trial import Setting, Trial
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder, prepare
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file

TARGET = """
name = "game"
host = "{host}"
{commands}
[state]
fields = {fields}
clock = "{clock}"
"""

POND = """
local pond = {tick = 0, ducks = {}}

local function feed(duck)
    duck.weight = os.time() % 1000003
    pond.fed = true
end

function love.load() love.window.setMode(32, 32) end
function love.update()
    pond.tick = pond.tick + 1
    if pond.tick % 4 == 0 then table.insert(pond.ducks, {weight = 1}) end
    if pond.tick == 10 then feed(pond.ducks[2]) end
end
"""


@contextlib.contextmanager
def judge_of(folder, host, command, field, clock):
    commands = f"play = {json.dumps(command)}"
    text = TARGET.format(host=host, commands=commands, fields=[field], clock=clock)
    (folder / "game.toml").write_text(text)
    with open_scratch() as scratch:
        target = target_file.load(folder / "game.toml")
        yield Judge(prepare(target, BuildOrder(), scratch.root, scratch, print), scratch)


def paths_in(state, path=""):
    if not isinstance(state, (dict, list)):
        return [path.lstrip(".")]
    items = state.items() if isinstance(state, dict) else enumerate(state)
    steps = (
        (f"[{k}]" if isinstance(k, int) else k if k[0] == "[" else f".{k}", v) for k, v in items
    )
    return [found for step, part in steps for found in paths_in(part, path + step)]


@pytest.mark.parametrize(
    "program, source, field, writer, unordered",
    [
        (sys.executable, CELLAR, "main::cellar", "cellar.turn += 1", (".mice", ".smells", "__")),
        pytest.param("lua5.4", CAVE, "cave", "cave.turn, torch", (".swarm",), marks=needs_lua),
    ],
    ids=["python", "lua"],
)
def test_a_probe_knows_the_readers_paths_and_finds_who_writes_one(
    tmp_path, program, source, field, writer, unordered
):
    (tmp_path / "game").write_text(source)
    (tmp_path / "stock.py").write_text("")
    trial, clock = Trial(1, False, script.parse("Enter Enter")), f"{field}.turn"
    with judge_of(tmp_path, "terminal", [program, "{root}/game"], field, clock) as judge:
        with Prober(judge, time.monotonic() + 60).run(trial, "a") as run:
            run.watch_from(START, [{"path": clock}], reads=False)
            memory = run.memory_at(Moment(2))
            state = run.session.ask("dump")["state"]
            last = hits_of(run.launcher)[-1]
    listed = {path for path in paths_in(state) if not any(word in path for word in unordered)}
    assert len(listed) > 9 and listed <= memory.keys()
    assert last.value == "2" and writer in source.split("\n")[last.stack[0].line - 1]


@pytest.mark.parametrize(
    "program, source, field, called, uncalled",
    [
        (sys.executable, CELLAR, "main::cellar", "__init__", "trap"),
        pytest.param("lua5.4", CAVE, "cave", "play", "absent", marks=needs_lua),
    ],
    ids=["python", "lua"],
)
def test_a_probe_tells_what_has_run_and_puts_values_in(
    tmp_path, program, source, field, called, uncalled
):
    (file := tmp_path / "game").write_text(source)
    (tmp_path / "stock.py").write_text("")
    places = [{"name": name, "source": str(file), "function": name} for name in (called, uncalled)]
    trial, clock = Trial(1, False, script.parse("Enter Enter")), f"{field}.turn"
    with judge_of(tmp_path, "terminal", [program, str(file)], field, clock) as judge:
        with Prober(judge, time.monotonic() + 60).run(trial, "a", places) as run:
            run.write_at(Moment(1), [replace(run.memory_at(Moment(1))[clock], raw="40")])
            assert run.memory_at(Moment(2))[clock].shown == "41"
            assert visited_in(run.launcher) == {called}


@needs_love
@pytest.mark.long
def test_a_desync_in_love_gets_the_line_that_wrote_its_field(tmp_path):
    (tmp_path / "main.lua").write_text(POND)
    later = {"environment": Setting({"date": "2031-05-06 07:08:09"})}
    trial = Trial(1, False, script.parse("*8 *8"), b=later)
    command = ["love", "{root}", "{seed}"]
    with judge_of(tmp_path, "sdl", command, "main::pond", "main::pond.tick") as judge:
        symptom = Symptom(0, trial, judge.failure(trial))
        cause = find_cause(judge, symptom)
        origin = Origin("game", "", None, False, "", MAIN, None, {})
        bug = explain(judge, symptom, cause, Filing(cause.id, origin, 0)).bug
    assert bug.differences[0].path == "main::pond.ducks[2].weight"
    lines = [(own.function, own.source[own.line - own.source_line].strip()) for own in bug.suspects]
    assert ("feed", "duck.weight = os.time() % 1000003") in lines
