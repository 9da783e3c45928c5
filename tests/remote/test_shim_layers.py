"""A file of the shim uses only its own layer and those below, and no files form a cycle.

The evidence is the symbols of the object files, so a call to one of the shim's own hooks counts
like any other. Headers are checked too, since a macro or a type leaves no symbol.
"""

import graphlib
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

import support

SOURCE = support.ROOT / "remote/shim"
LAYERS = ["base", "state", "vary", "interpreters", "sched", "libc", "toolkits", "sdl", "start"]

# The files that call another file's hook on purpose. Each says why in a comment.
INTENDED_HOOK_CALLS = {
    "libc/fortified": {"read", "poll", "ppoll"},
    "libc/listing": {"free"},
    "libc/syscall": {"read", "getrandom", "getpid", "clock_gettime", "nanosleep", "close_range"},
    "toolkits/libstdcxx": {"getentropy"},
    "toolkits/openssl": {"getrandom"},
}


@dataclass
class ObjectFile:
    defined: set[str] = field(default_factory=set)
    hooks: set[str] = field(default_factory=set)  # Those of `defined` that the game sees.
    used: set[str] = field(default_factory=set)
    has_constructor: bool = False


def read_object(path):
    command = ["readelf", "--wide", "--symbols", "--sections", path]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    file = ObjectFile(has_constructor=".init_array" in listing)
    symbols = re.findall(r" (?:GLOBAL|WEAK) +(\w+) +(\w+) (\S+)$", listing, re.MULTILINE)
    for visibility, section, name in symbols:
        if section == "UND":
            file.used.add(name)
            continue
        file.defined.add(name)
        if visibility == "DEFAULT":
            file.hooks.add(name)
    return file


def rank(name):
    return LAYERS.index(name.split("/")[0])


def uses(files):
    """Each symbol that one file takes from another, with the names of both."""
    owners = {symbol: name for name, file in files.items() for symbol in file.defined}
    for name, file in files.items():
        for symbol in sorted(file.used & owners.keys()):
            yield name, symbol, owners[symbol]


def upward_uses(files):
    return [
        f"{user} uses {symbol} of {owner}"
        for user, symbol, owner in uses(files)
        if rank(owner) > rank(user)
    ]


def files_in_a_cycle(files):
    sorter = graphlib.TopologicalSorter()
    for user, _, owner in uses(files):
        sorter.add(user, owner)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return set(error.args[1])
    return set()


def hook_calls(files):
    calls = {}
    for user, symbol, owner in uses(files):
        if symbol in files[owner].hooks:
            calls.setdefault(user, set()).add(symbol)
    return calls


def with_constructor(files):
    return {name for name, file in files.items() if file.has_constructor}


def upward_includes(source):
    return [
        f"{path.relative_to(source)} includes {layer}/{header}"
        for path in sorted(source.glob("*/*.[ch]"))
        for layer, header in re.findall(r'#include "\.\./(\w+)/(.+)"', path.read_text())
        if rank(layer) > rank(path.parent.name)
    ]


@pytest.fixture(scope="module")
def shim():
    """Each object file, by a name such as libc/clock."""
    support.make("shim-objects")
    names = [path.relative_to(SOURCE).with_suffix("") for path in sorted(SOURCE.rglob("*.c"))]
    return {str(name): read_object(support.BUILD / f"objects/shim/{name}.o") for name in names}


@pytest.fixture
def shim_with(shim, tmp_path):
    """The shim, and one more file with that name and code."""

    def add(name, code):
        path = tmp_path / f"{Path(name).name}.o"
        command = ["cc", "-fPIC", "-fvisibility=hidden", "-xc", "-c", "-o", path, "-"]
        subprocess.run(command, input=code, check=True, text=True)
        return {**shim, name: read_object(path)}

    return add


def test_no_file_uses_a_higher_layer(shim):
    assert upward_uses(shim) == []
    assert upward_includes(SOURCE) == []


def test_the_files_form_no_cycle(shim):
    assert files_in_a_cycle(shim) == set()


def test_the_shim_calls_its_own_hooks_only_on_purpose(shim):
    """This also keeps it from calling malloc."""
    assert hook_calls(shim) == INTENDED_HOOK_CALLS


def test_there_is_one_constructor(shim):
    """The order of several would depend on the names of their files."""
    assert with_constructor(shim) == {"start"}


def test_a_call_to_a_higher_layer_is_noticed(shim_with):
    files = shim_with("base/extra", "long clock_now(void); long f(void) { return clock_now(); }")
    assert upward_uses(files) == ["base/extra uses clock_now of state/virtual_time"]


def test_an_include_of_a_higher_layer_is_noticed(tmp_path):
    (tmp_path / "vary").mkdir()
    (tmp_path / "vary/extra.h").write_text('#include "../base/next.h"\n#include "../sched/wait.h"')
    assert upward_includes(tmp_path) == ["vary/extra.h includes sched/wait.h"]


def test_a_cycle_within_a_layer_is_noticed(shim_with):
    """The new file takes the place of one that step.c calls, and calls step.c back."""
    code = "void end_step(void); void freeze_copy(void) { end_step(); }"
    files = shim_with("sched/snapshot", code)
    assert upward_uses(files) == []
    assert files_in_a_cycle(files) == {"sched/snapshot", "sched/step"}


def test_an_allocation_is_noticed(shim_with):
    files = shim_with("sdl/extra", "#include <stdlib.h>\nvoid *f(void) { return malloc(1); }")
    assert hook_calls(files)["sdl/extra"] == {"malloc"}


def test_a_second_constructor_is_noticed(shim_with):
    files = shim_with("vary/extra", "int x; __attribute__((constructor)) void f(void) { x = 1; }")
    assert with_constructor(files) == {"start", "vary/extra"}
