import pytest


@pytest.fixture
def palace(shop):
    return shop.open()


@pytest.fixture
def note(palace):
    """A learning on a method of the shop."""
    return palace.learn("Rotate under the lock", anchors=["auth/tokens.py::refresh_token"])
