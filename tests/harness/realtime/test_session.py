"""Steps in real time, on their way to a ported game and back."""

import contextlib
from dataclasses import replace

import pytest

import support
from doubletake.drivers.connect import open_session
from doubletake.drivers.launcher import Launcher
from doubletake.drivers.setup import Setup
from doubletake.model import script
from doubletake.model.step import LOOK
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file
from doubletake.runs.prepare import BuildOrder, prepare

TICKER = support.BUILD / "tests/remote/library/ticker"


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    support.make("remote-toy")
    target = target_file.parse(f'play = ["{TICKER}"]', tmp_path_factory.mktemp("ticker") / "t.toml")
    with open_scratch() as scratch, contextlib.ExitStack() as stack:
        game = prepare(target, BuildOrder(), scratch.root, scratch, lambda _: None)

        def session(without=""):
            setup = Setup(replace(game, capabilities=game.capabilities - {without}), 1)
            return stack.enter_context(contextlib.closing(open_session(Launcher(scratch), setup)))

        yield session


def state(session, steps=""):
    session.apply(script.parse(steps))
    return session.ask("dump")["state"]


def test_a_long_hold_arrives_whole_though_it_is_sent_and_watched_in_parts(start):
    session, seen = start(), []
    session.watch([0, 70, 199], lambda s: seen.append((s.ticks, s.ask("checkpoint")["step"])))
    first, second = state(session, "1:+Right +Space -Space *200")["players"]
    assert (first["taps"], first["x"], second["x"]) == (1, 0, 200)
    assert seen == [(0, 0), (70, 70), (199, 199)]


def test_with_no_checkpoints_frames_are_compared(start):
    still, moving = script.parse("*3 +Right *3")
    first, same, moved = start("checkpoint").apply([LOOK, still, LOOK, moving, LOOK]).checkpoints
    assert first == same != moved


def test_a_new_process_takes_over_what_is_held(start):
    earlier, later, idle = start(), start(), start()
    earlier.apply(script.parse("+Right +Space *2 -Space *1"))
    later.follow(earlier)
    assert state(later, "*4") == state(idle, "+Right *1 *4")
