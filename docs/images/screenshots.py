"""Plays the real game in a window and in an xterm, on a private X server, and photographs both.

Run it with scripts/python, after `make`. It needs Xvfb, xdotool, xterm and Pillow.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))  # The tests of the window share their X server.

from desktop import TIMEOUT, Desktop, open_desktop  # noqa: E402

SEED = "91"
WALK = "ybuluunkuubbbnnjnbbnnlbnunnbbbyyyyhbbbbnubbbuubkkyyyyuyykyuyykuuuykuunuuuykykkyyuyybyyy"
SETTLE_SECONDS = 1.0  # for the blast and the camera
XTERM = ["xterm", "-T", "comedown", "-geometry", "80x24", "-b", "0", "-bw", "0"]
XTERM_LOOK = ["-fa", "DejaVu Sans Mono", "-fs", "15", "-fg", "white", "-bg", "black"]

Scene = tuple[str, list[str], float]  # a suffix for the file, keys to press, seconds to wait

PLAY: list[Scene] = [("", list(WALK), SETTLE_SECONDS)]
DIALOGS: list[Scene] = [
    ("-help", ["question"], 0.3),
    ("-help-keys", ["Right"], 0.3),
    ("-menu", ["Escape", "Escape"], 0.3),
    ("-end", ["r", *"hl" * 100], 4.0),
]
VIEWER: list[Scene] = [("-viewer", ["d", "g", *str(len(WALK) - 9), "Return"], SETTLE_SECONDS)]


def shoot(desktop: Desktop, command: list[str], scenes: list[Scene], stem: Path) -> None:
    with tempfile.TemporaryDirectory() as state:
        environment = {
            "PATH": os.environ["PATH"],
            "DISPLAY": desktop.display,
            "XDG_STATE_HOME": state,
        }
        with subprocess.Popen(command, env=environment) as program:
            try:
                window = desktop.focus("comedown")
                time.sleep(SETTLE_SECONDS)
                for suffix, keys, seconds in scenes:
                    desktop.press(keys, delay_ms=20)
                    time.sleep(seconds)
                    path = f"{stem}{suffix}.png"
                    desktop.photograph(window).save(path, optimize=True)
                    print(path)
            finally:
                program.terminate()
                program.wait(TIMEOUT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default=ROOT / os.environ.get("BUILD", "build") / "comedown")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/images", help="a folder")
    parser.add_argument("--all", action="store_true", help="add help, menu, end screen and viewer")
    args = parser.parse_args()
    for program in (args.game, "Xvfb", "xdotool", "xterm"):
        if not shutil.which(program):
            parser.error(f"{program} is missing. Run `make`, and install xvfb, xdotool and xterm.")
    args.out.mkdir(parents=True, exist_ok=True)

    # xterm has true colour, but does not say so.
    in_xterm = [*XTERM, *XTERM_LOOK, "-e", "env", "COLORTERM=truecolor"]
    launchers: dict[str, list[str]] = {"window": [], "terminal": in_xterm}
    with open_desktop(1920, 1080) as desktop, tempfile.TemporaryDirectory() as scratch:
        for backend, launcher in launchers.items():
            game = [*launcher, str(args.game), "--backend", backend]
            replay = f"{scratch}/{backend}.replay"
            play = [*game, "--seed", SEED, "--replay-file", replay]
            shoot(desktop, play, PLAY + DIALOGS if args.all else PLAY, args.out / backend)
            if args.all:
                shoot(desktop, [*game, replay], VIEWER, args.out / backend)


if __name__ == "__main__":
    main()
