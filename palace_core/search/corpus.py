"""Figures about the whole index, against which terms and files are measured."""

import json
import math
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from palace_core.index.languages import CODE
from palace_core.index.reader import Reader

if TYPE_CHECKING:
    from palace_core.search.postings import Found

_FAMILY = {"tsx": "typescript", "cpp": "c"}


class Corpus(NamedTuple):
    generation: int
    files: int
    chunks: int
    own_source: frozenset[int]  # the files that are code, and no tests, examples or the like
    languages: dict[str, float]  # how much of that each language has, against the main one
    postings: "dict[object, Found]"  # those read lately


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
    return Corpus(reader.generation, files, int(chunks), own, shares, {})
