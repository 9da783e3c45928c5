"""Compares the save of a fixed world with the committed one. Run as a script, accepts a change."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from doubletake.fingerprint.labels import fingerprint, normalize
from doubletake.fingerprint.visible_diff import visible_diff

HERE = Path(__file__).parent
FROZEN = HERE / "frozen"

REMEDY = """
If that was not meant, undo it. If it was, players' saves must still load:
  1. Raise SAVE_VERSION in game/store/ladder.h.
  2. In game/store/ladder.c, add the step that turns a save of the last version into this one.
  3. Run `make accept-save-format`, and commit what it writes in tests/game/store/.
docs/saves.md has an example."""


def fixed_world(samples):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([samples, "world", f"{folder}/save"], check=True)
        return Path(folder, "save").read_bytes()


def complaint(save, folder=HERE):
    """What to tell the developer, or None if the save has the committed fingerprint."""
    committed = (folder / "world.fingerprint").read_text().strip()
    now = fingerprint(save, "comedown")
    if now == committed:
        return None
    diff = visible_diff((folder / "world.normalized").read_bytes(), normalize(save, "comedown"))
    return "\n".join([f"The save format changed: {committed} became {now}.", *diff, REMEDY])


def accept(samples, folder=HERE):
    """Commits to the present format. A frozen file, once there, is never written again."""
    save = fixed_world(samples)
    (folder / "world.fingerprint").write_text(fingerprint(save, "comedown") + "\n")
    (folder / "world.normalized").write_bytes(normalize(save, "comedown"))
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([samples, "game", f"{scratch}/replay", f"{scratch}/save"], check=True)
        replay = Path(scratch, "replay").read_bytes()
    header = json.loads(replay.splitlines()[0])
    for name, data in {
        f"save-v{json.loads(save)['version']}.json": save,
        f"replay-v{header['version']}-rules{header['rules']}.replay": replay,
    }.items():
        if not (folder / "frozen" / name).exists():
            (folder / "frozen" / name).write_bytes(data)
            print(f"Froze {name}.")
    print(f"Accepted the save format {fingerprint(save, 'comedown')}.")


if __name__ == "__main__":
    accept(sys.argv[1])
