"""What a test can do with a page, in either browser."""

import base64
from abc import ABC, abstractmethod
from pathlib import Path

DESKTOP = 1200
WIDTHS = (320, 390, DESKTOP)
HEIGHT = 800
SMALLEST_TEXT = 11
_LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text("utf-8")


class Browser(ABC):
    """`driver` is Selenium's, for whatever is not here."""

    def __init__(self, driver):
        self.driver, self.width, self._opened = driver, DESKTOP, set()

    def open(self, path, width=DESKTOP, dark=False):
        address = Path(path).resolve().as_uri()
        self._opened.add(address)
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
        strangers = {url for url in strangers if url.partition("#")[0] not in self._opened}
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
