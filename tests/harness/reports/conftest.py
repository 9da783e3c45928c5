"""Campaigns against the heckler, and a browser to read their reports in."""

import json
import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

import doubletake
from harness_support import campaign as run_campaign
from harness_support import duel

HECKLER = Path(__file__).with_name("heckler.py")
TARGET = """
name = "</title><b>heckler\\u001b[2J"
play = ["{{python}}", {game}, "{{seed}}", {fault}]
[keys]
north = ""
south = ""
northeast = ""
northwest = ""
southeast = ""
southwest = ""
ui = [["H"]]
[screen]
masks = [[0, 3, 20, 1]]
"""
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,900"
)


def campaign(factory, fault, **options):
    folder = factory.mktemp(fault)
    target = folder / "heckler.toml"
    target.write_text(TARGET.format(game=json.dumps(str(HECKLER)), fault=json.dumps(fault)))
    out = folder / "it's <out>"
    quick = dict(cases=2, steps=12, jobs=1, blame_seconds=0)
    doubletake.run(target=target, out=out, seed=1, **quick, **options)
    return out


@pytest.fixture(scope="session")
def drifting(tmp_path_factory):
    return campaign(tmp_path_factory, "drift", check="ui-keys", bot="classic")


@pytest.fixture(scope="session")
def crashing(tmp_path_factory):
    return campaign(tmp_path_factory, "crash", check="replay", bot="blind")


@pytest.fixture(scope="session")
def clean(tmp_path_factory, drifting):
    return campaign(tmp_path_factory, "none", check="ui-keys", bot="classic", known=drifting)


@pytest.fixture(scope="session")
def dueling(tmp_path_factory):
    folder = tmp_path_factory.mktemp("duel")
    target = duel(folder, "turn-unrecorded") / "doubletake.toml"
    run_campaign(folder / "out", target, "--cases 1 --steps 30 --check replay --jobs 1", expect=1)
    return folder / "out"


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chrome:
        yield chrome


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a copy of a page with nothing beside it. The browser must have no complaint."""

    def open_page(html, fragment=""):
        page = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        page.write_text(html if isinstance(html, str) else (html / "index.html").read_text())
        browser.get(page.as_uri() + fragment)
        return browser

    yield open_page
    assert browser.get_log("browser") == []
