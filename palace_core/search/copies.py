"""Finding the candidates that only repeat a better one."""

from collections.abc import Mapping, Sequence
from functools import cache

from palace_core.index.reader import FileRow, Reader
from palace_core.workspace.roles import DOCS, OLD_VERSION

_ALIKE = 0.8  # the least share of lines that two copies have in common
_NEAR = 0.88  # only files whose sizes and scores are within this ratio are read and compared
_LARGEST = 100_000  # bytes; larger files are copies only if they are equal
_MOST_COMPARED = 30  # pairs


def copies(reader: Reader, ranked: Sequence[FileRow], scores: Mapping[int, float]) -> list[FileRow]:
    """The files that equal an earlier one, or have its name and nearly all of its lines."""

    @cache
    def lines(file: FileRow) -> set[str]:
        return {line.strip() for chunk in reader.chunks(file) for line in chunk.content.split("\n")}

    def measures(file: FileRow) -> tuple[float, ...]:
        return file.size, file.lines, file.symbol_count, file.bodies, scores.get(file.id, 0.0)

    found: list[FileRow] = []
    hashes: set[str | None] = set()
    compared = 0
    namesakes: dict[str, list[FileRow]] = {}
    for file in ranked:
        earlier = namesakes.setdefault(file.path.rpartition("/")[2], [])
        is_copy = file.sha256 in hashes
        for other in earlier if file.size <= _LARGEST else ():
            likely = all(map(_are_near, measures(file), measures(other)))
            if likely and not is_copy and compared < _MOST_COMPARED:
                compared += 1
                is_copy = len(lines(file) & lines(other)) >= _ALIKE * len(lines(file) | lines(other))
        (found if is_copy else earlier).append(file)
        hashes.add(file.sha256)
    return found


def old_versions(files: Sequence[FileRow]) -> list[FileRow]:
    """The copies from earlier releases whose current page is among the files too."""
    old = [file for file in files if file.kind == OLD_VERSION]
    current = {_page_name(file) for file in files if file.kind == DOCS} if old else set()
    return [file for file in old if _page_name(file) in current]


def _page_name(file: FileRow) -> str:
    """Return a page's file name without its extension or the leading number that orders pages."""
    return file.path.rpartition("/")[2].lstrip("0123456789-_").rpartition(".")[0]


def _are_near(first: float, other: float) -> bool:
    return min(first, other) >= _NEAR * max(first, other)
