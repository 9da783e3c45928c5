"""`doubletake fingerprint`: its output, reading that back, and explaining a mismatch."""

import argparse
import hashlib
import io
from pathlib import Path

import pytest

from doubletake.cli import fingerprint as command
from doubletake.fingerprint.visible_diff import visible_diff
from doubletake.support.errors import UserError

SAVE = (Path(__file__).parents[1] / "fingerprint/save.json").read_bytes()


@pytest.fixture
def run(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    Path("save").write_bytes(SAVE)

    def run(*arguments):
        parser = argparse.ArgumentParser()
        command.configure(parser)
        status = command.main(parser.parse_args(arguments))
        return (status, *(stream.decode() for stream in capsysbinary.readouterr()))

    Path("list").write_text(run("save")[1])
    return run


def test_it_prints_the_hash_of_the_normalised_text(run, monkeypatch):
    digest = hashlib.sha256(run("--normalized", "save")[1].encode()).hexdigest()
    assert run("save") == (0, f"{digest}  save\n", "")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SAVE)))
    assert run("-")[1] == f"{digest}  -\n"


def test_notes_say_when_no_label_was_overlooked(run):
    assert "fits no preset" in run("list")[2]
    assert "nothing matches 'godto'" in run("--tags", "godto", "save")[2]


def test_check_passes_a_relabelling_and_fails_a_change_or_a_loss(run):
    Path("save").write_bytes(SAVE.replace(b'"@4"', b'"@four"'))
    assert run("--check", "list") == (0, "save: OK\n", "")
    Path("save").write_bytes(SAVE + b"\n")
    assert run("--check", "list")[:2] == (1, "save: FAILED\n")
    Path("save").unlink()
    assert run("--check", "list")[0] == 1


@pytest.mark.parametrize("name", ["a b", " a ", "back\\n", "new\nline", "é*", "#1"])
def test_any_name_reads_back(run, name):
    Path(name).write_bytes(SAVE)
    Path("list").write_text(run(name)[1])
    assert run("--check", "list")[0] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_from_windows_reads_back(run, encoding):
    entry = Path("list").read_text()[:64].upper() + " *save "
    Path("list").write_bytes(f"# saves\r\n\r\n{entry}\r\n".encode(encoding))
    assert run("--check", "list")[:2] == (0, "save: OK\n")


def test_files_narrow_the_list(run):
    Path("list").write_text(Path("list").read_text() + "0" * 64 + "  gone\n")
    assert run("--check", "list", "./save")[:2] == (0, "save: OK\n")


@pytest.mark.parametrize(
    "kept, options",
    [("save.normalized", []), ("was", ["--old", "was"]), ("old/save.txt", ["--old", "old"])],
)
def test_a_mismatch_shows_the_lines(run, kept, options):
    Path("old").mkdir()
    Path(kept).write_text(run("--normalized", "save")[1])
    Path("save").write_bytes(SAVE.replace(b'"will": 2', b'"will": 2.0'))
    status, out, _ = run("--check", "list", *options)
    assert status == 1
    assert '\n-····"will": 2,\n+····"will": 2.0,\n' in out


def test_a_stale_old_text_is_not_shown(run):
    Path("save.normalized").write_text("something else\n")
    Path("save").write_bytes(SAVE + b"\n")
    _, out, err = run("--check", "list")
    assert out == "save: FAILED\n" and "--old" in err


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "no file"),
        (["gone"], "cannot read gone"),
        (["."], "Is a directory"),
        (["--check", "gone"], "cannot read the list"),
        (["--check", "save"], "save:1: expected"),
        (["--check", "/dev/null"], "nothing was checked"),
        (["--check", "list", "other"], "not in the list"),
        (["--check", "list", "--old", "gone"], "no such file"),
        (["--old", "save", "save"], "Add --check"),
        (["--tags", "[", "save"], "not a regular expression"),
    ],
)
def test_bad_usage_is_explained(run, arguments, message):
    with pytest.raises(UserError, match=message):
        run(*arguments)


@pytest.mark.parametrize(
    "new, shown",
    [
        (b"a b\r\n", "+a b<CR>"),
        (b"a b", "+a b<no final newline>"),
        (b"a b \n", "+a b·"),
        (b"\ta b\n", "+<TAB>a b"),
        (b"\xef\xbb\xbfa b\n", "+<BOM>a b"),
        (b"a\xc2\xa0b\n", "+a<U+00A0>b"),
        (b"a\x1b[2J\xff\n", "+a<U+001B>[2J<0xFF>"),
    ],
)
def test_invisible_changes_are_spelled_out(new, shown):
    assert visible_diff(b"a b\n", new)[1:] == ["-a b", shown]


def test_a_small_change_in_a_large_text_gives_a_small_diff():
    lines = [b"%d\n" % number for number in range(9000)]
    old, new = b"".join(lines), b"".join(lines[:5000] + [b"new\n"] + lines[5000:])
    assert visible_diff(old, new)[1:] == [" 4998", " 4999", "+new", " 5000", " 5001"]
    assert visible_diff(old, new + b"end\n")[-1] == "... and more changes further on"
    assert visible_diff(old, old) == []
    _, removed, added = visible_diff(b"x" * 9000 + b"1\n", b"x" * 9000 + b"2\n")
    assert removed.endswith("x1") and added.endswith("x2") and len(added) < 200
