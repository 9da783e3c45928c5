"""What a Dask worker is sent, on a real scheduler and worker on loopback."""

import pytest

from harness_support import campaign, commit, git, toy
from support import ROOT

distributed = pytest.importorskip("distributed")


def test_a_worker_gets_submodules_and_linked_folders_but_nothing_untracked(tmp_path, monkeypatch):
    for name in ("engine", "art"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "needed").write_text(name)
    (tmp_path / "art/round").symlink_to(tmp_path / "art")
    (tmp_path / "engine/.gitignore").write_text("junk")
    commit(tmp_path / "engine", "An engine")
    game = tmp_path / "game"
    target = toy(game, more='build = ["cat", "{root}/engine/needed", "{root}/art/needed"]')
    (game / "art").symlink_to("../art")
    commit(game, "A game")
    git(game, "-c", "protocol.file.allow=always", "submodule", "add", "../engine")
    for name in ("engine/junk", "engine/draft", ".env", "credentials.json", "art/.env"):
        (game / name).write_text("private")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "fuzz"))
    with distributed.LocalCluster(
        n_workers=1, host="127.0.0.1", dashboard_address=None, local_directory=str(tmp_path)
    ) as cluster:
        flags = f"--cases 1 --steps 12 --check replay --scheduler {cluster.scheduler_address}"
        campaign(tmp_path / "out", target, flags, expect=0)
    (sent,) = (tmp_path / "cache/doubletake").glob("source-*")
    found = {str(path.relative_to(sent)) for path in sent.glob("*/*")}
    assert found == {"art/needed", "engine/needed", "engine/.gitignore"}
    assert not any(b"private" in path.read_bytes() for path in sent.rglob("*") if path.is_file())
