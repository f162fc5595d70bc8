"""What a test can do with a page, in either browser."""

import base64
import time
from abc import ABC, abstractmethod
from pathlib import Path
from urllib.parse import urlsplit

DESKTOP = 1200
WIDTHS = (320, 390, DESKTOP)
HEIGHT = 800
SMALLEST_TEXT = 11
_LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text("utf-8")
_IS_SHOWN = "return [...document.querySelectorAll(arguments[0])].some(each => each.checkVisibility())"


def _source(address):
    return urlsplit(address).netloc if address.startswith("http:") else address.partition("#")[0]


class Browser(ABC):
    """`driver` is Selenium's, for whatever is not here."""

    def __init__(self, driver):
        self.driver, self.width, self._opened = driver, DESKTOP, set()

    def open(self, path, width=DESKTOP, dark=False):
        """A file, or the address of a server, whose page may then ask that server for anything."""
        address = path if str(path).startswith("http:") else Path(path).resolve().as_uri()
        self._opened.add(_source(address))
        self.resize(width)
        self.driver.get(address)
        self._set_dark(dark)
        return self

    def resize(self, width):
        """The width of the viewport itself, which a window's least size would not allow."""
        self._set_viewport(width, HEIGHT)
        self.width = width
        self.settle()
        assert self.run("return innerWidth") == width

    def settle(self):
        """Waits until the page has answered a change of size or a scroll."""
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(() => arguments[0]()))")

    def wait_for(self, selector, seconds=60):
        """Until something that matches it is on show."""
        deadline = time.monotonic() + seconds
        while not self.run(_IS_SHOWN, selector):
            assert time.monotonic() < deadline, f"{selector} never showed, in: {self.find('body').text}"
            time.sleep(0.05)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def click(self, selector):
        target = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'nearest', inline: 'center'})", target)
        target.click()

    def press(self, *keys):
        """Types wherever the focus is."""
        self.driver.switch_to.active_element.send_keys(*keys)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def screenshot(self, path, selector=None):
        """The whole page, or one element of it."""
        box = self.run(
            "const {x, y, width, height} = document.querySelector(arguments[0]).getBoundingClientRect();"
            "return {x: x + scrollX, y: y + scrollY, width, height}",
            selector or "html",
        )
        Path(path).write_bytes(base64.b64decode(self._capture(box)))

    def layout_faults(self):
        """Text that is drawn too small, and whatever makes the page scroll sideways, as the page stands now."""
        return self.run(_LAYOUT_FAULTS, SMALLEST_TEXT)

    def conduct_faults(self):
        """The errors and requests since this was last asked."""
        errors, requests = self._take_records()
        strangers = {url for url in requests if not url.startswith(("data:", "chrome:", "about:"))}
        strangers = {url for url in strangers if _source(url) not in self._opened}
        return [*(f"logged: {error}" for error in errors), *(f"asked for {url}" for url in sorted(strangers))]

    def assert_reads_well(self, widths=WIDTHS):
        """At each width no text is under 11 px and nothing overflows sideways; no error, and no request."""
        faults, first_width = [], self.width
        for width in widths:
            self.resize(width)
            faults += [f"at {width} px, {fault}" for fault in self.layout_faults()]
        self.resize(first_width)
        faults += self.conduct_faults()
        assert not faults, "\n".join(faults)

    @abstractmethod
    def _set_viewport(self, width, height): ...

    @abstractmethod
    def _set_dark(self, dark): ...

    @abstractmethod
    def _capture(self, box): ...

    @abstractmethod
    def _take_records(self): ...

    def close(self):
        self.driver.quit()
