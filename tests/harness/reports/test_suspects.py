"""What `show`, summary.json, junit.xml and the page say of a bug's suspects and keys."""

from dataclasses import replace
from types import SimpleNamespace
from typing import get_args
from xml.etree import ElementTree

import pytest

from doubletake.model import script
from doubletake.model.bug import Explanation, Spread
from doubletake.model.frames import Frame
from doubletake.model.suspect import Suspect, Why
from doubletake.model.trial import Setting, Trial
from doubletake.reports import html, junit, summary, terminal, words
from doubletake.store import failure_folder
from report_pages import HECKLE, HECKLE_AS_TEXT, copied, one, texts, with_bug

SOURCE = ["    before();", f"    peek(); // {HECKLE}", "    after();"]
MISTAKE = Suspect("ui.c", 27, "look", "calls", "Only run b enters it.", SOURCE, 26)
SYMPTOM = Suspect("dice.c", 5, "roll", "draws")
EARLIER = Trial(1, False, (), b={"leftovers": Setting({"before": {"seed": "7", "keys": "Up E"}})})


@pytest.fixture(scope="module")
def found(drifting):
    return summary.read(drifting)


@pytest.fixture
def show(capsys):
    def lines(found):
        terminal.print_bug(found.rows[0].bug, "kept")
        return capsys.readouterr().out

    return lines


def test_every_report_gives_the_first_suspect_its_source_and_the_others_a_line(found, show, visit):
    found = with_bug(found, suspects=[MISTAKE, SYMPTOM], advice="Build with -g.")
    meaning = "Code that only one run executes reaches into the rules here. Only run b enters it."
    failure = ElementTree.fromstring(junit.render(found)).find(".//failure")
    for text in (show(found), failure.text):
        assert meaning in text and f"> 27 | peek(); // {HECKLE_AS_TEXT}\n" in text
        assert "roll at dice.c:5. Only a symptom" in text and "Build with -g." not in text
    assert "\nSource   look at ui.c:27\n" in show(found)
    assert ", traced to look at ui.c:27" in failure.get("message")
    page = visit(html.render(found))
    assert texts(page, ".bug h3")[0].endswith(" differs, traced to look")
    assert texts(page, ".blame p") == ["look at ui.c:27", meaning]
    assert texts(page, ".blame .named") == [f"peek(); // {HECKLE_AS_TEXT}"]
    assert texts(page, ".others .symptom .place") == ["roll at dice.c:5"]
    (row,) = found.to_json()["failures"]
    assert row["source"] == "ui.c:27 look" and row["suspects"][1]["why"] == "draws"
    assert row["suspects"][0] == dict(
        file="ui.c", line=27, function="look", why="calls", evidence="Only run b enters it."
    )


@pytest.mark.parametrize("why", get_args(Why))
def test_a_symptom_is_called_one_and_comes_with_advice(found, show, why):
    found = with_bug(found, suspects=[replace(MISTAKE, why=why)], advice="Build with -g.")
    said, headline = show(found), words.headline(found.rows[0].bug)
    signs = {"symptom" in said, "symptom" in headline, "Advice   Build with -g." in said}
    signs.add("look" not in words.title(found.rows[0].bug))
    assert signs == {why in ("writes", "branches", "draws")}


@pytest.mark.parametrize(
    "changes, remedy",
    [
        (dict(kind="desync"), "a new campaign"),
        (dict(kind="visual"), "under [state]"),
        (dict(kind="crash"), "abort()"),
        (dict(kind="hang", stack=[Frame("game+0x48")], advice="Build with -g."), "-dbgsym"),
    ],
)
def test_with_no_suspect_the_report_says_what_would_earn_one(found, changes, remedy):
    bare = with_bug(found, **{"suspects": [], "site": None, "advice": "", **changes})
    assert remedy in bare.to_json()["failures"][0]["advice"]


def test_no_one_is_told_to_hide_a_field_while_there_is_a_line_to_mend(found, show):
    found = with_bug(found, spread=Spread(False, 300, ["dirty"], screens=True))
    assert "leave it out" in show(with_bug(found, suspects=[SYMPTOM]))
    assert "leave it out" not in show(with_bug(found, suspects=[MISTAKE]))


def test_a_failed_assertion_s_words_show_beside_its_stack(found, show):
    crash = dict(kind="crash", stack=[Frame("tug", "game.c", 7)], details="Assertion failed.")
    assert "\nOutput   Assertion failed.\n" in show(with_bug(found, **crash))


def test_keys_that_are_held_come_with_a_legend(found, show):
    assert "holds K down" in show(with_bug(found, trial=Trial(1, False, script.parse("+S *1"))))
    assert "holds K down" not in show(found)


def test_a_recorder_s_fault_names_the_key_and_never_heals(found, show):
    trial = Trial(1, False, script.parse("Up E Left"), replayed=True)
    said = show(with_bug(found, trial=trial, unrecorded=2, lasts=False))
    assert (
        "step 2 (E) is the first whose effect the recording lacks" in said and "heals" not in said
    )


def test_a_stripped_game_s_own_frames_and_words_are_not_crowded_out(found, show):
    stack = [*(Frame(f"__libc_{n}") for n in range(14)), Frame("game+0x48"), Frame("game+0x32")]
    details = "overflow\n" + "  \n" * 20 + "terminated"
    said = show(with_bug(found, kind="crash", stack=stack, site=None, suspects=[], details=details))
    expected = "Stack __libc_13, and 13 frames inside it game+0x48 game+0x32 Output overflow termin"
    assert expected in " ".join(said.split()) and "__libc_12" not in said


def test_an_earlier_game_s_keys_are_listed(found, show, visit, tmp_path):
    found = with_bug(found, trial=EARLIER, keys=2)
    assert "Keys     run b's keys in an earlier game: Up E\n" in show(found)
    assert texts(visit(html.render(found)), ".keys kbd") == ["Up", "E"]
    game = SimpleNamespace(target=SimpleNamespace(text="", own_saves=()), provenance={})
    failure_folder.write(tmp_path / "kept", Explanation(found.rows[0].bug), game)
    assert (tmp_path / "kept/keys.txt").read_text().endswith("in an earlier game\nUp E\n")


def test_many_keys_are_numbered_and_copied_whole(found, show, visit):
    keys = " ".join(["Left", "Right"] * 100 + ["Up"])
    found = with_bug(found, trial=Trial(1, False, script.parse(keys)), keys=201)
    page = visit(html.render(found))
    assert one(page, ".keys > ol li:last-child").get_attribute("data-number") == "201"
    assert copied(page, ".keys button") == keys
    assert "more in keys.txt) " in show(found) and "Right Up\n" in show(found)
