"""A correct game passes, whatever its habits, and the user's files stay as they were."""

import ctypes.util
import json
import mmap
import subprocess
import sys

import pytest
from harness.pocket import REPLAY, install
from harness.pocket_game import Pocket

from harness_support import campaign, fuzz, summary_of
from support import needs_fixed_addresses

FLAGS = "--cases 2 --steps 10 --shrink-seconds 0 --check"


class Particular(Pocket):
    """It names its own recording, exits with 255, and takes seed 0 to mean its menu."""

    def after_turn(self, turn):
        assert 0 < self.seed < 1000

    def quit(self):
        with open("demo.rec", "w") as file:
            json.dump(self.log, file)
        sys.exit(255)


def test_a_game_needs_no_wrapper_for_its_names_statuses_and_seeds(tmp_path):
    keys = f'{REPLAY}\nreplay_name = "demo.rec"\nok_exit = [0, 255]\nseeds = [1, 999]'
    summary = campaign(tmp_path / "out", install(tmp_path, Particular, keys), f"{FLAGS} replay", 0)
    assert summary["checks"] == {"replay": 2}


class Greedy(Pocket):
    """As `java -Xms4g` does, it reserves more than it will ever touch."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.heap = mmap.mmap(-1, 5 << 30, mmap.MAP_PRIVATE)


def test_a_game_that_cannot_start_under_the_memory_limit_runs_without(tmp_path):
    summary = campaign(tmp_path / "out", install(tmp_path, Greedy, REPLAY), f"{FLAGS} replay", 0)
    assert summary["checks"] == {"replay": 2}


C_GAME = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>
int main(int argc, char **argv) {
    unsigned long luck = strtoul(argv[argc - 1], NULL, 10);
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_REP);
    zmq_bind(socket, getenv("DOUBLETAKE_ENDPOINT"));
    for (char *text; (text = calloc(1, 200)); free(text)) {
        zmq_recv(socket, text, 199, 0);
        if (strstr(text, "\"Q\"")) _Exit(0);
        luck = luck * 5 + 1;
        int glyph = 'a' + luck % 23;
        sprintf(text, "{\"width\":2,\"height\":1,\"cells\":[\"@\",\"%c\"]}", glyph);
        zmq_send(socket, text, strlen(text), 0);
    }
}
"""


@needs_fixed_addresses
@pytest.mark.parametrize(
    "option", ["-fsanitize=address", "-fsanitize=thread", "-l:libjemalloc.so.2"]
)
def test_a_game_with_its_own_malloc_passes_behind_a_script(tmp_path, option):
    if "jemalloc" in option and not ctypes.util.find_library("jemalloc"):
        pytest.skip("jemalloc is not installed")
    (tmp_path / "game.c").write_text(C_GAME)
    subprocess.run(
        ["cc", "game.c", "-o", "game", "-Wl,--no-as-needed", option, "-lzmq"],
        cwd=tmp_path,
        check=True,
    )
    # TSan cannot start under some kernels' wide address randomisation.
    (tmp_path / "start.sh").write_text(f'exec setarch -R {tmp_path}/game "$@"\n')
    target = install(tmp_path, play='play = ["sh", "{root}/start.sh", "{seed}"]')
    done = fuzz(
        "run",
        "--target",
        target,
        "--out",
        tmp_path / "out",
        *FLAGS.split(),
        "replay,heap,environment",
    )
    assert done.returncode == 0, done.output
    assert summary_of(tmp_path / "out")["checks"].keys() == {"replay", "heap", "environment"}


class StopsRecording(Pocket):
    """A load ends its recording, and a reset begins none."""

    capabilities = (*Pocket.capabilities, "reset")

    @classmethod
    def replay(cls, path):
        with open(path) as file:
            seed, *steps = json.load(file)
        last = cls(seed)
        for code, _ in steps:
            last.press(code)
        print(json.dumps({"status": "ok", "last": last.checkpoint()}))


def test_a_recording_may_end_at_a_load_or_a_reset(tmp_path):
    target = install(tmp_path, StopsRecording, REPLAY)
    flags = "--cases 24 --steps 10 --check replay,save-load,leftovers"
    assert campaign(tmp_path / "out", target, flags, expect=0)["checks"]["replay"] == 24
