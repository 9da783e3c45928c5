"""index.html in headless Chromium, and junit.xml beside it."""

import re
import shlex
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from doubletake.checks import CHECKS
from doubletake.model.frames import Frame
from doubletake.model.trial import Setting, Trial
from doubletake.reports import html, summary
from report_pages import HECKLE_AS_TEXT, copied, one, texts, with_bug


def test_the_verdict_comes_first_then_bugs_then_checks(visit, drifting):
    page = visit(drifting)
    assert texts(page, "h1, h2")[:3] == [
        "1 distinct bug: 0 of 2 cases passed.",
        "Bugs",
        "What was and was not checked",
    ]
    assert texts(page, "tr.checked code") == ["ui-keys"]
    assert texts(page, "tr.checked .badge") == ["1 bug"]
    assert len(texts(page, "tr.skipped")) == len(CHECKS) - 1


def test_both_runs_show_side_by_side_in_colour_with_the_differing_cell_marked(visit, drifting):
    page = visit(drifting)
    a, b = (one(page, f".screen[data-side={side}]") for side in "ab")
    assert a.rect["y"] == b.rect["y"] and a.rect["x"] + a.rect["width"] <= b.rect["x"]
    digits = texts(page, ".screen .differs")  # Not the process ids, which are masked.
    assert len(digits) == 2 and int(digits[1]) == (int(digits[0]) + 1) % 10
    cell = one(page, ".screen .differs")
    assert cell.value_of_css_property("color") == "rgba(255, 215, 0, 1)"
    assert cell.value_of_css_property("background-color") == "rgba(0, 0, 128, 1)"
    assert cell.value_of_css_property("outline-style") == "solid"


def test_the_slider_works_by_keyboard(visit, drifting):
    page = visit(drifting)
    slider = one(page, "input[type=range]")
    assert texts(page, ".caption") == ["The screens differ in 1 cell."]
    slider.send_keys(Keys.HOME)
    assert slider.get_attribute("aria-valuetext") == "the start (turn 0)"
    assert (texts(page, ".caption"), texts(page, ".screen .differs")) == (
        ["The screens agree."],
        [],
    )
    slider.send_keys(Keys.ARROW_RIGHT)
    assert len(texts(page, ".screen .differs")) == 2


def test_the_field_and_the_stray_draw_are_named(visit, drifting):
    page = visit(drifting)
    field, a, b = texts(page, ".diff td")
    assert field == f"field{HECKLE_AS_TEXT}"
    assert int(re.match(r"\d+", b)[0]) == int(re.match(r"\d+", a)[0]) + 1
    assert texts(page, ".trace .culprit td")[1] == "no such draw"
    assert texts(page, ".trace .culprit td")[2].endswith(f"roll{HECKLE_AS_TEXT} dice.py:13")


def test_the_command_names_the_failure_folder_where_the_campaign_wrote_it(browser, drifting):
    browser.get((drifting / "index.html").as_uri())
    (folder,) = (drifting / "failures").iterdir()
    assert shlex.split(copied(browser, ".rerun button"))[1:] == ["repro", str(folder)]


@pytest.mark.parametrize("name", ["drifting", "crashing", "clean"])
def test_what_a_game_says_stays_text(visit, request, name):
    out = request.getfixturevalue(name)
    page = visit(out)
    assert page.title.startswith(r"</title><b>heckler\x1b[2J: ")
    assert texts(page, "img, [src], link") == []
    assert HECKLE_AS_TEXT in one(page, "main").text
    assert not re.search("[\x07\x1b]", page.page_source)
    assert name == "clean" or texts(page, ".screen")[0].startswith("</script><img src=x")
    suite = ElementTree.parse(out / "junit.xml").find("testsuite")
    assert suite.get("name") == r"doubletake </title><b>heckler\x1b[2J"
    failures = [failure.text for failure in suite.iter("failure")]
    assert [HECKLE_AS_TEXT in text for text in failures] == [True] * (name != "clean")


def test_a_crash_shows_its_output_and_its_stack(visit, crashing):
    stack = [
        Frame("raise"),
        Frame("abort"),
        Frame("step", "game.c", 12),
        Frame("main", "game.c", 90),
    ]
    page = visit(html.render(with_bug(summary.read(crashing), stack=stack, site=stack[2])))
    assert texts(page, ".output pre") == [f"dying words {HECKLE_AS_TEXT}"]
    assert texts(page, ".stack td + td") == ["raise", "abort", "step game.c:12", "main game.c:90"]
    assert "abort, and 1 frame inside it\n2 step" in one(page, ".stack").text
    assert texts(page, ".stack .culprit td + td") == ["step game.c:12"]


def test_a_clean_run_shows_its_pace_endings_trail_marks_and_fixed_bugs(visit, clean, drifting):
    page = visit(clean)
    assert one(page, "h1").text == "No bugs: 2 of 2 cases passed."
    assert one(page, "#throughput .bars i").rect["height"] > 50
    assert texts(page, "#endings td") == ["tired", "2", "", "won", "0", "never"]
    assert one(page, "#trail rect").rect["width"] > 10
    assert texts(page, "#marks dd .never") == [f"unseen{HECKLE_AS_TEXT}", "won"]
    (folder,) = (drifting / "failures").iterdir()
    assert texts(page, "#index td")[:2] == [folder.name, "fixed"]


