"""`doubletake init`, and target files as people write and save them."""

import re
import subprocess
import sys
from dataclasses import is_dataclass, replace

import pytest

from doubletake import UserError
from doubletake.model.target import MAIN, Target
from doubletake.support import typed
from doubletake.targets import target_file
from support import ROOT

MANUAL = (ROOT / "docs/targets.md").read_text()
PLAY = 'play = ["{root}/game"]\n'


def init(folder, *arguments):
    command = [sys.executable, ROOT / "scripts/fuzz.py", "init", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def load(folder, data):
    path = folder / "game.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return target_file.load(path)


def test_init_writes_a_valid_file_named_after_its_folder(tmp_path):
    folder = tmp_path / 'my "cave" {game}'
    folder.mkdir()
    assert init(folder).returncode == 0
    target = target_file.load(folder / "doubletake.toml")
    assert (target.name, target.builds[MAIN].play[0]) == ("my-cave-game", "{root}/my-cave-game")
    assert target.keys == load(tmp_path, PLAY).keys, "what it spells out are the defaults"


def test_every_line_that_init_comments_out_is_valid(tmp_path):
    assert init(tmp_path, "--name", "cave", "cave.toml").returncode == 0
    text = (tmp_path / "cave.toml").read_text()
    target = load(tmp_path, re.sub(r"^# (\w+ = |\[builds)", r"\1", text, flags=re.M))
    assert target.builds["ship"].replay[0] == "{root}/ship/cave"
    assert (target.screen.prompts, target.keys.start) == (("--More--",), ("Enter",))


def test_init_never_overwrites(tmp_path):
    (tmp_path / "doubletake.toml").write_text("mine")
    done = init(tmp_path)
    assert done.returncode == 2 and "exists" in done.stderr
    assert (tmp_path / "doubletake.toml").read_text() == "mine"


def test_the_manual_explains_every_key_and_its_examples_are_valid(tmp_path):
    tables = {"Commands": {*target_file._TOP} - {"builds"}}
    for name, field in typed.fields_of(Target).items():
        if is_dataclass(field.type):
            tables[f"`[{name}]`"] = typed.fields_of(field.type)
            tables["Commands"].remove(name)
    for heading, keys in tables.items():
        section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        first_cells = " ".join(re.findall(r"^\|([^|]*)", section, re.M))
        assert set(re.findall(r"`(\w+)`", first_cells)) == set(keys)
    examples = "".join(re.findall(r"```toml\n(.*?)```", MANUAL, re.S))
    assert list(load(tmp_path, examples).builds) == [MAIN, "arm64"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n"])
def test_it_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    text = (ROOT / "examples/skiff/doubletake.toml").read_text()
    saved = load(tmp_path, text.replace("\n", line_end).encode(encoding))
    assert replace(saved, text=text) == load(tmp_path, text)
    assert saved.glyphs.blocked == "▲"


@pytest.mark.parametrize(
    "text, words",
    [
        ("", "'play' is missing"),
        ('paly = ["game"]', "unknown key 'paly'. Did you mean 'play'?"),
        ('play = "./game --remote"', "'play': expected a list such as"),
        ('play = ["{sead}"]', "{sead} is no placeholder here. Did you mean 'seed'?"),
        (PLAY + "[glyph]", "unknown key 'glyph'. Did you mean 'glyphs'?"),
        (PLAY + 'quit = ["Q"]', "It belongs under [keys]."),
        (PLAY + "[keys]\ncompare_screens = true", "It belongs at the top of the file"),
        (PLAY + '[keys]\nnorth = "k"', "'keys.north': 'k' is not a key. Did you mean 'K'?"),
        (PLAY + '[keys]\nextra = [">"]', "Did you mean 'Shift+Period'?"),
        (PLAY + '[keys]\nextra = ["1"]', "Did you mean 'D1'?"),
        (PLAY + '[keys]\nquit = ["Escape"]', "Did you mean 'Esc'?"),
        (PLAY + '[keys]\nui = ["QuestionMark", "Esc"]', "'keys.ui': expected a list"),
        (PLAY + "[screen]\nmap = [0, 0, 80]", "'screen.map': expected [x, y, width, height]"),
        (PLAY + "[limits]\nreply_seconds = 0", "expected a number above 0"),
        (PLAY + "[builds.ship]", "'builds.ship' has nothing to run"),
        (PLAY + '[builds.main]\nplay = ["game"]', "reports call the top-level build that"),
        (PLAY + "desync_exit = [0]", "'desync_exit': expected an exit status from 1 to 255"),
        (PLAY + "[network]", "If it is newer than doubletake"),
        (PLAY + "name = “cave”", "line 2"),
        (PLAY + 'name =\xa0"cave"', "U+00A0 no-break space"),
        (PLAY.encode() + b'name = "caf\xe9"', ":2: not UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(tmp_path, text, words):
    with pytest.raises(UserError) as raised:
        load(tmp_path, text)
    assert words in str(raised.value)
