"""A cache of slow answers that lasts between runs.

One rule decides when a kept answer expires: it is stored under a hash of all its inputs, so it is never
found again once an input has changed. Name a file by its hash, a commit by its id, and the whole index by its
generation. A parser's crash or time-out is no input, so nothing is stored after one.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from palace_core.memory.storage.cache import Cache
from palace_core.record import Record, fields_of

if TYPE_CHECKING:
    from palace_core.index.service import Index

T = TypeVar("T")

_FORMAT = 2  # of stored answers
_CLASS = "\0class"  # the key that marks a JSON object as a record; no path or name can be it


class Memos:
    """The cached answers, for one operation. `context` holds the inputs that all its questions share.

    Answers go through JSON, so a tuple comes back as a list, except within a record.
    """

    def __init__(self, index: "Index", cache: Cache, context: object) -> None:
        self._index = index
        self._cache = cache
        self._context = _digest((_FORMAT, context))
        self._earlier_failures = index.parser_failures
        self._unwritten: dict[str, str] = {}
        self._batching = False

    @property
    def parser_failed(self) -> bool:
        """Whether a parser has crashed or timed out since this operation began."""
        return self._index.parser_failures != self._earlier_failures

    def get(self, question: object) -> Any:
        """Return the cached answer to a question, or None."""
        key = _digest((self._context, question))
        answer = self._unwritten.get(key) or self._cache.memo(key)
        return answer and json.loads(answer, object_hook=_from_json)

    def put(self, question: object, answer: object) -> None:
        if self.parser_failed:
            return
        entry = {_digest((self._context, question)): json.dumps(answer, default=_to_json)}
        if self._batching:
            self._unwritten |= entry
        else:
            self._cache.keep(entry)

    def remember(self, question: object, work_out: Callable[[], T]) -> T:
        """Return the cached answer, or compute it with `work_out` and cache it. None is never reused."""
        answer: T = self.get(question)
        if answer is None:
            self.put(question, answer := work_out())
        return answer

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Write all the answers that are put meanwhile in one transaction, at the end."""
        self._batching = True
        try:
            yield
        finally:
            self._cache.keep(self._unwritten)
            self._batching, self._unwritten = False, {}


def _to_json(record: Record) -> dict[str, object]:
    return {_CLASS: _class_name(type(record)), **fields_of(record)}


def _from_json(fields: dict[str, Any]) -> object:
    """Return the record that a JSON object was made from, or else the object itself."""
    if _CLASS not in fields:
        return fields
    record = _class_named(fields.pop(_CLASS))
    return record(**{name: _with_tuples(value) for name, value in fields.items()})


def _with_tuples(value: object) -> object:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


def _class_name(record: type) -> str:
    return f"{record.__module__}.{record.__name__}"


@cache
def _class_named(name: str) -> type[Record]:
    return next(record for record in Record.__subclasses__() if _class_name(record) == name)


def _digest(inputs: object) -> str:
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()[:32]
