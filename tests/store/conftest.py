import pytest

from artnet.store import open_store


@pytest.fixture
def store(location):
    with open_store(location, create=True) as opened:
        yield opened
