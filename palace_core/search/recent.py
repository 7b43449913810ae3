"""A cache that is bounded by the size of its values, where `lru_cache` is by their number."""

import threading
from typing import Generic, TypeVar

V = TypeVar("V")


class Recent(Generic[V]):
    """The values that were used last. Safe to share between threads."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._kept: dict[object, tuple[V, int]] = {}  # the least recently used first
        self._lock = threading.Lock()

    def get(self, key: object) -> V | None:
        with self._lock:
            if key not in self._kept:
                return None
            kept = self._kept[key] = self._kept.pop(key)
            return kept[0]

    def put(self, key: object, value: V, size: int) -> None:
        with self._lock:
            if key not in self._kept:
                self._kept[key] = value, size
                self._room -= size
            while self._room < 0:
                self._room += self._kept.pop(next(iter(self._kept)))[1]
