"""Slow questions hold up no request."""

import threading

from palace_core import Palace
from palace_core.lsp.lookups import PATIENCE, Lookups


def test_an_answer_that_is_not_ready_is_kept_for_the_next_request(shop, monkeypatch):
    palace, linked, asked = shop.open(), threading.Event(), []
    palace.scan()
    find = Palace.definitions_at

    def slowly(self, *position, **options):
        asked.append(position[2])
        return linked.wait(60) and find(self, *position, **options)

    monkeypatch.setattr(Palace, "definitions_at", slowly)
    lookups = Lookups(palace, lambda: None)
    assert lookups.definitions("auth/login.py", 7, 1, PATIENCE) is None
    assert [lookups.definitions("auth/login.py", 7, column, PATIENCE) for column in (2, 3, 16)] == [None] * 3
    linked.set()
    assert [use.symbol for use in lookups.definitions("auth/login.py", 7, 16, 60)] == ["make_token"]
    assert asked == [1, 16]
