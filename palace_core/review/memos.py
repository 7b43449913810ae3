"""Answers that were slow to work out, kept between runs in a disposable database."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, TypeVar

from palace_core.index.service import Index
from palace_core.memory.storage.cache import Cache
from palace_core.record import fields_of

T = TypeVar("T")

_VERSION = 10  # raise it when an answer that is kept would come out differently


class Memos:
    """For one operation. Questions and answers are what JSON can hold, so a tuple comes back as a list,
    and a record as a dict.
    """

    def __init__(self, index: Index) -> None:
        self._cache = Cache(index.workspace.root, *index.folder, "review.db")
        self._context = (_VERSION, index.workspace.config().do_not_touch.patterns)
        self._new: dict[str, str] = {}

    def get(self, question: object) -> Any:
        """None if there is no answer yet."""
        key = self._key(question)
        answer = self._new.get(key) or self._cache.memo(key)
        return answer and json.loads(answer)

    def put(self, question: object, answer: object) -> None:
        self._new[self._key(question)] = json.dumps(answer, default=fields_of)

    def remember(self, question: object, work_out: Callable[[], T]) -> T:
        """The answer that was kept, or else a new one. An answer of None is worked out again next time."""
        answer: T = self.get(question)
        if answer is None:
            self.put(question, answer := work_out())
        return answer

    def close(self) -> None:
        """Write the new answers, all in one transaction."""
        self._cache.keep(self._new)
        self._cache.close()

    def _key(self, question: object) -> str:
        return hashlib.sha256(json.dumps((self._context, question)).encode()).hexdigest()
