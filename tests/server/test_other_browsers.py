"""One walk through the page and the report in Firefox and WebKit, where their drivers are found.

Playwright drives only its own builds of these, so this needs selenium, and geckodriver or
WebKitWebDriver (with a display, as from xvfb-run).
"""

import os
import shutil

import pytest

import mentionary
from mentionary import Document

webdriver = pytest.importorskip("selenium.webdriver")


@pytest.fixture(params=["geckodriver", "WebKitWebDriver"])
def driver(request):
    path = shutil.which(request.param)
    if path is None:
        pytest.skip(f"Install {request.param}.")
    if request.param == "geckodriver":
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.binary_location = shutil.which("firefox") or shutil.which("firefox-esr")
        started = webdriver.Firefox(options, webdriver.FirefoxService(path))
    elif not os.environ.get("DISPLAY"):
        pytest.skip("WebKit needs a display.")
    else:
        started = webdriver.WebKitGTK(
            webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(path)
        )
    with started:
        started.implicitly_wait(90)
        yield started


def test_count_read_correct_and_undo(driver, start, tmp_path):
    def shown(name, text=""):
        """Wait for the element of this class or id that has this text."""
        kind = f"@id='{name}' or contains(concat(' ', @class, ' '), ' {name} ')"
        return driver.find_element("xpath", f"//*[{kind}][contains(., '{text}')]")

    def read_the_evidence():
        shown("total", "550 mentions in 500 documents")
        driver.find_element("css selector", ".counts input").send_keys("lipi", webdriver.Keys.ENTER)
        shown("position", "1 of 50")
        shown("previous").click()
        shown("pager", "476 to 500")
        box, pane = shown("current").rect, shown("documents").rect
        assert pane["y"] < box["y"] < pane["y"] + pane["height"]

    texts = [f"Note {n}: aspirin{' and Lipitor' * (n % 10 == 9)}." for n in range(500)]
    server = start(documents=list(map(Document, texts)))
    driver.set_window_size(1280, 800)
    driver.get(server.url)
    read_the_evidence()
    shown("edit").click()
    driver.find_element("css selector", "[open] #as-no-name").click()
    shown("total", "500 mentions")
    shown("take-back").click()
    shown("total", "550 mentions")

    shown("text").send_keys("Then delirium.")
    shown("primary", "Tag").click()
    shown("total", "1 mention in")
    driver.refresh()
    shown("passage", "Then delirium.")
    assert shown("text").get_property("value") == "Then delirium."

    mentionary.write_documents(server.review.pipeline().pipe(texts), tmp_path / "report.html")
    driver.get((tmp_path / "report.html").as_uri())
    read_the_evidence()
