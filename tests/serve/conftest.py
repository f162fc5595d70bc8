import pytest

from tests.serve.support import serving


@pytest.fixture
def player():
    with serving() as player:
        yield player
