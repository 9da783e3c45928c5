#!/usr/bin/env python3
"""Makes docs/images/report.png from the report that `make demo` leaves. Needs Chromium."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image  # type: ignore

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 1200
QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-sync")


def photograph(page: Path, picture: Path, height: int) -> None:
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        sys.exit("Chromium is not installed. Run: scripts/setup.sh test")
    with tempfile.TemporaryDirectory() as folder:
        shot = Path(folder, "shot.png")
        command = [chromium, "--headless", "--disable-gpu", "--hide-scrollbars", *QUIET]
        command += ["--no-sandbox"] * (os.geteuid() == 0)  # Its sandbox refuses root.
        command += [f"--user-data-dir={folder}", f"--window-size={WIDTH},{height}"]
        command += ["--blink-settings=preferredColorScheme=0", f"--screenshot={shot}"]
        done = subprocess.run([*command, page.resolve().as_uri()], capture_output=True, text=True)
        if not shot.exists():
            sys.exit(f"Chromium took no picture:\n{done.stderr}")
        Image.open(shot).convert("RGB").save(picture, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--page", type=Path, default=ROOT / "build/demo/campaign/index.html")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/images/report.png")
    parser.add_argument("--height", type=int, default=1400, help="pixels from the page's top")
    args = parser.parse_args()
    if not args.page.is_file():
        sys.exit(f"{args.page} is missing. Run: make demo")
    photograph(args.page, args.out, args.height)
    print(args.out)


if __name__ == "__main__":
    main()
