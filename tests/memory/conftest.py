import shutil
import threading

import pytest

from palace_core.index.workers import pool, worker
from tests.support import Repo


@pytest.fixture(autouse=True)
def parsers_in_process(monkeypatch):
    """Starting a parser's process is most of what a test here would cost, and the index's tests cover it."""
    lock = threading.Lock()

    def attempt(_, task, calls, _deadline):
        with lock:
            return [worker._task(task)(*arguments) for arguments in calls]

    monkeypatch.setattr(pool._Worker, "_attempt", attempt)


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
