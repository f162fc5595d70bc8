"""What keeps the suite quick, and the browsers, which any test may use: see `tests/browsers`."""

import gc

import pytest

from tests.browsers import Chromium, Firefox

_NEEDING_FEW_KERNELS = tuple(f"tests/{name}/" for name in ("browsers", "oracles", "phh", "ranges", "render", "sites"))

gc.set_threshold(100_000)  # as the command does: imports and the compiler make many objects, and little garbage


def pytest_collection_modifyitems(items):
    """The second of two workers starts in the middle. With a cold cache, it should not compile what the first does."""
    light = [item for item in items if item.nodeid.startswith(_NEEDING_FEW_KERNELS)]
    rest, middle = [item for item in items if not item.nodeid.startswith(_NEEDING_FEW_KERNELS)], len(items) // 2
    items[:] = rest[:middle] + light + rest[middle:]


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
