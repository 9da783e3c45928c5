"""docs/state.md: what is read from a running program, whoever compiled it."""

import collections
import contextlib
import functools
import json
import subprocess
from pathlib import Path

import pytest

import support

HERE = Path(__file__).parent
C_BUILDS = ["gcc -O2 -g", "clang -O2 -g", "gcc -O0 -gdwarf-3 -no-pie"]


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Builds and starts a subject, once for each way to."""
    support.make("state-reader")
    with contextlib.ExitStack() as stack:

        @functools.cache
        def build(compiler):
            program = tmp_path_factory.mktemp("subject") / "subject"
            source = HERE / ("subject.cpp" if "++" in compiler else "subject.c")
            subprocess.run([*compiler.split(), source, "-o", program], check=True)
            return program

        @functools.cache
        def started(compiler=C_BUILDS[0], fill=0, ammo=50):
            command = [build(compiler), str(fill), str(ammo)]
            pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            process = stack.enter_context(subprocess.Popen(command, **pipes))
            assert process.stdout.readline() == b"ready\n"
            return process

        yield started


def ask(process, *fields, **more):
    words = [word for field in fields for word in ("field", field)]
    words += [word for kind, texts in more.items() for text in texts for word in (kind, text)]
    reader = support.BUILD / "tests/remote/state/reader"
    done = subprocess.run([reader, str(process.pid), *words], capture_output=True, text=True)
    assert done.stderr == ""
    return done


def read(process, *fields, **more):
    done = ask(process, *fields, **more)
    assert done.returncode == 0, done.stdout
    return [json.loads(line) for line in done.stdout.splitlines()]


def dump(process, *fields, **more):
    return read(process, *fields, **more)[1]


@pytest.mark.parametrize("compiler", C_BUILDS)
def test_every_shape_of_c_is_listed(start, compiler):
    state = dump(start(compiler), "monsters", "players", "odd", "levels", "nobody", "main::game")
    assert state["players"][0] == {
        "alive": 1,
        "speed": 0.5,
        "ammo": [1, -2, 50, 4],
        "name": "Ada",
        "weapon": "PISTOL",
        "keys": 5,
        "mood": -3,
        "x": 7,
        "y": -8,
        "flags": {"all": 0x10000},
        "redraw": 1,
        "enemy": "&monsters[1]",
        "chosen": "&players[0].ammo[2]",
        "think": "think",
    }
    assert state["players"][1]["weapon"] == "NONE"
    assert state["monsters"] == [
        {"kind": ord("m"), "hp": 10 + i, "target": None, "next": f"&monsters[{(i + 1) % 3}]"}
        for i in range(3)
    ]
    assert state["odd"] == {
        "wild": "(wild)",
        "text": "hello",
        "wild_text": "(wild)",
        "file": "(set)",
        "anything": "(set)",
        "own": "&players[1]",
        "when": {"tv_sec": 4, "tv_nsec": 0},
    }
    assert state["levels"] == [[1, 0, 2], "ab"] and state["nobody"] is None
    assert state["main::game"] == {"turn": 3, "score": 99}


@pytest.mark.parametrize("compiler", ["g++ -O1 -g", "clang++ -O1 -g"])
def test_plain_cpp_is_listed(start, compiler):
    assert dump(start(compiler), "auto") == {
        "game::Entity::made": 2,
        "game::world": {
            "phase": "Play",
            "short_name": "cave",
            "long_name": "x" * 40,
            "scores": [3, 1],
            "none": [],
            "size": [8, 9],
            "entities": [{"id": 1}, {"tag": 4, "id": 2, "rage": 9}],
            "shared": {"tag": 4},
            "lookup": {"[1]": 2},
            "best": "&game::world.scores[1]",
        },
        **({"game::omen": 5} if compiler.startswith("g++") else {}),
    }


def test_addresses_and_padding_stay_out_and_values_do_not(start):
    usual, moved, changed = (
        read(process, "auto", ignore=["fill"])[0]["digest"]
        for process in (start(), start(fill=0x55), start(ammo=300))
    )
    assert usual == moved
    assert [name for name in usual if usual[name] != changed[name]] == ["players"]


def test_auto_takes_what_is_the_games_own_and_can_change(start):
    state = dump(start(), "auto")
    assert state["think::thoughts"] == 3 and state["leveltime"] == 35
    assert not {"table", "stdin", "stdout"} & set(state)


def test_a_field_may_be_a_path(start):
    paths = ["players[1].ammo[2]", "players[0].mood", "monsters->next.hp", "sectors[1]"]
    state = dump(start(), *paths, "nobody.hp", "subject.c:leveltime")
    assert list(state.values()) == [50, -3, 11, 6, None, 35]


def test_a_long_chain_is_a_list_and_other_depths_are_cut(start):
    state = dump(start(), "history", "vine")
    assert [link["number"] for link in state["history"]["older"]] == list(range(998, -1, -1))
    assert json.dumps(state["vine"]).count("(too deep)") == 1


def test_an_array_behind_a_pointer_is_counted_by_a_global_or_a_member(start):
    assert dump(start(), "sectors") == {"sectors": 5}
    state = dump(start(), "sectors", "bag", array=["sectors[sector_count]", "*.items[count]"])
    assert state == {"sectors": [5, 6], "bag": {"items": [1, 2, 2.5], "count": 3}}


@pytest.mark.long
def test_many_pointers_to_one_text_cannot_fill_the_hosts_memory(start):
    pages = dump(start(), "pages", array=["pages[page_count]"])["pages"]
    assert pages[0] == "a" * 4096 and pages[-1] == "(too large)"
    assert 120 << 20 < 4096 * pages.count(pages[0]) <= 128 << 20


def test_what_is_ignored_is_neither_listed_nor_followed(start):
    ignore = ["*.redraw", "players[0].enemy", "*.ammo[1]"]
    first, second = dump(start(), "players", ignore=ignore)["players"]
    assert "redraw" not in second and "enemy" not in first
    assert first["ammo"] == [1, None, 50, 4] and second["enemy"][0]["hp"] == 11


Leaf = collections.namedtuple("Leaf", "address size raw text is_ignored declarations")


def located(process, *options, debugger=False):
    """The leaves that doubletake-values prints, by path."""
    command = [support.BUILD / "tests/remote/state/values", *options]
    if debugger:  # It gets what the probe in gdb gives it, while gdb holds the process.
        probes = str(support.ROOT / "fuzz/doubletake/diagnosis")
        script = f"import sys, json; sys.path.append({probes!r}); sys.dont_write_bytecode = True; "
        script += "from probes.blame_in_gdb import _Probe; "
        script += f"print(json.dumps(_Probe.memory(None, {[*map(str, command)]!r})))"
        command = ["gdb", "-nx", "-batch", "-ex", f"python {script}", "-p"]
    done = subprocess.run([*command, str(process.pid)], capture_output=True, text=True, check=True)
    assert '{"leaves"' in done.stdout, done.stderr
    told = json.loads(done.stdout.splitlines()[-2 if "detached" in done.stdout else -1])
    return {path: Leaf(*rest, told["declarations"][n]) for path, *rest, n in told["leaves"]}


def number_at(process, leaf):
    """What the process's memory holds at the leaf's place, which the leaf must say too."""
    with open(f"/proc/{process.pid}/mem", "rb", buffering=0) as memory:
        memory.seek(leaf.address)
        raw = memory.read(leaf.size)
    assert (leaf.raw, int(leaf.text)) == (raw.hex(), int.from_bytes(raw, "little", signed=True))
    return int(leaf.text)


@pytest.mark.parametrize(
    "compiler",
    [*C_BUILDS, "gcc -O2 -g -gsplit-dwarf", "gcc -g -fdebug-types-section"],
)
def test_each_value_is_located_under_the_path_that_is_listed(start, compiler):
    fields = "monsters", "players", "history", "sectors", "main::game"
    options = [f"--field={field}" for field in fields] + ["--array=sectors[sector_count]"]
    expected = {
        "players[0].y": -8,
        "players[1].ammo[2]": 50,
        "monsters[2].hp": 12,
        "history.older[3].number": 995,
        "sectors[1]": 6,
        "main::game.score": 99,
    }
    leaves = located(start(compiler), *options)
    assert {path: number_at(start(compiler), leaves[path]) for path in expected} == expected
    assert leaves["players[0].enemy"].text == "(&monsters[1])"
    assert leaves["players[0].enemy"].raw == ""
    _, owner, _, file, _, line = leaves["monsters[2].hp"].declarations[-1]
    assert (owner, Path(file).name, line) == ("monster_t", "subject.c", 12)


def test_values_are_located_through_vectors_and_derived_classes(start):
    process = start("g++ -O1 -g")
    leaves = located(process)
    paths = ["game::world.scores[0]", "game::world.entities[1].rage", "game::world.shared.tag"]
    assert [number_at(process, leaves[path]) for path in paths] == [3, 9, 4]
    assert "5" in {leaf.text for path, leaf in leaves.items() if path.startswith("game::omen")}
    assert leaves["game::world.entities[1].tag"].declarations[-1][1:3] == ["Tagged", "tag"]


def test_a_located_value_has_its_declarations(start):
    leaves, lines = located(start()), (HERE / "subject.c").read_text().splitlines()

    def declared(path):
        each = leaves[path].declarations
        return [(sort, owner, lines[line - 1].strip()) for sort, owner, _, _, _, line in each]

    assert declared("players[1].speed") == [
        ("global", "", "player_t players[2];"),
        ("member", "player_t", "double speed;"),
    ]
    assert declared("players[0].enemy[0].hp") == [("member", "monster_t", "int hp;")]
    assert declared("think::thoughts") == [("static", "", "static volatile int thoughts;")]


def test_a_length_is_guessed_only_where_the_user_gives_none(start):
    assert located(start())["bag.items[2]"].text == "2.5"
    leaves = located(start(), "--field=bag", "--array=bag.items[sector_count]")
    assert "bag.items[1]" in leaves and "bag.items[2]" not in leaves


def test_what_is_ignored_is_not_located_but_for_a_plain_variable(start):
    ignored = "--ignore=players[?].redraw", "--ignore=leveltime"
    fields = "--field=players", "--field=leveltime"
    leaves = located(start(), *fields, *ignored)
    assert not [path for path in leaves if path.endswith(".redraw")]
    assert leaves["leveltime"].is_ignored and not leaves["sector_count"].is_ignored


HELD_IN_REGISTER = """
#include <stdio.h>
#include <stdlib.h>
struct hero { int hp; struct hero *friend; };
__attribute__((noinline)) static int wait_for_key(struct hero *hero) {
    puts("ready");
    fflush(stdout);
    return getchar() + hero->hp + hero->friend->hp;
}
int main(void) {
    struct hero *first = calloc(1, sizeof *first), *second = calloc(1, sizeof *second);
    struct hero on_stack = {9, NULL};
    *first = (struct hero){7, second};
    *second = (struct hero){8, first};
    __asm__ volatile("" : "+r"(first) : "r"(&on_stack) : "memory");
    return wait_for_key(first) + on_stack.hp;
}
"""


@pytest.mark.parametrize(
    "compiler",
    [
        "gcc -O2",
        "clang -O2",
        "clang -fsanitize=address",
        pytest.param("i686-linux-gnu-gcc -static", marks=pytest.mark.long),
    ],
)
def test_locals_are_located_while_a_debugger_holds_the_process(tmp_path, compiler):
    (tmp_path / "held.c").write_text(HELD_IN_REGISTER)
    subprocess.run([*compiler.split(), "-g", "held.c", "-o", "held"], cwd=tmp_path, check=True)
    support.make("state-reader")
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with subprocess.Popen([tmp_path / "held"], **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        leaves = located(process, debugger=True)
        found = {number_at(process, leaf) for path, leaf in leaves.items() if path.endswith(".hp")}
    assert found == {7, 8, 9}


def test_a_field_may_lie_behind_any_number_of_pointers(start):
    assert list(dump(start(), "history" + "->older" * 100 + ".number").values()) == [899]


def test_the_clock_is_the_turn(start):
    assert read(start(), "players", clock=["leveltime"])[0]["turn"] == 35


@pytest.mark.parametrize(
    "field, more, says",
    [
        ("playrs", {}, "no variable 'playrs'"),
        ("main::nothing", {}, "no variable 'main::nothing'"),
        ("players[2]", {}, "'players' has only 2 elements"),
        ("players[x]", {}, "a number"),
        ("players[0].amo", {}, "no member 'amo' that can be read. It has: alive speed"),
        ("leveltime[0]", {}, "neither an array nor a pointer"),
        ("leveltime + 1", {}, "cannot read ' + 1'"),
        ("players", {"ignore": ["*"]}, "leaves no field"),
        ("players", {"clock": ["odd"]}, "'odd' is no whole number"),
        ("players", {"array": ["sectors"]}, "needs what counts it"),
        ("players", {"array": ["sectors[many]"]}, "no variable 'many'"),
    ],
)
def test_a_mistake_is_named(start, field, more, says):
    done = ask(start(), field, **more)
    assert done.returncode == 2 and says in done.stdout


def test_a_stripped_program_is_told_what_to_do(start):
    assert "has no debug info" in ask(start("gcc -s"), "auto").stdout
