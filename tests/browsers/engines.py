"""Starting a headless Chromium or Firefox that stays off the network. A test is skipped if its browser is missing."""

import itertools
import json
import os
import shutil

import pytest

from tests.browsers.browser import Browser

_CHROMIUM_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--disable-dev-shm-usage"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server", "--hide-scrollbars"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # no DNS over HTTPS either
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,  # spare processes cost seconds
    "layout.css.prefers-color-scheme.content-override": 1,  # light, whatever the desktop is
}
# Firefox tells its driver nothing of a request that the page's own policy blocked.
_LOG_BLOCKED = "() => addEventListener('securitypolicyviolation', (e) => console.error('blocked ' + e.blockedURI))"
# Nor can its driver prefer a scheme, so the page's rules for the dark are switched on.
_DARKEN = """
for (const rule of [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]))
  if (rule.media?.mediaText === "(prefers-color-scheme: dark)") rule.media.mediaText = "all";
document.documentElement.style.colorScheme = "dark";
"""


def _webdriver():
    return pytest.importorskip("selenium.webdriver", reason="browser tests need selenium")


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"this test needs {names[0]} on PATH")


class Chromium(Browser):
    def __init__(self):
        webdriver = _webdriver()
        options = webdriver.ChromeOptions()
        options.binary_location = _program("chromium", "chromium-browser", "google-chrome")
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses to start as root
        for flag in _CHROMIUM_FLAGS + ("--no-sandbox",) * is_root:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        super().__init__(webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver"))))

    def _set_viewport(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def _set_dark(self, dark):
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})

    def _capture(self, box):
        wanted = {"clip": box | {"scale": 1}, "captureBeyondViewport": True}
        return self.driver.execute_cdp_cmd("Page.captureScreenshot", wanted)["data"]

    def _take_records(self):
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        requests = [
            each["params"]["request"]["url"] for each in events if each["method"] == "Network.requestWillBeSent"
        ]
        return [entry["message"] for entry in self.driver.get_log("browser")], requests


class Firefox(Browser):
    """Classic WebDriver has no viewport, log or requests here, so those go through WebDriver BiDi."""

    def __init__(self):
        webdriver = _webdriver()
        options = webdriver.FirefoxOptions()
        options.binary_location = _program("firefox", "firefox-esr")
        options.add_argument("-headless")
        options.set_capability("webSocketUrl", True)
        for name, value in _FIREFOX_PREFERENCES.items():
            options.set_preference(name, value)
        super().__init__(webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver"))))
        # Selenium's own BiDi client hands events to threads, so a test could end before it heard of an error.
        connect = pytest.importorskip("websocket").create_connection
        self._socket = connect(self.driver.capabilities["webSocketUrl"], timeout=120, suppress_origin=True)
        self._numbers, self._events, self._context = itertools.count(), [], self.driver.current_window_handle
        self._ask("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"], contexts=[self._context])
        self._ask("script.addPreloadScript", functionDeclaration=_LOG_BLOCKED)

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._numbers), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv()))["type"] == "event":
            self._events.append(message["params"])
        assert message["type"] == "success", message
        return message["result"]

    def _set_viewport(self, width, height):
        self._ask("browsingContext.setViewport", context=self._context, viewport={"width": width, "height": height})

    def _set_dark(self, dark):
        if dark:
            self.run(_DARKEN)

    def _capture(self, box):
        clip = box | {"type": "box"}
        return self._ask("browsingContext.captureScreenshot", context=self._context, origin="document", clip=clip)[
            "data"
        ]

    def _take_records(self):
        # The page's events come before its answer.
        self._ask("script.evaluate", expression="0", target={"context": self._context}, awaitPromise=False)
        events, self._events = self._events, []
        requests = [event["request"]["url"] for event in events if "request" in event]
        return [event["text"] for event in events if "level" in event], requests

    def close(self):
        self._socket.close()
        super().close()
