"""Figures about the whole index, against which terms and files are measured."""

from collections import Counter
from typing import NamedTuple

from palace_core.index.reader import Reader

_FAMILY = {"tsx": "typescript", "cpp": "c"}


class Corpus(NamedTuple):
    generation: int
    files: int
    chunks: int
    source: Counter[str]  # bytes of the project's own code, by family of language

    def language_share(self, language: str) -> float:
        """How much of the project is written in a language, against its main one."""
        return self.source[_FAMILY.get(language, language)] / (max(self.source.values(), default=0) or 1)


def measure(reader: Reader) -> Corpus:
    [(files, chunks)] = reader.rows("SELECT count(sha256), total(chunk_count) FROM files")
    source: Counter[str] = Counter()
    for language, size in reader.rows("SELECT language, sum(size) FROM files WHERE own_source GROUP BY 1"):
        source[_FAMILY.get(language, language)] += size
    return Corpus(reader.generation, files, int(chunks), source)
