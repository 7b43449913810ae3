"""Figures about the whole index, against which terms and files are measured."""

from itertools import repeat

from palace_core.index.kinds import INTERFACE, SCHEMA, SOURCE
from palace_core.index.reader import Reader
from palace_core.index.workers.chunks import LARGEST
from palace_core.record import Record
from palace_core.syntax.languages import CODE

_OF_AN_APPLICATION = 0.2  # templates, components and schemas for each source file


class Corpus(Record):
    generation: int
    files: int
    chunks: int
    own_source: frozenset[int]  # the files that are code, and no tests, examples or the like
    kinds: dict[str, set[int]]  # the files of each kind
    sizes: dict[int, int]  # by file, in bytes; none counts as smaller than a passage can be
    usual_size: float  # of a source file
    application: float  # from 0 for a library to 1


def measure(reader: Reader) -> Corpus:
    kinds: dict[str, set[int]] = {}
    sizes: dict[int, int] = {}
    own: list[int] = []
    for kind, language, ids, lengths in reader.sizes():
        kinds.setdefault(kind, set()).update(ids)
        sizes.update(zip(ids, map(max, lengths, repeat(LARGEST)), strict=True))
        if kind in (SOURCE, INTERFACE, SCHEMA) and language in CODE:
            own += ids
    typical = own or list(sizes)
    screens_and_tables = len(kinds.get(INTERFACE, ())) + len(kinds.get(SCHEMA, ()))
    return Corpus(
        generation=reader.generation,
        files=len(sizes),
        chunks=reader.chunk_count(),
        own_source=frozenset(own),
        kinds=kinds,
        sizes=sizes,
        usual_size=(sum(map(sizes.__getitem__, typical)) + 1) / (len(typical) or 1),
        application=min(1.0, screens_and_tables / len(own) / _OF_AN_APPLICATION) if own else 1.0,
    )
