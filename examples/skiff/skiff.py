#!/usr/bin/env python3
"""skiff: sail for pearls between reefs and sharks.

It speaks the plain protocol with pyzmq alone: `skiff.py --remote ENDPOINT`. Without that, it
reads w, a, s, d, c or q from the terminal, a line at a time.
"""

import argparse
import json
import random
import re
import sys
import time

import zmq

WIDTH, HEIGHT, SIDEBAR = 30, 14, 16
WATER, REEF, PEARL, SHARK, SKIFF = "≈", "▲", "●", "§", "@"
HEADINGS = {"Up": (0, -1), "Down": (0, 1), "Left": (-1, 0), "Right": (1, 0)}
SHARKS = ("Ada", "Bruce", "Cleo", "Dirk", "Edna", "Finn", "Gill", "Hook")
KEY = re.compile(r"[A-Z]|(D|NumPad|F1?)\d|Up|Down|Left|Right|Enter|Space|Esc|QuestionMark")
TYPED = {"w": "Up", "a": "Left", "s": "Down", "d": "Right", "c": "C", "q": "Q"}

Spot = tuple[int, int]


class Game:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        open_sea = [(x, y) for x in range(1, WIDTH - 1) for y in range(1, HEIGHT - 1)]
        self.sea = dict.fromkeys(open_sea, WATER)  # All else is reef.
        self.rng.shuffle(open_sea)
        self.sea.update({open_sea.pop(): glyph for glyph in REEF * 25 + PEARL * 20})
        self.sharks = {name: open_sea.pop() for name in SHARKS}
        self.skiff = open_sea.pop()
        self.pearls, self.planks = 0, 3
        self.page: str | None = "S K I F F   Press Enter to sail."
        self.over = False

    def press(self, code: str) -> None:
        if code == "Q":
            self.over = True
        elif self.page:
            self.page = None if code in ("Enter", "Esc") else self.page
        elif code == "C":
            self.page = f"Chart: {list(self.sea.values()).count(PEARL)} pearls left. Press Enter."
        elif code in HEADINGS:
            self.sail(HEADINGS[code])

    def drift(self, spot: Spot, heading: Spot) -> Spot:
        ahead = (spot[0] + heading[0], spot[1] + heading[1])
        return spot if self.sea.get(ahead, REEF) == REEF else ahead

    def sail(self, heading: Spot) -> None:
        self.skiff = self.drift(self.skiff, heading)
        self.pearls += self.sea[self.skiff] == PEARL
        self.sea[self.skiff] = WATER
        biting = [name for name, spot in self.sharks.items() if spot == self.skiff]
        for name in [name for name in SHARKS if name not in biting]:
            self.sharks[name] = self.drift(self.sharks[name], self.rng.choice([*HEADINGS.values()]))
        self.planks -= self.skiff in self.sharks.values()
        self.over = self.planks == 0

    def rows(self) -> list[str]:
        if self.page:
            return [(self.page if y == 6 else "").center(WIDTH + SIDEBAR) for y in range(HEIGHT)]
        shown = {**self.sea, **dict.fromkeys(self.sharks.values(), SHARK), self.skiff: SKIFF}
        sidebar = [time.strftime("%H:%M:%S"), f"{SKIFF} you", f"{PEARL} {self.pearls} pearls"]
        sidebar += [f"♥ {self.planks} planks", "c chart", "q quit"] + [""] * HEIGHT
        return [
            "".join(shown.get((x, y), REEF) for x in range(WIDTH)) + f"│ {line}".ljust(SIDEBAR)
            for y, line in enumerate(sidebar[:HEIGHT])
        ]


def serve(game: Game, endpoint: str) -> None:
    with zmq.Context() as context, context.socket(zmq.REP) as socket:
        socket.linger = 0
        socket.bind(endpoint)
        while True:
            try:
                code = KEY.fullmatch(json.loads(socket.recv())["code"])
            except (ValueError, KeyError, TypeError):
                code = None
            if not code:
                socket.send_json({"error": 'send a key, such as {"code":"Up"}'})
                continue
            game.press(code[0])
            if game.over:
                return  # The protocol lets a game exit without answering.
            cells = list("".join(game.rows()))
            socket.send_json({"width": WIDTH + SIDEBAR, "height": HEIGHT, "cells": cells})


def play(game: Game) -> None:
    while not game.over:
        print("\n".join(game.rows()))
        line = sys.stdin.readline()
        game.press(TYPED.get(line.strip(), "Enter") if line else "Q")
    print(f"{game.pearls} pearls.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=time.time_ns())
    parser.add_argument("--remote", metavar="ENDPOINT")
    arguments = parser.parse_args()
    game = Game(arguments.seed)
    if arguments.remote:
        serve(game, arguments.remote)
    else:
        play(game)


if __name__ == "__main__":
    main()
