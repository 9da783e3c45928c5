"""A game of the plain protocol whose large screen differs after each key."""

import json
import os
import sys
import zlib

import zmq

WIDTH, HEIGHT = 200, 60


def main() -> None:
    socket, state = zmq.Context().socket(zmq.REP), sys.argv[1]
    socket.bind(os.environ["DOUBLETAKE_ENDPOINT"])
    blank = json.dumps(["."] * (WIDTH * HEIGHT - 9))[1:]
    while (key := json.loads(socket.recv()).get("code", "")) != "Q":
        state = f"@{zlib.crc32((state + key).encode()):08x}"
        cells = f"{json.dumps([*state])[:-1]},{blank}"
        socket.send_string(f'{{"width":{WIDTH},"height":{HEIGHT},"cells":{cells}}}')


if __name__ == "__main__":
    main()
