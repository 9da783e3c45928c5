"""What the host tells the search after each move."""

import pytest

ENDED, CHANGED = 1, 4
# Each key is one level down. The screen is drawn anew, with the cursor at its top left.
STAIRS = r"""
stty raw -echo
for depth in 1 2 3; do printf '\033[H\033[J\n\nDepth:%s\033[H' $depth; read -rn1; done
printf '\033[H\033[J\n\nYou die\033[H'; read -rn1
"""


@pytest.fixture
def client(host):
    return host("bash", "-c", STAIRS, options=["--allow", "programs"]).client


def rows_of(client, script):
    return client.ask("play", keys=[script])["features"]


def numbers_in(row):
    return dict(zip(row[4::2], row[5::2]))


def test_a_number_is_named_once_and_then_reported_only_when_it_changes(client):
    first, same, deeper = rows_of(client, "! ! A !")
    (name,) = [name for name in numbers_in(first) if name.startswith("Depth@")]
    assert numbers_in(first)[name] == 1
    assert not numbers_in(same) and not same[0] & CHANGED
    assert numbers_in(deeper) == {[*numbers_in(first)].index(name): 2} and deeper[0] & CHANGED


def test_a_muted_number_is_left_out(client):
    (first,) = rows_of(client, "!")
    assert client.ask("features", mute=[*range(len(numbers_in(first)))]) == {}
    assert [numbers_in(row) for row in rows_of(client, "A !")] == [{}]
    assert "indexes" in client.ask("features", mute=[99])["error"]


def test_a_text_that_means_the_end_stops_the_script(client):
    client.ask("features", ends=["You die"])
    rows = rows_of(client, "! A ! A ! A ! A ! A !")
    assert [row[0] & ENDED for row in rows] == [0, 0, 0, ENDED]
