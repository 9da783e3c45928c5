"""A game may do as it likes while its player is away, if it then plays on soundly."""

import pytest
from harness.diagnosis.test_blame import bug_of, first
from harness_support import fuzz
from verdicts.small_games import PADDOCK_STATE, built, verdict

CHECK = "interruptions"
WAYS = {  # Whether the target file has a replay command, and its state.
    "recording": (True, PADDOCK_STATE),
    "pictures": (True, ""),
    "clock": (False, PADDOCK_STATE),
    "twice": (False, ""),
}


def orchid(folder, quirks, way):
    program, (replays, state) = built("orchid", folder.parent), WAYS[way]
    lines = ['name = "orchid"', 'host = "sdl"']
    lines.append(f'play = ["{program}", "{quirks}", "record", "{{replay}}"]')
    if replays:
        lines.append(f'replay = ["{program}", "{quirks}", "play", "{{replay}}"]')
    lines += ["[keys]", 'hold = ["Left", "Right"]', state]
    (folder / "game.toml").write_text("\n".join(lines))
    return folder / "game.toml"


@pytest.mark.sampled(11)
@pytest.mark.parametrize(
    "quirks, way",
    [
        (quirks, way)
        for quirks in ("runs-on", "pauses", "opens-menu")
        for way in ("pictures", "recording", "clock", "twice")
        if (quirks, way) != ("opens-menu", "clock")
    ],
)
def test_a_sound_game_passes(tmp_path, quirks, way):
    assert verdict(orchid(tmp_path, quirks, way), CHECK, 0)["checks"] == {CHECK: 2}


@pytest.mark.long
def test_a_game_that_stays_in_its_menu_is_not_held_against_a_plain_run(tmp_path):
    assert "stayed paused" in verdict(orchid(tmp_path, "opens-menu", "clock"), CHECK, 2)["output"]


@pytest.mark.long
def test_the_recorder_that_runs_on_is_named(tmp_path):
    target = orchid(tmp_path, "pauses demo-moves-on", "recording")
    bug = bug_of(
        tmp_path, target, f"--cases 1 --steps 40 --jobs 1 --shrink-seconds 0 --check {CHECK}"
    )
    assert first(bug)[:2] == ("records", "play_frame") and bug.unrecorded is None


@pytest.mark.sampled(5)
@pytest.mark.parametrize(
    "quirks, way, kind, needs",
    [
        ("pauses demo-moves-on", "pictures", "desync", "has no focus"),
        ("pauses demo-moves-on", "recording", "desync", "has no focus"),
        ("resize-draws", "recording", "desync", "has another size"),
        ("resize-draws", "clock", "desync", "has another size"),
        ("minimising-aborts", "twice", "crash", "is minimised"),
    ],
)
def test_a_mistake_is_found_with_the_interruption_that_it_needs(tmp_path, quirks, way, kind, needs):
    (bug,) = verdict(orchid(tmp_path, quirks, way), CHECK, 1, cases=1)["failures"]
    assert (bug["check"], bug["kind"]) == (CHECK, kind)
    shown = fuzz("show", tmp_path / "out" / "failures" / bug["id"]).output
    assert " ".join(shown.split()).count("the window ") == 1 and needs in " ".join(shown.split())
