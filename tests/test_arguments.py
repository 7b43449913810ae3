"""What `Palace` does with arguments of the wrong kind."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from palace_core import InputError, Palace
from palace_core.memory import service
from palace_core.services import Services


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("search", {"query": None}),
        ("search", {"query": "token", "limit": "5"}),
        ("search", {"query": "token", "limit": 0}),
        ("search", {"query": "token", "path": ["auth"]}),
        ("symbol", {"name": b"log_in"}),
        ("file", {"path": 3}),
        ("learn", {"content": "Rotate under the lock", "anchors": None}),
        ("recall", {"query": ["lock"]}),
        ("context", {"goal": "token", "budget": float("nan")}),
        ("remember_theme", {"name": 5}),
    ],
)
def test_a_wrong_type_is_named_and_nothing_is_written(repo, home, method, arguments):
    with pytest.raises(InputError, match=r"^The \w+ cannot be .+\. Give "):
        getattr(repo.open(), method)(**arguments)
    assert not (home / ".palace").exists()


def test_a_path_object_serves_wherever_a_path_does(shop):
    palace, path = shop.open(), Path("auth/login.py")
    assert [hit.path for hit in palace.search("token", path=path).hits] == ["auth/login.py"]
    assert palace.symbol(shop.root / path).path == "auth/login.py"
    learning = palace.learn("Passwords are never logged", anchors=[path])
    assert [found.id for found in palace.recall(at=path)] == [learning.id]


def test_one_string_is_not_taken_for_a_list_of_letters(shop):
    palace = shop.open()
    assert palace.create_room("refunds", "billing/refund.py").entry_points == ("billing/refund.py",)
    assert palace.rooms_of("auth/login.py") == {"auth/login.py": "auth"}


def test_a_wait_may_be_endless_but_not_negative(shop):
    assert shop.open(max_wait=float("inf")).refresh().complete
    with pytest.raises(InputError, match="seconds"):
        shop.open(max_wait=-1)


def test_threads_that_first_need_memory_together_get_the_same_one(repo, monkeypatch):
    together = threading.Barrier(2, timeout=10)
    monkeypatch.setattr(service, "Memory", lambda *_: [together.wait()])
    palace = Palace.open(repo.root)
    with ThreadPoolExecutor() as threads:  # past the lock that `cached_property` has in Python 3.11 only
        first, second = threads.map(Services.memory.func, [palace._services] * 2)
    assert first is second
