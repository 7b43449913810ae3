"""Bringing the stored graph up to date, by dropping the edges that a change may have outdated."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from palace_core.graph import reads
from palace_core.graph.store import Store, Unusable
from palace_core.index.names import file_versions, sort_of
from palace_core.index.reader import FileRow, Reader
from palace_core.index.records import Symbol
from palace_core.syntax.languages import CODE, module_of

# A changed file's new facts and outline, and the names that changed. None stands for the whole interface.
Comparison = tuple[bytes, bytes, set[str] | None]
# Calls `compare_versions` with each set of arguments. A result is None if the parser failed.
Comparer = Callable[[Sequence[tuple[FileRow, str, list[Symbol], bytes]]], Iterable[Comparison | None]]

_MOST_COMPARED = 100  # changed files; after a larger change, most dependants are outdated anyway


@cache
def is_linkable(language: str) -> bool:
    return language in CODE or module_of(language, "references") is not None


def update(store: Store, reader: Reader, compare: Comparer) -> None:
    """Update the stored graph to `reader`'s snapshot. Raises `Unusable` if it moves to another meanwhile."""
    start = store.generation()
    before, after = store.versions(), file_versions(reader)
    gone = sorted(before.keys() - after.keys())
    differing = {path for path, _ in after.items() - before.items()}
    if len(differing) > _MOST_COMPARED:
        changed = [file for file in reader.each_file() if file.path in differing]
    else:
        changed = [file for path in sorted(differing) if (file := reader.file(path))]
    compared = _compare(store, reader, changed, before, compare) if len(changed) <= _MOST_COMPARED else {}

    tokens = (
        reads.path_tokens(before.keys(), after.keys()) if before and before.keys() != after.keys() else set()
    )
    names_by_interface = {}
    for path in (*gone, *differing.intersection(before)):
        names = compared[path][2] if path in compared else None
        tokens |= {reads.TEXT + path, reads.ALL_TEXT}
        if names is None:
            tokens.add(reads.INTERFACE + path)
        elif names:
            names_by_interface[reads.INTERFACE + path] = names
    symbols = {file.path: reader.symbols_of(file) for file in changed} if before else {}
    tokens |= {reads.TEXT + path for path in symbols}

    with store.writing():
        if store.generation() == reader.generation:  # another process did the same meanwhile
            return
        if store.generation() != start:
            raise Unusable("The graph has moved on.")
        for path in (*gone, *symbols):
            outdated = _changed_namesakes(store, path, symbols.get(path, []))
            store.forget_namesakes(outdated)
            tokens |= {reads.NAMESAKES + name for name in outdated}
        store.unlink([*gone, *differing, *_dependants(store, tokens, names_by_interface)])
        store.replace_files(reader.generation, {file: is_linkable(file.language) for file in changed}, gone)
        for file in changed:
            if file.path in compared:
                store.keep_facts(file, *compared[file.path][:2])


def compare_versions(row: FileRow, text: str, symbols: list[Symbol], old_facts: bytes) -> Comparison:
    """Parse a changed file, and compare its interface with the old one. Call this in a worker process."""
    from palace_core.graph import interface
    from palace_core.graph.code_file import CodeFile
    from palace_core.graph.outline import outline_of
    from palace_core.syntax.references.facts import Facts
    from palace_core.syntax.referencing import packed_facts

    facts = packed_facts(row.language, text)
    old, new = (CodeFile(row, Facts(packed), reads.Reads()) for packed in (old_facts, facts))
    names = interface.changed_names(old, new)
    return facts, outline_of(new, symbols, text).pack(), None if interface.WHOLE_FILE in names else names


def namesake_shapes(symbols: Iterable[Symbol]) -> dict[tuple[str, str], str]:
    """Return, by name and path, a text of the symbols' kinds and parents, for noticing changes."""
    shapes: dict[tuple[str, str], str] = defaultdict(str)
    for symbol in symbols:
        shapes[symbol.name, symbol.path] += f"{symbol.kind} {symbol.parent} {symbol.declaration:d}\n"
    return shapes


def _compare(
    store: Store, reader: Reader, changed: Sequence[FileRow], versions: Mapping[str, str], compare: Comparer
) -> dict[str, Comparison]:
    """Compare those changed files whose facts were stored, and whose language and kind are as they were."""
    same_sort = [
        file for file in changed if versions.get(file.path, "").startswith(sort_of(file)) and file.parsed
    ]
    old_facts = store.earlier_facts(file.path for file in same_sort)
    files = [file for file in same_sort if file.path in old_facts]
    calls = [
        (file, reader.text(file.path) or "", reader.symbols_of(file), old_facts[file.path]) for file in files
    ]
    results = compare(calls) if calls else ()
    return {file.path: result for file, result in zip(files, results, strict=True) if result}


def _changed_namesakes(store: Store, path: str, symbols: list[Symbol]) -> set[str]:
    """The names that some link looked up, and that this file no longer defines as it did then."""
    before = store.namesake_shapes(path)
    after = {name: shape for (name, _), shape in namesake_shapes(symbols).items()}
    return store.looked_up(name for name, _ in before.items() ^ after.items())


def _dependants(store: Store, tokens: set[str], names_by_interface: Mapping[str, set[str]]) -> Iterator[str]:
    """Yield the files to link again: they read a changed token, or a changed name in a changed file."""
    changed = set(map(reads.checksum_of, tokens))
    changed_in: dict[int, set[int]] = defaultdict(set)
    for interface, names in names_by_interface.items():
        changed_in[reads.checksum_of(interface)].update(map(reads.checksum_of, names))
    for path, read in store.readers([*tokens, *names_by_interface]):
        if read & changed or any(read & changed_in[opened] for opened in changed_in.keys() & read):
            yield path
