"""docs/state.md: the containers of C++ and Rust, and the heap of C, however they were built."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import pytest

import support

HERE = Path(__file__).parent
LIBRARY = "int shared_count; int read_shared_count() { return shared_count; }"


def long(*builds):
    return [pytest.param(build, marks=pytest.mark.long) for build in builds]


def dump(program, *words, argument="0"):
    """Returns the state and its checkpoint. The shim notes the blocks, as it does under a host."""
    support.make("state-reader", "shim")
    shim = {"LD_PRELOAD": str(support.BUILD / "lib/libdoubletake-shim.so")}
    environment = {**os.environ, **shim, "DOUBLETAKE_BLOCKS": "1"}
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with contextlib.ExitStack() as stack:
        game = stack.enter_context(subprocess.Popen([program, argument], env=environment, **pipes))
        assert game.stdout.readline() == b"ready\n"
        command = [support.BUILD / "tests/remote/state/reader", str(game.pid), *words]
        done = subprocess.run(command, capture_output=True, text=True)
        game.kill()
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    checkpoint, state = map(json.loads, done.stdout.splitlines())
    return state, checkpoint


FROG = {"legs": 2, "fins": 3, "jumps": 4, "id": 7}
CPP_WORLD = {
    "name": "cave",
    "story": "x" * 40,
    "raw": [97, 0, 98],
    "view": "hall",
    "flags": [1, 0, 1],
    "queue": [*range(200, 1500)],
    "path": [{"x": 1, "y": 2}, {"x": 3, "y": 4}],
    "empty": [],
    "trail": [5, 6],
    "bag": {"[Coin]": 9, "[Key]": 1},
    "fuses": {"[70]": 1, "[70 #2]": 2},
    "words": ["a", "b"],
    "names": {"[1]": "1", "[3]": "3", "[20]": "20"},
    "seen": [1, 3, 20],
    "undo": [14],
    "best": [15],
    "key": {"x": 8, "y": 9},
    "none": None,
    "mood": {"Chase": {"target": 11}},
    "pair": {"first": 1, "second": "one"},
    "tuple": {"0": 1, "1": 2.5, "2": 3},
    "count": 12,
    "things": [{"id": 7, "inside": 0}, {"id": 7, "inside": {"x": 0, "y": 0}}, FROG],
    "chosen": [f"&main::world.things[{n}]" for n in range(3)],
    "owner": 13,
    "alive": "&main::world.owner",
    "expired": None,
    "cells": [1, 2, 3],
    "lines": ["p", "q"],
    "frog": FROG,
}


@pytest.mark.parametrize(
    "build",
    [
        "g++ -O0 -gsplit-dwarf",
        "clang++ -O0 -stdlib=libc++ -gz",
        *long("g++ -O2", "g++ -O2 -flto", "g++ -O0 -fdebug-types-section", "g++ -gdwarf-4 -gz"),
        *long("clang++ -O0", "clang++ -O2", "clang++ -O2 -stdlib=libc++"),
        *long("clang++ -gsplit-dwarf", "clang++ -fdebug-types-section -stdlib=libc++"),
    ],
)
def test_every_container_of_cpp_is_listed_by_its_content(tmp_path, build):
    (tmp_path / "rules.cpp").write_text(LIBRARY)
    for words in (
        ["-shared", "-fPIC", "rules.cpp", "-o", "librules.so"],
        [HERE / "containers.cpp", "-o", "game", "-L.", "-lrules", "-Wl,-rpath,$ORIGIN"],
    ):
        subprocess.run([*build.split(), "-g", "-std=c++17", *words], cwd=tmp_path, check=True)
    words = "field", "main::world", "field", "shared_count", "field", "rules::level"
    state, checkpoint = dump(tmp_path / "game", *words)
    assert state.pop("main::world") == CPP_WORLD
    assert state == {"shared_count": 16, "rules::level": 5}
    assert dump(tmp_path / "game", *words, argument="5")[1] == checkpoint


@pytest.mark.long
@pytest.mark.parametrize("level", "02")
def test_the_usual_types_of_rust_are_listed(tmp_path, level):
    flags = "-g", f"-Copt-level={level}", "--edition=2021"
    subprocess.run(["rustc", *flags, HERE / "containers.rs", "-o", tmp_path / "game"], check=True)
    assert dump(tmp_path / "game", "field", "main::world")[0]["main::world"] == {
        "name": "cave",
        "title": "hall",
        "scores": [3, -1],
        "slice": [4, 5],
        "boxed": 6,
        "some": 0,
        "none": None,
        "niche": 7,
        "moods": [{"Idle": {}}, {"Chase": {"target": 8}}, {"Flee": {"0": -9}}],
        "item": "Key",
        "pair": {"0": 10, "1": 1},
        "shared": 11,
        "bag": {"[a]": 1, "[b]": 2},
        "seen": [3, 20, 100],
        "squares": {f"[{n}]": n * n for n in range(40)},
        "sorted": [1, 2],
    }


@pytest.mark.parametrize("build", ["gcc -O0", "clang -O2"])
def test_the_heap_gives_lengths_and_tells_what_is_freed(tmp_path, build):
    game = tmp_path / "game"
    subprocess.run([*build.split(), "-g", HERE / "heap.c", "-o", game], check=True)
    assert dump(game, "field", "auto")[0] == {
        "shapes": [
            {"kind": "SHAPE_CIRCLE", "as.circle": 4},
            {"kind": "SHAPE_LABEL", "as.label": "door"},
        ],
        "cells": [0, 0, 9],
        "gone": "(freed)",
        "one": 0,
        "bytes": [0, 0],
        "bag": {"items": [0, 0], "item_count": 2},
        "player": {"x": 2, "y": 4},
    }
    assert dump(game, "field", "cells", "array", "cells[2]")[0] == {"cells": [0, 0]}
    assert dump(game, "field", "cells", "array", "*[1]")[0] == {"cells": 0}
