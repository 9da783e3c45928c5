"""The state of games in Python and Lua, as the host lists it."""

import json
import shutil
import sys
import textwrap

import pytest

import support

needs_lua = pytest.mark.skipif(not shutil.which("lua5.4"), reason="needs lua5.4")
needs_love = pytest.mark.skipif(not shutil.which("love"), reason="needs love")

CELLAR = """
import collections, enum, os, random, sys, threading
import stock

class Mood(enum.Enum):
    CALM = 1

class Rat:
    born = 0
    __slots__ = "hp", "friend"
    def __init__(self, hp):
        self.hp, self.friend = hp, self
        Rat.born += 1

class Cellar:
    def __init__(self):
        self.turn, self.damp, self.lit, self.mood = 0, 0.5, True, Mood.CALM
        self.rng = random.Random(3)
        self.rats = [Rat(4), Rat(5)]
        self.king = self.rats[1]
        self.casks = {"red": 1, "old port": 2, 7: 3, (1, 2): 4}
        self.bites = {self.rats[0]: 9}
        self.smells = {"must", "cork", "wine", "rat", "earth"}
        self.mice = {Rat(hp) for hp in range(8)}
        self.steps = collections.deque([(0, 1)])
        self.lock = threading.Lock()
    @property
    def trap(self):
        os._exit(9)

def main():
    cellar = None
    while True:
        word = sys.stdin.readline().strip()
        cellar = cellar or Cellar()
        cellar.turn += 1
        if word == "r":
            cellar.rng.random()
        if word == "l":
            global late
            late = 1

depth = 2
main()
"""

CAVE = """
local Bat = {}
Bat.__index = Bat
local hatched = 0
function Bat.new(hp) hatched = hatched + 1; return setmetatable({hp = hp}, Bat) end
local function counter(n) return function() n = n + 1 end end

cave = {turn = 0, damp = 0.5, lit = true, ["far end"] = "wet", bats = {Bat.new(4), Bat.new(5)}}
cave.king, cave.cave, cave.drips, cave.swarm = cave.bats[2], cave, {counter(7), counter(3)}, {}
cave.seen = setmetatable({}, {__mode = "k", __pairs = os.exit, __index = os.exit})
for hp = 1, 8 do cave.swarm[Bat.new(hp)] = true end

local function play()
    local torch = 10
    while io.read() do
        cave.turn, torch, hero = cave.turn + 1, torch - 1, {x = math.random(1, 1)}
    end
end
play()
"""


@pytest.fixture
def game(host, tmp_path):
    """Starts a script, and gives the host."""

    def start(program, source, *fields, options=(), **settings):
        script = tmp_path / ("game.lua" if "lua" in program else "game.py")
        script.write_text(textwrap.dedent(source))
        (tmp_path / "stock.py").write_text("bottles = [3]\n")
        words = [f"--field={field}" for field in fields]
        words += [f"--share={tmp_path}", *options]
        return host(program, script, options=words, **settings)

    return start


def cellar(game, *fields, **settings):
    return game(sys.executable, CELLAR, *fields, **settings)


def state_after(hosted, keys):
    assert "error" not in hosted.ask("play", keys=[keys])
    return hosted.ask("dump")["state"]


def numbers_of(hosted, keys):
    (row,) = hosted.ask("play", keys=[f"{keys} !"])["features"]
    return dict(zip(row[4::2], row[5::2]))


def rat(hp, path):
    return {"__class__": "Rat", "friend": f"&{path}", "hp": hp}


def test_pythons_values_are_listed_by_their_paths(game, tmp_path):
    hosted = cellar(game, "auto", "auto:locals", options=[f"--film={tmp_path}/film"])
    state = state_after(hosted, "Enter")
    own = state.pop("main::cellar")
    assert state.pop("random").startswith("(state ") and own.pop("rng").startswith("(state ")
    assert state.pop("Cellar") == {}
    assert state == {"Rat": {"born": 10}, "depth": 2, "stock.bottles": [3], "main::word": ""}
    assert sorted(mouse["hp"] for mouse in own.pop("mice")) == [*range(8)]
    assert own == {
        "__class__": "Cellar",
        "turn": 1,
        "damp": 0.5,
        "lit": 1,
        "mood": "Mood.CALM",
        "king": rat(5, "main::cellar.king"),
        "rats": [rat(4, "main::cellar.rats[0]"), "&main::cellar.king"],
        "casks": {"[red]": 1, '["old port"]': 2, "[7]": 3, "[1,2]": 4},
        "bites": {"[#0]": {"key": "&main::cellar.rats[0]", "value": 9}},
        "smells": ["cork", "earth", "must", "rat", "wine"],
        "steps": [[0, 1]],
        "lock": "(_thread.lock)",
    }
    assert (tmp_path / "film.left-out").read_text().startswith("main::cellar.lock\t")


