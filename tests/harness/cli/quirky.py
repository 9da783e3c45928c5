"""A plain game with the habits and mistakes of real ones. Usage: quirky.py QUIRKS SEED RECORDING"""

import json
import os
import sys
import time

import zmq

WIDTH, HEIGHT = 24, 6
MOVES = {"Up": (0, -1), "Down": (0, 1), "Left": (-1, 0), "Right": (1, 0)}

quirks, seed, recording = sys.argv[1].split(), int(sys.argv[2]), sys.argv[3]
x, y, title = 5, 3, "title" in quirks
terrain = 0 if "seedless" in quirks else seed


def screen():
    rows = [
        "abcdefg"[terrain % 7] + ("  you: @" if "sidebar" in quirks else ""),
        time.strftime("   at %H:%M:%S") if "clock" in quirks else "",
        chr(0x4E00 + os.getpid() % 20000) if "unsteady" in quirks else "",
        *[""] * (HEIGHT - 3),
    ]
    cells = list("".join(row.ljust(WIDTH) for row in rows))
    cells[y * WIDTH + x] = "@"
    cells = list("Press Enter".ljust(len(cells))) if title else cells
    return {"width": WIDTH, "height": HEIGHT, "cells": cells[: -1 if "short" in quirks else None]}


def press(code):
    global x, y, title
    if code == "Q" and "stubborn" not in quirks:
        if "forgetful" not in quirks:
            with open(recording, "w") as file:
                file.write("recorded")
        sys.exit(0)
    title = (title and code != "Enter") or ("menu-at-0" in quirks and seed == 0)
    dx, dy = (0, 0) if title else MOVES.get(code, (0, 0))
    x, y = (x + dx) % WIDTH, 3 + (y + dy) % 3
    return screen()


def answer(message):
    try:
        request = json.loads(message)
        if request == {"op": "hello"} and "boastful" in quirks:
            return {"protocol": 1, "capabilities": ["reset", "telepathy"]}
        if request["code"] != "NoSuchKey":
            return press(request["code"])
    except (ValueError, KeyError, TypeError):
        if "fragile" in quirks:
            raise
    if "touchy" in quirks:
        press("Right")
    return {"error": "not a key"}


if "stillborn" in quirks:
    sys.exit("no such level file")
socket = zmq.Context().socket(zmq.REP)
socket.linger = 0
socket.bind(os.environ["DOUBLETAKE_ENDPOINT"])
while True:
    reply = json.dumps(answer(socket.recv())).encode()
    socket.send_multipart([reply, b""] if "wordy" in quirks else [reply])
