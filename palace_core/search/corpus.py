"""Figures about the whole index, against which terms and files are measured."""

import math
from collections import Counter

from palace_core.index.kinds import INTERFACE, SCHEMA, SOURCE
from palace_core.index.reader import Reader
from palace_core.record import Record
from palace_core.syntax.languages import CODE

_FAMILY = {"tsx": "typescript", "cpp": "c"}


class Corpus(Record):
    generation: int
    files: int
    chunks: int
    own_source: frozenset[int]  # the files that are code, and no tests, examples or the like
    languages: dict[str, float]  # how much of that each language has, against the main one


def measure(reader: Reader) -> Corpus:
    rows = [
        (language, sum(sizes), ids)
        for kind, language, ids, sizes in reader.sizes()
        if kind in (SOURCE, INTERFACE, SCHEMA) and language in CODE
    ]
    sizes: Counter[str] = Counter()
    for language, size, _ in rows:
        sizes[_FAMILY.get(language, language)] += size
    most = max(sizes.values(), default=0) or 1
    # The square root keeps a project's second language from being buried under its first.
    shares = {name: math.sqrt(sizes[_FAMILY.get(name, name)] / most) for name in CODE}
    own = frozenset(file_id for _, _, ids in rows for file_id in ids)
    return Corpus(reader.generation, reader.counts()[0], reader.chunk_count(), own, shares)