def test_neither_addresses_nor_the_salt_of_hashes_change_a_checkpoint(game):
    one = cellar(game, "main::cellar", seed=1)
    other = cellar(game, "main::cellar", seed=2, PYTHONMALLOC="malloc")
    assert state_after(one, "Enter") == state_after(other, "Enter")
    assert one.ask("checkpoint") == other.ask("checkpoint")
    before, after = state_after(one, "Enter"), state_after(other, "R Enter")
    differing = [k for k, v in before["main::cellar"].items() if after["main::cellar"][k] != v]
    assert differing == ["rng"]


def test_a_field_may_be_any_path_and_may_come_later(game):
    fields = "main::cellar.casks[1,2]", "main::cellar.rats", "late", "stock"
    options = ["--clock=main::cellar.turn", "--ignore=*.friend", "--ignore=*[1]", "--ignore=none"]
    hosted = cellar(game, *fields, options=options)
    assert hosted.ask("dump")["state"] == {**dict.fromkeys(fields[:3]), "stock.bottles": [3]}
    assert "turn" not in json.dumps(hosted.ask("checkpoint"))
    state = state_after(hosted, "Enter L Enter")
    assert [*state.values()] == [4, [{"__class__": "Rat", "hp": 4}, None], 1, [3]]
    assert '"turn": 2' in json.dumps(hosted.ask("checkpoint"))


@pytest.mark.parametrize(
    "program, source", [(sys.executable, CELLAR), pytest.param("lua5.4", CAVE, marks=needs_lua)]
)
def test_a_misspelt_name_is_an_error(run_host, sockets, program, source):
    (sockets / "game").write_text(source)
    (sockets / "stock.py").write_text("")
    done = run_host("--field=auto", "--field=dpeth.x", f"--share={sockets}", "--", program, "game")
    assert "no variable 'dpeth.x'" in done.stderr


@pytest.mark.parametrize(
    "program, source",
    [
        (sys.executable, "gold = 1\nprint(gold)\ngold = 2"),
        pytest.param("lua5.4", "gold = 1; print(gold); gold = 2", marks=needs_lua),
    ],
)
def test_the_state_at_the_exit_is_filmed(run_host, sockets, program, source):
    (sockets / "game").write_text(source)
    options = "--unattended", "--field=gold", "--clock=gold", f"--film={sockets}/film"
    assert run_host(*options, f"--share={sockets}", "--", program, "game").returncode == 0
    lines = [json.loads(line) for line in (sockets / "film").read_text().splitlines()]
    assert {line[3]: line[1]["turn"] for line in lines} == {"output": 1, "exit": 2}


def test_the_search_gets_the_numbers_also_after_a_restore(game):
    hosted = cellar(game)
    assert hosted.ask("features", objects=True) == {}
    first = numbers_of(hosted, "Enter")
    assert first["main::cellar.rats[0].hp"] == 4 and first["main::cellar.damp"] == 0.5
    turn = [*first].index("main::cellar.turn")
    assert hosted.ask("snapshot", slot=0) == {}
    assert numbers_of(hosted, "Enter Enter")[turn] == 3
    assert "error" not in hosted.ask("restore", slot=0)
    assert numbers_of(hosted, "Enter")[turn] == 2


def test_a_state_that_is_too_deep_is_cut_and_reported(game, tmp_path):
    source = "chain = None\nfor _ in range(50000): chain = [chain]\ninput()"
    hosted = game(sys.executable, source, "chain", options=[f"--film={tmp_path}/film"])
    assert json.dumps(hosted.ask("dump")["state"]["chain"]) == f'{"[" * 40}"(too deep)"{"]" * 40}'
    assert "too deeply" in (tmp_path / "film.left-out").read_text()


