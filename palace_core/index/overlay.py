"""`OverlaidReader`: a snapshot of the index, with some files replaced by other versions of them."""

from collections.abc import Iterable, Mapping
from typing import Any

from palace_core.index import kinds
from palace_core.index.reader import FileRow, Reader
from palace_core.index.records import SourceFile, Symbol


class OverlaidReader(Reader):
    """Gives the files, texts and symbols of a commit, from those that differ. None stands for an absent one.

    Searches of the full text see only the files that are the same.
    """

    def __init__(self, reader: Reader, others: Mapping[str, SourceFile | None]) -> None:
        super().__init__(reader.connection)
        self._replaced = set(others)
        self._sources = {path: source for path, source in others.items() if source and not source.skipped}
        self._rows = {path: _row(-n, source) for n, (path, source) in enumerate(self._sources.items(), 1)}

    def file(self, path: str) -> FileRow | None:
        return self._rows.get(path) if path in self._replaced else super().file(path)

    def files(self, ids: Iterable[int] | None = None) -> list[FileRow]:
        wanted = None if ids is None else set(ids)
        same = [row for row in super().files(wanted) if row.path not in self._replaced]
        others = [row for row in self._rows.values() if wanted is None or row.id in wanted]
        return sorted(same + others, key=lambda row: row.path)

    def paths(self) -> list[str]:
        return sorted(set(super().paths()).difference(self._replaced).union(self._rows))

    def text(self, path: str) -> str | None:
        return self._sources[path].text if path in self._sources else super().text(path)

    def symbols_of(self, file: FileRow, where: str = "1", *values: Any) -> list[Symbol]:
        if file.path in self._sources:
            return list(self._sources[file.path].symbols)
        return super().symbols_of(file, where, *values)

    def symbols_named(self, file: FileRow, name: str) -> list[Symbol]:
        return [symbol for symbol in super().symbols_named(file, name) if symbol.name == name]

    def defining(self, name: str) -> list[int]:
        others = (row.id for path, row in self._rows.items() if name in self._sources[path].text)
        return [*super().defining(name), *others]


def _row(number: int, source: SourceFile) -> FileRow:
    size, lines = len(source.text), source.text.count("\n")
    kind = kinds.kind_of(source.path, source.language, size, source.text[:2000])
    counts = lines, 0, len(source.symbols), 0
    return FileRow(number, source.path, None, source.sha256, size, source.language, None, True, *counts, kind)