def test_an_unfinished_run_of_a_candidate_says_what_it_tested(visit, clean):
    found = summary.read(clean)
    release = {"ref": "v0.9", "commit": "b" * 40, "rules_changed": True}
    about = {"commit": "a" * 40, "dirty": True, "flags": {"CFLAGS": "-O3"}, "against": release}
    page = visit(
        html.render(replace(found, complete=False, finished=False, about={**found.about, **about}))
    )
    header, build = one(page, "header"), one(page, "#build").text
    assert header.get_attribute("class") == "unsure"
    for words in ("not complete", "--resume", "dirty tree", "Declared change of rules since v0.9"):
        assert words in header.text
    (digest,) = found.about["builds"]["main"]["sha256"].values()
    for words in ("a" * 40, "uncommitted changes", "b" * 40, "CFLAGS=-O3", digest):
        assert words in build


def test_a_run_with_no_case_yet_is_no_pass(visit, clean):
    nothing = dict(cases=0, steps=0, seconds=0.0, checks={}, trail={}, progress=[], marks={})
    page = visit(html.render(replace(summary.read(clean), **nothing)))
    assert one(page, "h1").text.startswith("No verdict (nothing was checked)")
    assert one(page, "header").get_attribute("class") == "unsure"


def test_a_game_that_was_never_played_gets_nothing_green(visit, clean):
    page = visit(html.render(replace(summary.read(clean), played={})))
    assert "passed" not in one(page, "h1").text and "'start' keys" in one(page, "header").text
    assert texts(page, "#checks .good") == []


def test_a_known_bug_is_folded_until_it_is_linked_to(visit, drifting):
    found = with_bug(summary.read(drifting), hits=1, tries=4)
    known = html.render(replace(found, rows=[replace(found.rows[0], known=True)]))
    page = visit(known)
    assert texts(page, ".byline .badge") == ["known", "flaky"]
    assert texts(page, ".bug[open], .screen span") == []
    page = visit(known, f"#bug-{found.rows[0].bug.id}")
    WebDriverWait(page, 20, 0.02).until(lambda _: texts(page, ".screen .differs"))
    assert "recurred in 1 of 4 reruns" in one(page, ".bug").text


def luminance(colour):
    channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_reads_in_light_and_dark(visit, drifting, scheme):
    page = visit(drifting)
    feature = {"name": "prefers-color-scheme", "value": scheme}
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})
    ground = luminance(one(page, ".card").value_of_css_property("background-color"))
    assert (ground > 0.5) == (scheme == "light")
    for selector in ("h1", "h3", ".quiet", ".bug a", ".run.a", ".run.b", ".badge.unsure"):
        ink = luminance(one(page, selector).value_of_css_property("color"))
        assert (max(ink, ground) + 0.05) / (min(ink, ground) + 0.05) >= 4.5, selector


FIRST_SCREEN = ".diff td:last-child", ".blame .place", ".keys kbd", ".rerun button"


@pytest.mark.parametrize("width, height", [(1280, 720), (390, 844)])
def test_a_bug_s_first_screen_has_its_answers_and_nothing_is_off_to_the_side(
    browser, visit, drifting, width, height
):
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    try:
        page = visit(drifting)
        top = one(page, ".bug").rect["y"]
        boxes = {name: one(page, name).rect for name in (*FIRST_SCREEN, "#checks .badge")}
        whole = page.execute_script("return document.documentElement.scrollWidth")
        cell = one(page, ".screen .differs").rect
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert max(whole, *(box["x"] + box["width"] for box in (*boxes.values(), cell))) <= width
    assert max(boxes[name]["y"] + boxes[name]["height"] for name in FIRST_SCREEN) <= top + height
    assert cell["width"] >= 9


def test_the_slider_keeps_its_elements_and_marks_can_be_turned_off(visit, drifting):
    page = visit(drifting)
    cell = one(page, ".screen .differs")
    one(page, "input[type=range]").send_keys(Keys.HOME, Keys.ARROW_RIGHT)
    assert one(page, ".screen .differs") == cell
    assert texts(page, ".stage") == ["the first difference"]
    one(page, ".marks").click()
    assert cell.value_of_css_property("outline-style") == "none"


def test_the_worst_bug_comes_first_and_a_link_unfolds_it_again(visit, drifting, crashing):
    found = summary.read(drifting)
    rows = [replace(found.rows[0], count=99), *summary.read(crashing).rows]
    page = visit(html.render(replace(found, rows=sorted(rows, key=lambda row: row.rank))))
    assert texts(page, ".bug[open] .kind") == ["crash", "desync"]
    assert texts(page, "#index + p")[0].startswith("Here the bugs' cases add up to 101 though 2")
    for _ in range(2):
        one(page, ".bug h3").click()
        assert texts(page, ".bug[open] .kind") == ["desync"]
        one(page, "#index a").click()
        assert texts(page, ".bug[open] .kind") == ["crash", "desync"]


def test_a_crash_in_a_first_run_is_no_check_s_find(visit, crashing):
    page = visit(html.render(replace(summary.read(crashing), checks={"replay": 1})))
    assert texts(page, ".played .badge, .checked .badge") == ["1 bug", "no bug"]
    assert "replay ran on 1 of 2 cases" in one(page, "#coverage").text


def test_a_bug_that_needs_drawing_counts_against_the_check_that_draws(visit, drifting):
    found = replace(summary.read(drifting), checks={"replay": 2, "timing": 1, "window": 1})
    drawn = Trial(1, False, (), {"window": Setting({"draw": True})}, replayed=True)
    page = visit(html.render(with_bug(found, trial=drawn, checks=["replay"])))
    assert texts(page, ".checked .badge") == ["1 bug", "no bug", "1 bug"]


def test_a_build_s_placeholders_are_filled_in(visit, clean):
    found = summary.read(clean)
    build = {"command": ["make", "-C", "{root}/../.."], "compilers": [], "sha256": {"{root}/g": ""}}
    page = visit(html.render(replace(found, about={**found.about, "builds": {"main": build}})))
    assert "make -C ../.." in one(page, "#build").text and "{root}" not in page.page_source
