"""The notes in a player's replay, which `triage` reads."""

import pytest

from doubletake import UserError
from doubletake.store import notes

HEADER = '{"seed":"18446744073709551615"}\n'


def read(folder, text):
    (folder / "a.replay").write_text(text)
    return notes.read(folder / "a.replay")


def test_other_lines_and_a_torn_last_one_are_passed_over(tmp_path):
    note = '{"note":{"key":"Shift+Left","delay_ms":16.7,"screen":[80,24]}}\n'
    noted = read(tmp_path, HEADER + '["east"]\n' + note + '{"step":1}\n{"no')
    assert noted == notes.Notes(
        2**64 - 1, False, [notes.Note("Shift+Left", 16, (80, 24), 0)], None
    )


@pytest.mark.parametrize(
    "text, words",
    [
        ("", "a.replay: empty"),
        ("{}\n", ":1: 'seed' must be a whole number from 0 to 2^64-1, and is missing."),
        ('{"seed":"-1"}\n', 'and is "-1"'),
        ('{"seed":1.8e19}\n', "and is 1.8e+19"),
        (HEADER + '{"note":{"delay_ms":0}}\n', ":2: the note names no 'key'"),
        (HEADER + '{"note":{"key":"Upp"}}\n', "Did you mean 'Up'?"),
        (HEADER + '{"note":{"key":"Up","delay_ms":1e999}}\n', "'delay_ms' must be"),
        (HEADER + '{"note":{"key":"Up","screen":[80]}}\n', "[width, height]"),
        (HEADER + "```\n", ":2: not a line of JSON"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, words):
    with pytest.raises(UserError) as raised:
        read(tmp_path, text)
    assert words in str(raised.value)
