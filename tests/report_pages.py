"""Reading a page in the browser, and changing the campaign behind it."""

from dataclasses import replace

from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

HECKLE = "</script><img src=x onerror=alert(1)>]]>\x1b[31m\x07&amp;"
HECKLE_AS_TEXT = r"</script><img src=x onerror=alert(1)>]]>\x1b[31m\x07&amp;"


def one(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
    return [" ".join(text.split()) for text in page.execute_script(script, selector)]


def copied(page, selector):
    """What that button puts on the clipboard."""
    button = one(page, selector)
    button.send_keys(Keys.ENTER)
    WebDriverWait(page, 20, 0.02).until(lambda _: button.text == "Copied")
    page.execute_script("document.body.append(document.createElement('textarea'))")
    one(page, "textarea").send_keys(Keys.CONTROL, "v")
    return one(page, "textarea").get_property("value")


def with_bug(found, **changes):
    (row,) = found.rows
    return replace(found, rows=[replace(row, bug=replace(row.bug, **changes))])
