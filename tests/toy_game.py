"""A tiny game that speaks the plain protocol, with the quirks that quirks.txt beside it lists.

usage: toy_game.py SEED RECORDING [--cheat]   plays, on $DOUBLETAKE_ENDPOINT
       toy_game.py --replay RECORDING
"""

import ctypes
import json
import os
import sys
import time

from rep_socket import Socket

WIDTH, HEIGHT = 12, 6
STEPS = {"Up": (0, -1), "Down": (0, 1), "Left": (-1, 0), "Right": (1, 0)}
with open(os.path.join(os.path.dirname(__file__), "quirks.txt")) as file:
    QUIRKS = set(file.read().split())
RULES = 2 if "new-rules" in QUIRKS else 1


class Game:
    def __init__(self, seed):
        self.state = {"luck": 7 if "no-seed" in QUIRKS else seed % 99991, "x": 5, "y": 3, "turn": 0}

    def draw_number(self):
        self.state["luck"] = (self.state["luck"] * 1103 + 12345) % 99991

    def move(self, code):
        state, (dx, dy) = self.state, STEPS[code]
        state["x"] = max(1, min(WIDTH - 2, state["x"] + dx))
        state["y"] = max(1, min(HEIGHT - 2, state["y"] + dy))
        state["turn"] += 1
        self.draw_number()
        if "harder" in QUIRKS and code == "Up":
            self.draw_number()

    def screen(self, help_open):
        inner = [list("#" + "." * (WIDTH - 2) + "#") for _ in range(HEIGHT - 2)]
        inner[self.state["y"] - 1][self.state["x"]] = "@"
        rows = ["#" * WIDTH, *map("".join, inner), "#" * WIDTH, f"luck {self.state['luck']}"]
        rows = ["help"] * len(rows) if help_open else rows
        cells = list("".join(row.ljust(WIDTH) for row in rows))
        return {"width": WIDTH, "height": len(rows), "cells": cells}


def in_scratch(name):
    """The sandbox lets one process leave a file for another only there."""
    return os.path.join(os.environ["DOUBLETAKE_SCRATCH"], name)


def is_unlucky():
    """True the first few times that any toy asks, like a steady bug, and then one time in four."""
    with open(in_scratch("asked"), "a") as tally:
        tally.write(".")
        return tally.tell() <= 12 or tally.tell() * 2654435761 % 1009 < 252


def announce_hang():
    """To a test that waits for it, through the pipe that it names."""
    if pipe := os.environ.pop("TOY_HANGS", None):
        os.write(os.open(pipe, os.O_RDWR), b"hung\n")


def misbehave(game, seed, code, pause):
    turn = game.state["turn"]
    if "crash" in QUIRKS and seed == 2**64 - 1 and turn == 3:
        print("the toy \x1b[31mfell over", file=sys.stderr, flush=True)
        ctypes.string_at(0)
    if "raise" in QUIRKS and turn == 2:
        raise ValueError("no such room")
    while "hang" in QUIRKS and seed == 0 and turn == 3:
        announce_hang()
    if "stall" in QUIRKS and turn == 3 and seed == 0 and not os.path.exists(in_scratch("stalled")):
        open(in_scratch("stalled"), "w").close()
        ctypes.CDLL(None).pause()
    if "mortal" in QUIRKS and turn == 5 + seed % 3:
        sys.exit(0)
    hoard = []
    while "glutton" in QUIRKS and turn == 2:
        hoard.append(bytes(1 << 28))
    if "chatty" in QUIRKS:
        sys.stderr.write(f"{id(game)} {time.time()}\n" * 4000)
    if (
        ("help-draws" in QUIRKS and code == "QuestionMark")
        or ("zone" in QUIRKS and code == "Left" and "TZ" in os.environ)
        or ("clock" in QUIRKS and code in STEPS and turn and pause > 0.14)
        or ("fancy" in QUIRKS and code == "Left" and "--fancy" in sys.argv)
        or ("late-help" in QUIRKS and code == "QuestionMark" and pause > 0.3)
        or ("flaky" in QUIRKS and turn == 1 and is_unlucky())
    ):
        game.draw_number()


def extended(game, request):
    """The few ops of a game that has saves."""
    op, path = request["op"], request.get("path")
    if op == "hello":
        return {"protocol": 1, "game": "toy", "capabilities": ["checkpoint", "save", "load"]}
    if op == "checkpoint":
        return {"turn": game.state["turn"], "digest": {"all": json.dumps(game.state)}}
    if op == "save":
        with open(path, "w") as file:
            version = 2 if "new-version" in QUIRKS else 1
            json.dump({"version": version, **game.state}, file, indent=2 + ("reindent" in QUIRKS))
    if op == "load" and "picky" in QUIRKS:
        return {"error": "too old"}
    if op == "load":
        with open(path) as file:
            saved = json.load(file)
        game.state = {name: saved[name] for name in game.state}
    return {}


def send(socket, reply):
    socket.send_json(reply)
    end = time.process_time() + 0.3
    while "lingers" in QUIRKS and time.process_time() < end:
        pass


def play(seed, recording):
    if "child" in QUIRKS and not os.fork():
        os.setsid()
        ctypes.CDLL(None).pause()
    socket = Socket(os.environ["DOUBLETAKE_ENDPOINT"])
    game, help_open, last_reply = Game(seed), False, time.monotonic()
    print(RULES, seed, file=recording, flush=True)
    while True:
        request = socket.recv_json()
        if "op" in request and "saves" in QUIRKS:
            send(socket, extended(game, request))
            continue
        code = request["code"]  # Dies of `hello`, as a game that knows only keys may.
        if code == "Q":
            os._exit(0)
        misbehave(game, seed, code, time.monotonic() - last_reply)
        if code in STEPS and not help_open:
            game.move(code)
            print(code, game.state["luck"], file=recording, flush=True)
        help_open = code == "QuestionMark"
        last_reply = time.monotonic()
        send(socket, game.screen(help_open))


def replay(recording):
    rules, seed = map(int, recording.readline().split())
    if rules != RULES:
        return 3
    game = Game(seed)
    for code, luck in map(str.split, recording):
        game.move(code)
        if game.state["luck"] != int(luck):
            return 1
    return 0


if __name__ == "__main__":
    with open(sys.argv[2], "r" if sys.argv[1] == "--replay" else "x") as file:
        sys.exit(replay(file) if sys.argv[1] == "--replay" else play(int(sys.argv[1]), file))
