"""What Godot writes of its own accord is neither a change to a save nor its version."""

import hashlib
import re

from doubletake.model.target import Saves
from harness_support import fuzz

SCENE = '[gd_scene format=3]\n\n[node name="Hero" type="Node" unique_id=%d]\nsave_version = %d\n'


def checked(folder, scene, listing):
    (folder / "save.tscn").write_text(scene)
    return fuzz("fingerprint", "--check", "-", input=listing, cwd=folder).returncode


def test_a_nodes_random_id_is_overlooked(tmp_path):
    (tmp_path / "save.tscn").write_text(SCENE % (1234, 1))
    listing = fuzz("fingerprint", "save.tscn", cwd=tmp_path).stdout
    assert checked(tmp_path, SCENE % (987, 1), listing) == 0
    assert checked(tmp_path, SCENE % (987, 2), listing) == 1


def test_a_list_that_counted_node_ids_still_holds(tmp_path):
    listing = hashlib.sha256((SCENE % (1234, 1)).encode()).hexdigest() + "  save.tscn\n"
    assert checked(tmp_path, SCENE % (1234, 1), listing) == 0
    assert checked(tmp_path, SCENE % (1234, 2), listing) == 1


def test_the_default_version_is_the_games_and_not_the_engines():
    def version(text):
        return re.findall(Saves().version, text)[:1]

    assert version(SCENE % (1, 1)) != version(SCENE % (1, 2)) == version(SCENE % (2, 2))
    assert not version("[gd_resource format=3]")
    assert version("[save format=1]") != version("[save format=2]")
    assert version('{"version": 1}') != version('{"version": 2}')
