"""The fingerprint holds still under relabelling, and moves under everything else."""

import hashlib
import json
import random
from pathlib import Path

import pytest

from doubletake.fingerprint.labels import detect, fingerprint, normalize
from doubletake.support.errors import UserError

HERE = Path(__file__).parent
REAL = HERE.parents[2] / "shared" / "godot"  # real projects' files, which are not ours to ship
SAVE = HERE / "save.json"
SAMPLES = [SAVE, HERE / "scene3.tscn", HERE / "save4.tres", *sorted(REAL.glob("samples/*"))]
each_sample = pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)


def tokens(data):
    """(start, end) of each string, word and sign: a second opinion that uses no `re`."""
    at = 0
    while at < len(data):
        end = at + 1
        if data[at:end] == b'"':
            while data[end : end + 1] != b'"':
                end += 2 if data[end : end + 1] == b"\\" else 1
            end += 1
        elif data[at:end].isalnum():
            while data[end : end + 1].isalnum() or data[end : end + 1] == b"_":
                end += 1
        if not data[at:end].isspace():
            yield at, end
        at = end


def labels_of(data):
    """(namespace, start, end) of each label, without its quotes."""
    found, seen, heading = [], [b"", b""], None
    for start, end in tokens(data):
        token = data[start:end]
        quote = token.startswith(b'"')
        if data.startswith(b"{") and token.startswith(b'"@'):
            found.append((b"", start + 2, end - 1))
        elif seen[-1] == b"[" and token in (b"sub_resource", b"ext_resource"):
            heading = token[:3]
        elif token == b"]":
            heading = None
        elif heading and seen[-2:] == [b"id", b"="]:
            found.append((heading, start + quote, end - quote))
        elif seen[-2:] in ([b"SubResource", b"("], [b"ExtResource", b"("]):
            found.append((seen[-2][:3].lower(), start + quote, end - quote))
        seen.append(token)
    return found


def relabel(data, rng):
    labels = labels_of(data)
    names = {}
    for namespace in sorted({label[0] for label in labels}):
        old = sorted({data[start:end] for space, start, end in labels if space == namespace})
        shapes = [b"%d"] if b"format=2" in data else [b"%d", b"Node_%dx", b"%d_a8"]
        numbers = rng.sample(range(1, len(old) + 3), len(old))  # few, so that names get swapped
        names |= {(namespace, name): rng.choice(shapes) % n for name, n in zip(old, numbers)}
    for namespace, start, end in reversed(labels):
        data = data[:start] + names[namespace, data[start:end]] + data[end:]
    return data


def meaningful_edits(data, rng):
    labels = labels_of(data)
    inside = {at for _, start, end in labels for at in range(start, end)}
    for at in rng.sample(sorted(set(range(len(data))) - inside), 150):
        yield data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
        yield data[:at] + data[at + 1 :]
        yield data[:at] + b" " + data[at:]
    for namespace, start, end in labels:
        others = {data[s:e] for space, s, e in labels if space == namespace} - {data[start:end]}
        if others:
            yield data[:start] + rng.choice(sorted(others)) + data[end:]
    lines = data.splitlines(keepends=True)
    for at in range(len(lines) - 1):
        yield b"".join(lines[:at] + lines[at + 1 :])
        yield b"".join(lines[: at + 1] + lines[at:])
    yield data.replace(b"\n", b"\r\n")
    yield b"\xef\xbb\xbf" + data
    yield data[:-1]


@each_sample
def test_relabellings_agree(path):
    data, rng = path.read_bytes(), random.Random(path.name)
    relabelled = {relabel(data, rng) for _ in range(20)}
    assert len(relabelled - {data}) > 1
    assert {fingerprint(copy) for copy in relabelled} == {fingerprint(path)}


@each_sample
def test_meaningful_edits_differ(path):
    data = path.read_bytes()
    original = fingerprint(data)
    for edited in meaningful_edits(data, random.Random(path.name)):
        assert fingerprint(edited) != original, edited.decode(errors="replace")


@each_sample
def test_a_file_holding_placeholders_collides_with_none(path):
    once = normalize(path.read_bytes())
    assert len({fingerprint(path), fingerprint(once), fingerprint(normalize(once))}) == 3


