"""Making vectors while a long-lived process is idle, so that its searches find them cached."""

import time
from pathlib import Path

from palace_core.errors import PalaceError
from palace_core.index.database import Database
from palace_core.index.idle_work import IdleWork
from palace_core.index.kinds import CONFIG, INTERFACE, SCHEMA, SOURCE
from palace_core.index.reader import Reader
from palace_core.index.service import Index
from palace_core.search.meaning.encoder import load
from palace_core.search.meaning.model import Model
from palace_core.search.meaning.similarity import Vectors, file_subject, passage_subject
from palace_core.search.meaning.source import ModelSource, UnusableModel
from palace_core.workspace.roles import DOCS, EXAMPLE, TEST, TOOLING

MOST_IN_BACKGROUND = 30_000  # vectors, which take a few minutes of one core; searches make any others

_TASK = "palace_core.search.meaning.background:embed_in_worker"
_CALL_SECONDS = 5.0
_FILES_PER_CALL = 500
_PASSAGES_PER_STEP = 50
_OFTEN_HITS = (SOURCE, INTERFACE, SCHEMA, CONFIG, DOCS)
_SOMETIMES_HITS = (TEST, EXAMPLE, TOOLING)

_Step = tuple[str, str | None, int | None]  # a path, its hash, and a first passage or None for the whole file


class BackgroundEmbedder(IdleWork):
    """It uses a model that is on disk, and never downloads one."""

    def __init__(self, index: Index, model: Model) -> None:
        super().__init__(index, "vectors")
        self._model = model
        self._done: set[_Step] = set()

    def is_ready(self) -> bool:
        source = self._model.source()
        return source is not None and source.files() is not None

    def work(self) -> None:
        with self._index.read() as reader:
            steps = _steps(reader)
        self._done.intersection_update(steps)
        left = [step for step in steps if step not in self._done]
        while left and (source := self._model.source()):
            [count] = self._pool.call(_TASK, [(self._root, source, left[:_FILES_PER_CALL])], long=True)
            if not count:
                return
            self._done.update(left[:count])
            del left[:count]


def _steps(reader: Reader) -> list[_Step]:
    """Return the work in order: the likeliest hits first, and whole files before their passages."""
    files = reader.files()
    likely = [file for file in files if file.kind in _OFTEN_HITS]
    others = [file for file in files if file.kind in _SOMETIMES_HITS]
    steps: list[_Step] = [(file.path, file.sha256, None) for file in (likely + others)[:MOST_IN_BACKGROUND]]
    room = MOST_IN_BACKGROUND - len(steps)
    for file in likely:
        room -= file.chunk_count
        if room < 0:
            break
        steps += [(file.path, file.sha256, first) for first in range(0, file.chunk_count, _PASSAGES_PER_STEP)]
    return steps


def embed_in_worker(root: str, source: ModelSource, steps: list[_Step]) -> int:
    """Embed files and passages for a few seconds. Return how many steps were done; 0 on failure."""
    database, deadline = Database(Path(root)), time.monotonic() + _CALL_SECONDS
    try:
        vectors = Vectors(load(source), database)
        with database.reading() as connection:
            reader = Reader(connection)
            for count, (path, _, first) in enumerate(steps, 1):
                if (file := reader.file(path)) and not file.skipped:
                    if first is None:
                        subjects = [file_subject(reader, file)]
                    else:
                        chunks = map(reader.chunk, file.chunk_ids[first : first + _PASSAGES_PER_STEP])
                        subjects = [passage_subject(path, chunk.content) for chunk in chunks]
                    vectors.of(subjects, in_parallel=False)
                if time.monotonic() > deadline:
                    return count
        return len(steps)
    except (PalaceError, UnusableModel):
        return 0
    finally:
        database.close()
