"""The browsers, which any test may use: see `tests/browsers`."""

import pytest

from tests.browsers import Chromium, Firefox


@pytest.fixture(scope="session")
def _running():
    """Each browser starts when it is first wanted, and serves all later tests."""
    started = {}
    yield started
    for browser in started.values():
        browser.close()


def _watched(running, kind):
    if kind not in running:
        running[kind] = kind()
    yield running[kind]
    assert running[kind].conduct_faults() == []


@pytest.fixture
def chromium(_running):
    yield from _watched(_running, Chromium)


@pytest.fixture
def firefox(_running):
    yield from _watched(_running, Firefox)


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    """The test runs in both."""
    return request.getfixturevalue(request.param)
