"""The same keys, at different paces, give the same game on all four backends."""

import itertools
import random
import subprocess
import tempfile

import zmq

# Each key's name on the wire, its name in X, and what a terminal sends for it.
MOVES = [
    ("Up", "Up", "\033OA"),
    ("Down", "Down", "\033[B"),
    ("Left", "Left", "\033OD"),
    ("Right", "Right", "\033[C"),
    ("Shift+Left", "shift+Left", "\033[1;2D"),
    ("Shift+Right", "shift+Right", "\033[1;2C"),
    ("Ctrl+Left", "ctrl+Left", "\033[1;5D"),
    ("Ctrl+Right", "ctrl+Right", "\033[1;5C"),
    ("Alt+Left", "alt+Left", "\033[1;3D"),
    ("Alt+Right", "alt+Right", "\033[1;3C"),
    *((letter.upper(), letter, letter) for letter in "hjklyubne"),
    *((f"D{digit}", digit, digit) for digit in "12345"),
    *(
        (f"NumPad{digit}", f"KP_{name}", "\033O" + "pqrstuvwxy"[int(digit)])
        for digit, name in zip("12346789", "End Down Next Left Right Home Up Prior".split())
    ),
]
ESC = ("Esc", "Escape", "\033")
HELP = [("QuestionMark", "question", "?"), MOVES[3], ESC]
START_ANEW = [ESC, ("N", "n", "n")]
QUIT = ("Q", "q", "q")


def script():
    rng = random.Random(1)
    a, b, c, d = (rng.sample(MOVES, len(MOVES)) for _ in range(4))
    return [*a, *HELP, *b, ESC, ("R", "r", "r"), *c, *START_ANEW, *d, QUIT]


def test_all_backends_agree(game, desktop):
    names, x_names, sequences = zip(*script())
    options = ["--invincible", "--checkpoints", "full"]
    rng = random.Random(2)
    played = {}

    def finish(backend, status):
        assert status == 0, backend
        assert game.keys() == list(names), backend
        played[backend] = [line for line in game.lines() if "digest" in line]

    process, _ = game.window(desktop, "--backend", "window", *options)
    desktop.press(x_names[:40], delay_ms=30)
    desktop.press(x_names[40:], delay_ms=8)
    finish("window", process.wait(30))

    terminal = game.terminal(*options)
    terminal.see_game()
    for count, sequence in enumerate(sequences, start=1):
        terminal.type(sequence)
        if rng.random() < 0.25:  # the other keys come in bursts
            terminal.until(lambda: len(game.keys()) >= count)
    finish("terminal", terminal.finish())

    command = game.command("--backend", "reader", *options)
    process = game.spawn(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    process.communicate("".join(sequences).encode(), timeout=30)
    finish("reader", process.returncode)

    with tempfile.TemporaryDirectory() as folder, zmq.Context.instance().socket(zmq.REQ) as socket:
        endpoint = f"ipc://{folder}/game"
        process = game.spawn(game.command("--remote", "--endpoint", endpoint, *options))
        socket.rcvtimeo, socket.linger = 30_000, 0
        socket.connect(endpoint)
        paces = itertools.cycle(["", "@0x0", "@3x16", "@1x5000"])
        socket.send_json({"op": "play", "keys": [" ".join(map(str.__add__, names, paces))]})
        finish("remote", process.wait(30))

    assert len({str(checkpoint["digest"]) for checkpoint in played["remote"]}) > 50
    for backend in ("window", "terminal", "reader"):
        assert played[backend] == played["remote"], backend
