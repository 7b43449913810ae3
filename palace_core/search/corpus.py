"""Figures about the whole index, against which terms and files are measured."""

import json
import math
from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING

from palace_core.index.reader import FileRow, Reader
from palace_core.record import Record
from palace_core.search.recent import Recent
from palace_core.syntax.languages import CODE

if TYPE_CHECKING:
    from palace_core.search.postings import Found

_FAMILY = {"tsx": "typescript", "cpp": "c"}
_MOST_ROWS = 10_000
_MOST_POSTINGS = 200_000  # about 35 MB


class Corpus(Record):
    generation: int
    files: int
    chunks: int
    own_source: frozenset[int]  # the files that are code, and no tests, examples or the like
    languages: dict[str, float]  # how much of that each language has, against the main one
    postings: "Recent[Found]"  # those read lately
    rows: dict[int, FileRow]  # likewise

    def rows_of(self, reader: Reader, ids: Collection[int]) -> list[FileRow]:
        """The files with these ids, in no order. Their stamps may be old."""
        known = list(map(self.rows.get, ids))
        unread = reader.files([n for n, file in zip(ids, known, strict=True) if file is None])
        if len(self.rows) > _MOST_ROWS:
            self.rows.clear()
        self.rows.update({file.id: file for file in unread})
        return [*filter(None, known), *unread]


def measure(reader: Reader) -> Corpus:
    [(files, chunks)] = reader.rows("SELECT count(sha256), total(chunk_count) FROM files")
    rows = reader.rows(
        "SELECT language, sum(size), json_group_array(id) FROM files WHERE own_source GROUP BY 1"
    )
    sizes: Counter[str] = Counter()
    for language, size, _ in rows:
        sizes[_FAMILY.get(language, language)] += size
    most = max(sizes.values(), default=0) or 1
    # The root keeps a project's second language from being buried under its first.
    shares = {name: math.sqrt(sizes[_FAMILY.get(name, name)] / most) for name in CODE}
    own = frozenset(file_id for _, _, ids in rows for file_id in json.loads(ids))
    return Corpus(reader.generation, files, int(chunks), own, shares, Recent(_MOST_POSTINGS), {})
