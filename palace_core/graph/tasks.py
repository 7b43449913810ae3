"""The work that worker processes do on the graph. They open the index and the graph for themselves."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, starmap
from pathlib import Path
from typing import Any

from palace_core.errors import PalaceError
from palace_core.graph import reads
from palace_core.graph.codebase import Codebase
from palace_core.graph.link import link_file
from palace_core.graph.store import Store, Unusable, store_path
from palace_core.graph.update import compare_versions, is_linkable, namesake_shapes, update
from palace_core.index.database import Database
from palace_core.index.reader import Reader
from palace_core.plugins import framework_modules
from palace_core.syntax.languages import language_of
from palace_core.syntax.referencing import packed_facts

Request = tuple[str, frozenset[str]]  # a path, and the words to link in that file

_codebases: dict[tuple[int, int], Codebase] = {}  # the latest, by the store's identity and generation


def link_and_store(code: Codebase, requests: Sequence[Request]) -> None:
    """Link files, and store their edges in one transaction."""
    files = [link_file(code, path, words) for path, words in requests]
    tokens = set().union(*(file.reads for file in files))
    names = {token.removeprefix(reads.NAMESAKES) for token in tokens if token.startswith(reads.NAMESAKES)}
    names -= code.store.looked_up(names)
    symbols = (chain.from_iterable(code.definitions_by_family(name).values()) for name in names)
    shapes = [(*place, shape) for place, shape in namesake_shapes(chain.from_iterable(symbols)).items()]
    code.store.keep_links(code.reader.generation, files, [*shapes, *((name, "", "") for name in names)])


def link_in_worker(root: str, generation: int, requests: Sequence[Request]) -> bool:
    """Link and store files. Returns False if the index or the graph is no longer at `generation`."""
    gc.disable()  # linking makes millions of objects, and leaves next to none in cycles
    try:
        with _opened(root) as (reader, store):
            if not reader.generation == store.generation() == generation:
                return False
            key = store.identity(), generation
            code = _codebases.get(key) or Codebase(reader, store, packed_facts)
            _codebases.clear()
            code.reader, code.store = reader, store
            link_and_store(code, requests)
            _codebases[key] = code
    except PalaceError:
        return False
    finally:
        gc.enable()
    return True


def load_for(paths: Sequence[str]) -> None:
    """Load the grammars, queries and rules that linking these files will need."""
    from palace_core.syntax.application.rules import application_facts

    for language, path in {language_of(path): path for path in paths}.items():
        application_facts(path, language, "", ())
        if is_linkable(language):
            packed_facts(language, "")
    framework_modules("inference")


def update_in_worker(root: str, most_files: int) -> tuple[int, list[tuple[str, int]]]:
    """Update the graph. Returns its generation, and the path and size of each file that is left to link.

    No file is returned for a tree with more than `most_files` of code, or if the graph cannot be used.
    """
    try:
        with _opened(root) as (reader, store):
            if store.generation() != reader.generation:
                update(store, reader, lambda calls: starmap(compare_versions, calls))
            if store.code_file_count() > most_files:
                return reader.generation, []
            _update_application(reader, store)
            files = filter(None, map(reader.file, store.pending()))
            return reader.generation, [(file.path, file.size) for file in files]
    except PalaceError:
        return 0, []


def _update_application(reader: Reader, store: Store) -> None:
    from palace_core.graph.application import updating
    from palace_core.graph.application.store import FactStore
    from palace_core.syntax.application.rules import application_facts

    def run_rules(calls: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, bytes | None]]:
        for position, arguments in enumerate(calls):
            try:
                yield position, application_facts(*arguments)
            except Exception:  # as when a question has a worker do it: the answer then names the file
                yield position, None

    facts = FactStore(store, reader.generation)
    if not (facts.is_current and facts.is_complete):
        means = updating.Means(run_rules, lambda: Codebase(reader, store, packed_facts))
        updating.update(facts, reader, means, complete=True)


@contextmanager
def _opened(root: str) -> Iterator[tuple[Reader, Store]]:
    with closing(Database(Path(root))) as database, database.reading() as connection:
        reader = Reader(connection)
        if not reader.generation:
            raise Unusable("There is no index.")
        with closing(Store(store_path(database.path()))) as store:
            yield reader, store
