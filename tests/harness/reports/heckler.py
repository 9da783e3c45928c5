"""A game that puts markup and terminal escapes into all that it says.

Usage: heckler.py SEED [FAULT...]. With `drift`, H draws a random number; with `crash`, Left dies.
"""

import json
import os
import sys

import zmq

HECKLE = "</script><img src=x onerror=alert(1)>]]>\x1b[31m\x07&amp;"
WIDTH, HEIGHT = len(HECKLE), 4
GOLD, NAVY = 0xFFD700, 0x000080
MARKS = [
    {"name": f"mark{HECKLE}", "count": 2, "labels": [f"seen{HECKLE}", f"unseen{HECKLE}"]},
    {"name": "ending", "count": 3, "labels": ["none", "tired", "won"]},
]
CAPABILITIES = ["screen", "checkpoint", "dump", "trace", "marks"]


class Game:
    def __init__(self, seed, faults):
        self.rng, self.faults, self.x, self.turn, self.draws = seed % 1000, faults, 20, 0, []

    def roll(self, line):
        self.rng += 1
        draw = {"file": "dice.py", "line": line, "function": f"roll{HECKLE}"}
        self.draws.append({**draw, "value": str(self.rng)})

    def press(self, code):
        if code == "Q":
            sys.exit(0)
        if code == "Left" and "crash" in self.faults:
            print(f"dying words {HECKLE}", flush=True)
            os._exit(7)
        if code == "H" and "drift" in self.faults:
            self.roll(13)
        if code in ("Left", "Right"):
            self.x = (self.x + (1 if code == "Right" else -1)) % WIDTH
            self.turn += 1
            self.roll(5)
        return self.screen()

    def screen(self):
        clock = f"pid {os.getpid()}"  # Masked, so never marked.
        rows = [HECKLE, "@".rjust(self.x + 1), f"{self.rng % 10}", clock]
        cells = list("".join(row.ljust(WIDTH) for row in rows))
        colours = {"fg": [GOLD] * len(cells), "bg": [NAVY] * len(cells)}
        return {"width": WIDTH, "height": HEIGHT, "cells": cells, **colours}

    def answer(self, request):
        match request.get("op"):
            case None:
                return self.press(request["code"])
            case "hello":
                return {"protocol": 1, "capabilities": CAPABILITIES, "marks": MARKS}
            case "screen":
                return self.screen()
            case "checkpoint":
                return {"turn": self.turn, "player": [self.x, 1], "digest": {"rng": str(self.rng)}}
            case "dump":
                return {"state": {f"field{HECKLE}": f"{self.rng}{HECKLE}"}}
            case "marks":
                return {"marks": [0, int(self.turn > 3)]}
            case "trace":
                draws, self.draws = self.draws, []
                return {"draws": draws}


if __name__ == "__main__":
    game = Game(int(sys.argv[1]), sys.argv[2:])
    socket = zmq.Context().socket(zmq.REP)
    socket.linger = 0
    socket.bind(os.environ["DOUBLETAKE_ENDPOINT"])
    while True:
        socket.send_json(game.answer(json.loads(socket.recv())))
