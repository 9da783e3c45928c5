"""What people see of a failure in real time: the page's frames, and `repro --watch`."""

import os
import subprocess

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from harness_support import FUZZ, summary_of

WIDTHS = "return [...document.querySelectorAll('.screen img')].map((i) => i.naturalWidth)"


@pytest.mark.long
def test_the_slider_shows_both_runs_their_contrast_and_the_input(dueling, visit):
    (row,) = summary_of(dueling)["failures"]
    assert row["fields"][0].endswith(".facing") and row["keys"] == 1
    page = visit(dueling)
    slider, output = (
        page.find_element(By.CSS_SELECTOR, f".slider {t}") for t in ("input", "output")
    )
    assert page.execute_script(WIDTHS) == [320, 320, 320]
    assert "The frames differ in 64 pixels." in output.text and "facing: " in output.text
    assert page.find_element(By.CSS_SELECTOR, ".inputs dt").text in ("S", "Down")
    slider.send_keys(Keys.HOME)
    assert "tick 0" in output.text and "The frames agree." in output.text


@pytest.mark.long
def test_watch_plays_the_failure_in_a_window_if_there_is_a_display(dueling):
    command = [*FUZZ, "repro", "--watch", "--side", "b", dueling]
    alone = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    options = dict(env=alone, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    done = subprocess.run(["xvfb-run", "-a", *command], **options)
    assert done.returncode == 1 and "Played run b to tick" in done.stdout, done.stderr