def test_a_state_that_is_too_large_is_reported(game, tmp_path):
    source = "heap = [[] for _ in range(200001)]\ninput()"
    hosted = game(sys.executable, source, "heap", options=[f"--film={tmp_path}/film"])
    assert hosted.ask("dump")["state"] == {"heap": "(too large)"}
    assert "too large" in (tmp_path / "film.left-out").read_text()


def test_a_curses_game_with_a_thread_is_read(game):
    source = """
        import curses, threading, time
        def hum():
            while True:
                time.sleep(0.01)
        def play(screen):
            keys = []
            while True:
                keys.append(screen.getkey())
        threading.Thread(target=hum, daemon=True).start()
        curses.wrapper(play)
    """
    assert state_after(game(sys.executable, source, "play::keys"), "A B") == {"play::keys": [*"ab"]}


def test_pygames_rectangles_vectors_and_groups_are_read(game):
    pytest.importorskip("pygame")
    source = """
        import pygame
        from pygame.locals import *
        class Ship(pygame.sprite.Sprite): pass
        fleet = pygame.sprite.Group(ship := Ship())
        ship.rect, ship.speed = pygame.Rect(1, 2, 3, 4), pygame.Vector2(0.5, 6)
        input()
    """
    state = game(sys.executable, source, "auto").ask("dump")["state"]
    assert state["ship"]["rect"] == {"x": 1, "y": 2, "w": 3, "h": 4}
    assert state["ship"]["speed"] == {"x": 0.5, "y": 6}
    assert state["fleet"]["spritedict"]["[#0]"]["key"] == "&ship"
    assert "K_LEFT" not in state


@needs_lua
def test_luas_values_are_listed_by_their_paths(game):
    hosted = game("lua5.4", CAVE, "cave", "hero.x", "game::hatched", "game::n", "play::torch")
    assert hosted.ask("dump")["state"]["hero.x"] is None
    state = state_after(hosted, "Enter Enter")
    cave = state.pop("cave")
    assert state == {"hero.x": 1, "game::hatched": 10, "game::n": [3, 7], "play::torch": 8}
    assert sorted(pair["key"]["hp"] for pair in cave.pop("swarm").values()) == [*range(1, 9)]
    assert cave == {
        "turn": 2,
        "damp": 0.5,
        "lit": 1,
        '["far end"]': "wet",
        "king": {"hp": 5},
        "bats": {"[1]": {"hp": 4}, "[2]": "&cave.king"},
        "cave": "&cave",
        "drips": dict.fromkeys(["[1]", "[2]"], "(function game:6)"),
        "seen": "(weak table)",
    }


@needs_lua
def test_addresses_do_not_change_luas_state(game):
    shifted = CAVE.replace("= true end", "= true; local waste = {hp, ('x'):rep(99 * hp)} end")
    one = state_after(game("lua5.4", CAVE, "cave"), "Enter")
    assert one == state_after(game("lua5.4", shifted, "cave", seed=2), "Enter")


@needs_love
def test_a_love_game_is_read_without_allocating(host, tmp_path):
    support.make("sdl-checked")
    (tmp_path / "main.lua").write_text(
        """
        local ticks, used = 0, 0
        ball = {x = 1}
        grown = 0
        function love.update() ticks = ticks + 1; ball.x = ball.x + 0.5 end
        function love.run()
            jit.off(); collectgarbage("stop")
            return function()
                love.update()
                used = collectgarbage("count")
                love.graphics.present()
                if ticks > 1 then grown = grown + collectgarbage("count") - used end
            end
        end
        """
    )
    options = ["--sdl", "--field=auto", "--clock=main::ticks", f"--share={tmp_path}"]
    hosted = host("love", tmp_path, options=[*options, f"--film={tmp_path}/film"])
    state = state_after(hosted, "*9")
    assert state["ball"] == {"x": 1 + state["main::ticks"] / 2} and state["main::ticks"] > 5
    assert state["grown"] == 0
    assert "love" not in state and "string" not in state