@pytest.mark.skipif(not REAL.exists(), reason="the real Godot files are absent")
@pytest.mark.parametrize("name", ["g3-renumbered", "g4-ext-tag", "g4-sub-tag"])
def test_real_commits_that_only_churned_tags_agree(name):
    a, b = (REAL / "same" / f"{name}.{side}.tscn" for side in "ab")
    assert a.read_bytes() != b.read_bytes()
    assert fingerprint(a) == fingerprint(str(b))


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("save.json", '"will": 2', '"will": 2.0'),
        ("save.json", '"will": 2', '"will": "2"'),
        ("save.json", '"label": "@4",\n      "x": 1', '"x": 1,\n      "label": "@4"'),
        ("save.json", '\\"@17', '\\"@18'),
        ("save4.tres", 'id = "Resource_ab3cd"', 'id = "Resource_other"'),
        ("save4.tres", "::Resource_ab3cd", "::Resource_other"),
        ("save4.tres", "uid://c2item", "uid://c2else"),
        ("save4.tres", 'script = ExtResource("2")', 'script = SubResource("2")'),
        ("save4.tres", 'script = ExtResource("2")', "script = ExtResource(2)"),
        ("scene3.tscn", "Never SubResource( 1 )", "Never SubResource( 7 )"),
        ("scene3.tscn", "[sub_resource id=2]", "[sub_resource id=7]"),
    ],
)
def test_near_misses_move_it(name, old, new):
    text = (HERE / name).read_text()
    assert fingerprint(text.replace(old, new).encode()) != fingerprint(text.encode())


@pytest.mark.parametrize(
    "tags, text, expected",
    [
        (
            "comedown",
            '{"@a": ["@b", "@a", "@b", "@b c"]}',
            '{"@a": ["@«1»", "@«2»", "@«1»", "@b c"]}',
        ),
        ("comedown", '["«1»", "@x"]', '["««1»", "@«1»"]'),
        (
            "godot",
            "[sub_resource id=7]ExtResource(7)",
            "[sub_resource id=«sub 1»]ExtResource(«ext 1»)",
        ),
        (
            "godot",
            '[ ext_resource uid="u"\n id = "a" x=1]',
            '[ ext_resource uid="u"\n id = "«ext 1»" x=1]',
        ),
        ("godot", 'SubResource\t(\n"5" ; five\n)', 'SubResource\t(\n"«sub 1»" ; five\n)'),
        ("godot", "; it's \"odd\nSubResource(5)", "; it's \"odd\nSubResource(«sub 1»)"),
        ("godot", "; SubResource(5)", None),
        ("godot", '[node id=4] MySubResource(5) Resource("a")', None),
        (
            "godot",
            '[node name=" unique_id=3" unique_id=7 instance=ExtResource(7)]\nx = 1 unique_id=7\n'
            "[node parent_id_path=PackedInt32Array(7, 9) unique_id=8]",
            '[node name=" unique_id=3" unique_id=«node 1» instance=ExtResource(«ext 1»)]\n'
            "x = 1 unique_id=7\n"
            "[node parent_id_path=PackedInt32Array(«node 1», «node 2») unique_id=«node 3»]",
        ),
        ("godot", '[sub_resource uid="a" unique_id=5]\nid=5', None),
        ("godot", 'cut = "SubResource(5)', None),
        (r"#\d+", "#9 #4 #9", "«1» «2» «1»"),
        (r"id=(\d+)|ref\((\d+)\)", "id=5 id=6 ref(6)", "id=«1» id=«2» ref(«2»)"),
        (r"(id|ref)=(?P<tag>\d+)", "id=5 ref=5", "id=«1» ref=«1»"),
        (r'"[^"]*"|#(\d+)', '"#1" #2', '"#1" #«1»'),
        (r"((a)\d)", "a1 a2", "«1» «2»"),
        (r"id=(\S+)", "id=«1» id=a", "id=««1» id=«1»"),
        (r"\d*", "a1", "a«1»"),
    ],
)
def test_normalised_text(tags, text, expected):
    assert normalize(text.encode(), tags).decode() == (expected or text)


def test_presets_are_picked_from_content():
    assert [detect(path.read_bytes()) for path in SAMPLES[:3]] == ["comedown", "godot", "godot"]
    assert detect(b"\xef\xbb\xbf; note\r\n\r\n[gd_scene format=3]") == "godot"
    assert detect(b"\xef\xbb\xbf" + json.dumps(json.loads(SAVE.read_text())).encode()) == "comedown"


@pytest.mark.parametrize("data", [b"", b"\xff\0", "«1»".encode(), b'{"version": 1, "by": "@ann"}'])
def test_other_files_are_hashed_as_they_are(data):
    assert fingerprint(data) == hashlib.sha256(data).hexdigest()


def test_a_bad_expression_is_a_user_error():
    with pytest.raises(UserError, match="comedown, godot"):
        fingerprint(b"", "(")
