"""Getting the vectors of files, passages and texts, from the cache or the model, and comparing them."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from palace_core.index.database import Database
from palace_core.index.reader import FileRow, Reader
from palace_core.index.reports import ScanProgress
from palace_core.index.service import Progress
from palace_core.index.vectors import VectorCache
from palace_core.search.meaning import texts
from palace_core.search.meaning.encoder import Encoder

_WORTH_SHOWING = 200  # texts, which take about a second


class Subject(NamedTuple):
    """Something to embed. `content` decides its text, which is only made if no vector is cached."""

    content: str
    text: Callable[[], str]


def file_subject(reader: Reader, file: FileRow) -> Subject:
    # A file has no symbols while its parser fails.
    content = f"file {file.sha256} {file.symbol_count} {file.path}"
    return Subject(content, partial(texts.file_text, reader, file))


def passage_subject(path: str, content: str) -> Subject:
    return Subject(f"passage {path}\0{content}", partial(texts.passage_text, path, content))


class Vectors:
    def __init__(self, encoder: Encoder, database: Database, progress: Progress | None = None) -> None:
        self.encoder = encoder
        self._cache = VectorCache(database)
        self._progress = progress

    def of(self, subjects: Sequence[Subject], *, in_parallel: bool = True) -> list[bytes]:
        """Return each subject's vector, making and caching those that are missing."""
        keys = [self._key(subject) for subject in subjects]
        known = self._cache.get(keys)
        missing = {key: subject for key, subject in zip(keys, subjects, strict=True) if key not in known}
        if missing:
            wanted = (subject.text() for subject in missing.values())
            vectors = self.encoder.encode_each(wanted) if in_parallel else map(self.encoder.encode, wanted)
            made: dict[bytes, bytes] = {}
            for key, vector in zip(missing, vectors, strict=True):
                made[key] = vector
                if self._progress and len(missing) >= _WORTH_SHOWING:
                    self._progress(ScanProgress(len(made), len(missing), task="Reading for meaning"))
            self._cache.put(made)
            known |= made
        return [known[key] for key in keys]

    def _key(self, subject: Subject) -> bytes:
        inputs = f"{self.encoder.identity} {texts.VERSION} {subject.content}"
        return hashlib.sha256(inputs.encode(errors="surrogatepass")).digest()[:16]


class Similarity:
    """Measures how close subjects are to one query in meaning: about 0 if unrelated, and 1 if the same."""

    def __init__(self, vectors: Vectors, query: str) -> None:
        self._vectors = vectors
        self._query = vectors.encoder.encode(query)

    def of(self, subjects: Sequence[Subject]) -> list[float]:
        return self._vectors.encoder.similarities(self._query, self._vectors.of(subjects))

    def of_texts(self, texts: Iterable[str]) -> list[float]:
        return self.of([Subject(f"text {text}", partial(str, text)) for text in texts])
