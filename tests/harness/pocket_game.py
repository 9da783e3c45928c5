"""A tiny, correct game that tests subclass with one mistake or habit. See pocket.py for its hosts.

usage: GAME.py SEED RECORDING   plays, on $DOUBLETAKE_ENDPOINT
       GAME.py RECORDING        replays
"""

import json
import os
import sys

SIDE = 9
MOVES = {"Up": (0, -1), "Down": (0, 1), "Left": (-1, 0), "Right": (1, 0)}
SCRIPTED = ("script", "view", "reset", "lanes", "window")


class Refusal(Exception):
    pass


class Pocket:
    capabilities = ("checkpoint", "dump", "screen", "save", "load")
    hero = "@"
    reported = None  # The last marks that a script has sent, in a subclass that has `marks`.

    def __init__(self, seed, recording=None, environment=os.environ):
        self.seed, self.recording, self.environment = seed, recording, environment
        self.state = {"turn": 0, "x": 4, "y": 4, "gold": seed % 9973, "hp": 10}
        self.log, self.width, self.slots = [seed], 80, {}
        self.loaded = False  # A load ends the recording.

    def move(self, dx, dy):
        state = self.state
        state["x"], state["y"] = (state["x"] + dx) % SIDE, (state["y"] + dy) % SIDE
        state["gold"] = (state["gold"] * 31 + state["x"] + 7 * state["y"]) % 9973
        state["turn"] += 1
        self.after_turn(state["turn"])

    def after_turn(self, turn):
        pass

    def press(self, code):
        if code == "Q":
            self.quit()
        if code in MOVES:
            self.move(*MOVES[code])
            self.log += [] if self.loaded else [[code, dict(self.state)]]

    def quit(self):
        if self.recording:
            with open(self.recording, "w") as file:
                json.dump(self.log, file)
        sys.exit(0)

    def screen(self):
        cells = ["."] * SIDE * SIDE + list(str(self.state["gold"]).ljust(SIDE))
        cells[self.state["y"] * SIDE + self.state["x"]] = self.hero
        return {"width": SIDE, "height": SIDE + 1, "cells": cells}

    def view(self, radius):
        return {"view": self.hero.center((2 * radius + 1) ** 2, ".")}

    def checkpoint(self):
        digest = {name: str(value) for name, value in self.state.items() if name != "turn"}
        return {"step": self.state["turn"], "turn": self.state["turn"], "digest": digest}

    def dump(self):
        return {"state": self.state}

    def window(self, width=80, **_):
        self.width = width

    def save(self, path):
        with open(path, "w") as file:
            json.dump(self.state, file, indent=1)

    def load(self, path):
        with open(path) as file:
            self.state, self.loaded = json.load(file), True

    def snapshot(self, slot):
        self.slots[slot] = dict(self.state)

    def restore(self, slot):
        self.state = dict(self.slots[slot])

    @classmethod
    def replay(cls, path):
        with open(path) as file:
            seed, *steps = json.load(file)
        game = cls(seed)
        for code, state in steps:
            game.press(code)
            if game.state != state:
                return 1
        return 0


class Server:
    """The protocol, for the games of one process."""

    def __init__(self, game):
        self.lanes, self.kind, self.environment = {0: game}, type(game), game.environment

    def play(self, lane, keys, view=None, marks=False):
        reply = {"checkpoints": [], "views": [], "marks": []}
        for index, script in enumerate(keys):
            game, pressed = self.lanes[lane + index], 0
            for word in script.split():
                if word == "?":
                    reply["checkpoints"].append([index, game.checkpoint()])
                else:
                    game.press(word.partition("@")[0])
                    pressed += 1
                    if marks and game.reported != (values := game.marks()["marks"]):
                        reply["marks"].append([index, pressed, values])
                        game.reported = values
            reply["views"].append(game.view(view or 0)["view"])
        return reply

    def answer(self, request):
        op, lane = request.pop("op", None), request.pop("lane", 0)
        try:
            if op == "hello":
                return {"protocol": 1, "capabilities": self.kind.capabilities, "lanes": 8}
            if op == "play":
                return self.play(lane, **request)
            if op == "reset":
                self.lanes[lane] = self.kind(int(request["seed"]), None, self.environment)
                return {}
            if op:
                return getattr(self.lanes[lane], op)(**request) or {}
            self.lanes[0].press(request["code"])
            return self.lanes[0].screen()
        except Refusal as refusal:
            return {"error": str(refusal)}


def main(kind):
    from rep_socket import Socket

    if len(sys.argv) == 2:
        sys.exit(kind.replay(sys.argv[1]))
    server = Server(kind(int(sys.argv[1]), sys.argv[2]))
    socket = Socket(os.environ["DOUBLETAKE_ENDPOINT"])
    while True:
        socket.send_json(server.answer(socket.recv_json()))
