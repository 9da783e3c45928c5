"""Shows that the fingerprint takes linear time: ten times the bytes, ten times the seconds."""

import time
from collections.abc import Callable

from doubletake.fingerprint.labels import fingerprint

from ..bench import Bench

MEGABYTE = 1_000_000
RUNS = 3

CREATURE = b"""    {
      "label": "@%d",
      "kind": "hunger",
      "x": 12,
      "y": -40,
      "ap": 1,
      "route": [[13, -40], [14, -41], [15, -42]]
    },
"""
RESOURCE = b"""[sub_resource type="Resource" id="Resource_%d"]
script = ExtResource("1_k3m0a")
name = "An \\"ordinary\\" string"
position = Vector2(21.5, -22.5)
next = SubResource("Resource_0")

"""


def pieces(head: bytes, piece: bytes) -> Callable[[int], bytes]:
    return lambda size: (head + b"".join(piece % n for n in range(size // len(piece))))[:size]


def repeated(head: bytes, piece: bytes) -> Callable[[int], bytes]:
    return lambda size: head + piece * (size // len(piece))


INPUTS = {
    "comedown save": (pieces(b'{\n  "creatures": [\n', CREATURE), "comedown"),
    "Godot resource": (pieces(b"[gd_resource format=3]\n\n", RESOURCE), "godot"),
    "Godot, one unclosed string": (repeated(b'text = "', b'SubResource(\\"1\\") etc. '), "godot"),
    "Own expression": (pieces(b"", CREATURE), r'"@(\d+)"'),
}


def best_time(data: bytes, tags: str) -> float:
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        fingerprint(data, tags)
        times.append(time.process_time() - start)
    return min(times)


def measure(bench: Bench) -> None:
    sizes = bench.size((MEGABYTE // 5, 10 * MEGABYTE, 100 * MEGABYTE), (500, 1000, 10_000))
    bench.heading(f"The fingerprint (milliseconds of CPU time, best of {RUNS})")
    for name, (make, tags) in INPUTS.items():
        times = [best_time(make(size), tags) for size in sizes]
        for size, seconds in zip(sizes, times):
            bench.figure(f"{name}, {size / MEGABYTE:g} MB", seconds * 1000, ",.1f")
        bench.figure(f"{name}, for 10 x the size", times[2] / times[1], ".1f")
