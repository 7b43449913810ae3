import shutil

import pytest

from tests.support import Repo


@pytest.fixture(scope="session")
def committed(tmp_path_factory):
    """Where the first test to need the shop leaves it for the others to copy."""
    return tmp_path_factory.mktemp("committed") / "shop"


@pytest.fixture
def shop(tmp_path, committed):
    if not committed.exists():
        Repo(committed).write(Repo.SHOP).commit()
        shutil.rmtree(committed / ".git/hooks", ignore_errors=True)
    with Repo(shutil.copytree(committed, tmp_path / "project"), git=False) as copy:
        yield copy


@pytest.fixture
def palace(shop):
    return shop.open()


@pytest.fixture
def note(palace):
    """A learning on a method of the shop."""
    return palace.learn("Rotate under the lock", anchors=["auth/tokens.py::refresh_token"])
