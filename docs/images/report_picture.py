"""Makes docs/images/report.png from the report that `make demo` leaves.

Run it with scripts/python, after `scripts/setup.sh test` has installed Chromium and Selenium.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

ROOT = Path(__file__).resolve().parents[2]
WIDTH = 1200
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --blink-settings=preferredColorScheme=0"
)
FIRST_BUG_END = "return document.querySelector('.bug .screens').getBoundingClientRect().bottom + 13"
FROM_THE_ROOT = """
for (const folder of document.querySelectorAll('.folder'))
  folder.textContent = folder.textContent.replace(arguments[0], '');
"""


def photograph(page: Path, picture: Path) -> None:
    """From the verdict to the first bug's screens, in the dark theme."""
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        sys.exit("Chromium or its driver is not installed. Run: scripts/setup.sh test")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.arguments.extend(FLAGS.split())
    if os.geteuid() == 0:  # Chromium's sandbox refuses root.
        options.arguments.append("--no-sandbox")
    with webdriver.Chrome(service=Service(driver), options=options) as browser:

        def resize(height: int) -> None:
            metrics = {"width": WIDTH, "height": height, "deviceScaleFactor": 1, "mobile": False}
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

        browser.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
        resize(WIDTH)
        browser.get(page.resolve().as_uri())
        browser.execute_script(FROM_THE_ROOT, f"{ROOT}/")
        resize(int(browser.execute_script(FIRST_BUG_END)))
        picture.write_bytes(browser.get_screenshot_as_png())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--page", type=Path, default=ROOT / "build/demo/campaign/index.html", help="the report")
    add("--out", type=Path, default=ROOT / "docs/images/report.png", help="the picture")
    args = parser.parse_args()
    if not args.page.is_file():
        sys.exit(f"{args.page} is missing. Run: make demo")
    photograph(args.page, args.out)
    print(args.out)


if __name__ == "__main__":
    main()
