"""Field-by-field differences."""

from doubletake.model.difference import differences


def test_one_missing_piece_is_one_difference():
    pieces = [{"id": n, "x": n} for n in range(6)]
    changed = [{"id": 4, "x": 13} if p["id"] == 4 else p for p in pieces[1:]]
    found = list(differences({"creatures": pieces}, {"creatures": changed}))
    assert [(d.path, d.b) for d in found] == [
        ("creatures[0]", "(absent)"),
        ("creatures[4].x", "13"),
    ]


def test_a_diff_tells_a_number_from_its_text_and_notices_order():
    assert [(d.a, d.b) for d in differences({"x": 1}, {"x": "1"})] == [("1", '"1"')]
    pieces = [{"id": 1}, {"id": 2}]
    assert [d.path for d in differences(pieces, pieces[::-1], "doses")] == ["doses.(order)"]
