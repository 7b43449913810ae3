"""`Table`: many records of one kind, stored as numbers so that loading them costs next to nothing."""

import marshal
import zlib
from array import array
from collections.abc import Iterator, KeysView, Sequence
from functools import cached_property
from itertools import compress, count, repeat
from operator import attrgetter
from typing import Any, TypeVar

from palace_core.groups import grouped

R = TypeVar("R", bound=tuple[Any, ...])


def pack_rows(record: Any, rows: Sequence[object]) -> bytes:
    """Pack objects that have the fields of a named tuple. Its `name` is text, and the rest are numbers.

    A field whose default is a tuple holds a list of numbers.
    """
    width, lists = len(record._fields), [0]
    cells = array("i", [0]) * (len(rows) * width)

    def add_list(numbers: Sequence[int]) -> int:
        start = len(lists)
        lists.append(len(numbers))
        lists.extend(numbers)
        return start

    names = dict(zip(dict.fromkeys(["", *map(attrgetter("name"), rows)]), count()))
    for offset, field in enumerate(record._fields):
        column = map(attrgetter(field), rows)
        if field == "name":
            numbers = list(map(names.__getitem__, column))
        elif _holds_list(record, field):
            numbers = [add_list(listed) if listed else 0 for listed in column]
        else:
            numbers = list(column)
        cells[offset::width] = array("i", numbers)
    return zlib.compress(marshal.dumps((list(names), cells.tobytes(), array("i", lists).tobytes())), 1)


class Table(dict[int, R]):
    """`table[number]` makes a record on first need. A large file has 100,000, and a question needs few.

    As a dictionary it has only the records that were made so far, so go through them with `all`.
    """

    def __init__(self, record: type[R], packed: bytes) -> None:
        self._record, self._packed = record, packed
        self._fields: tuple[str, ...] = vars(record)["_fields"]
        self._width, self._name_at = len(self._fields), self._fields.index("name")
        self._lists_at = [offset for offset, field in enumerate(self._fields) if _holds_list(record, field)]

    def __missing__(self, number: int) -> R:
        names, cells, lists = self._unpacked
        start = number * self._width
        row: list[Any] = cells[start : start + self._width].tolist()
        row[self._name_at] = names[row[self._name_at]]
        for offset in self._lists_at:
            at = row[offset]
            row[offset] = tuple(lists[at + 1 : at + 1 + lists[at]]) if at else ()
        record = self[number] = tuple.__new__(self._record, row)
        return record

    @property
    def size(self) -> int:
        """How many records there are."""
        return len(self._unpacked[1]) // self._width

    def all(self) -> list[R]:
        """Return every record in order. Unpacking them together is several times faster than one by one."""
        if len(self) < self.size:
            names, _, lists = self._unpacked
            columns: list[Any] = list(map(self.column, self._fields))
            columns[self._name_at] = map(names.__getitem__, columns[self._name_at])
            for offset in self._lists_at:
                starts = columns[offset]
                columns[offset] = [tuple(lists[at + 1 : at + 1 + lists[at]]) if at else () for at in starts]
            self.update(enumerate(map(tuple.__new__, repeat(self._record), zip(*columns, strict=True))))
        return list(map(self.__getitem__, range(self.size)))

    def column(self, field: str) -> Sequence[int]:
        """Return one field of every record, as the numbers that are stored.

        For a name or a list, the number says where its value is kept, and 0 means that it is empty.
        """
        return self._unpacked[1][self._fields.index(field) :: self._width]

    def where(self, field: str, value: int) -> Iterator[int]:
        """Yield the numbers of the records whose field has this value."""
        return compress(count(), map(int(value).__eq__, self.column(field)))

    def named(self, name: str) -> Sequence[int]:
        """Return the numbers of the records that have this name, in order."""
        return self._by_name.get(name, ())

    @property
    def names(self) -> KeysView[str]:
        """The names that the records have."""
        return self._by_name.keys()

    @cached_property
    def _unpacked(self) -> tuple[list[str], "array[int]", "array[int]"]:
        """The names, the rows, and the lists that rows point at. Each list has its length in front."""
        names, cells, lists = marshal.loads(zlib.decompress(self._packed))
        return names, array("i", cells), array("i", lists)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        names = list(map(self._unpacked[0].__getitem__, self.column("name")))
        return grouped(range(self.size), names.__getitem__)


def _holds_list(record: Any, field: str) -> bool:
    return isinstance(record._field_defaults.get(field), tuple)
