"""Pages in real browsers. `tests/conftest.py` gives every test the fixtures `browser`, `chromium` and `firefox`.

    def test_my_page(browser, tmp_path):  # once in each browser
        browser.open(tmp_path / "page.html").assert_reads_well()
        browser.click("#more")
        assert browser.texts("h2") == ["More"]

A test that uses one also fails if a page logged an error or asked for anything but itself or its own server.
"""

from tests.browsers.browser import DESKTOP, WIDTHS, Browser
from tests.browsers.engines import Chromium, Firefox

__all__ = ["DESKTOP", "WIDTHS", "Browser", "Chromium", "Firefox"]
